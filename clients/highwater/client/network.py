"""How a client copes with a network that fails."""

import asyncio
import random
import time

import attrs

from highwater_protocol.errors import Refusal

DEFAULT_SERVER = "http://127.0.0.1:8717"


class Unreachable(Refusal):
    """No Highwater server answered."""

    def __init__(self, server: str, cause: str = "") -> None:
        super().__init__(
            "unreachable",
            f"Cannot reach a Highwater server at {server}{cause and f' ({cause})'}. "
            "Check the address, or start one with `highwater serve` (--lan for other machines).",
        )


@attrs.frozen(kw_only=True)
class Patience:
    """How long a client waits, in seconds."""

    silence_s: float = 15
    """A socket silent for this long is pinged, and given up if it stays silent as long again."""

    connect_s: float = 10
    request_s: float = 40
    """Longer than the server's longest poll."""

    first_retry_s: float = 0.25
    longest_retry_s: float = 5
    outage_s: float = 20
    """How long a request is tried again while a server restarts or moves its rooms."""


def under_a_clock(patience: Patience) -> Patience:
    """For a player who pays for each second that it takes to notice a lost server and return."""
    return attrs.evolve(
        patience,
        silence_s=min(patience.silence_s, 2.5),
        connect_s=min(patience.connect_s, 3),
        longest_retry_s=min(patience.longest_retry_s, 1),
    )


def retry_delay(patience: Patience, failures: int) -> float:
    """Doubling, with jitter, so that a restarted server is not hit by everyone at once."""
    ceiling = min(patience.longest_retry_s, patience.first_retry_s * 2 ** min(failures, 16))
    return random.uniform(ceiling / 2, ceiling)


class Outage:
    """A run of failures, counted from the first."""

    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self.failures = 0
        self._began = 0.0

    @property
    def is_too_long(self) -> bool:
        lasted_s = time.monotonic() - self._began if self.failures else 0
        return lasted_s >= self._patience.outage_s

    async def pause(self, patience: Patience | None = None) -> None:
        """Count a failure, and wait until it is time to try again."""
        if not self.failures:
            self._began = time.monotonic()
        self.failures += 1
        await asyncio.sleep(retry_delay(patience or self._patience, self.failures - 1))

    def end(self) -> None:
        self.failures = 0
