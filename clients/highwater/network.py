"""How a client copes with a network that fails."""

import random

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


@attrs.frozen
class Patience:
    """How long a client waits, in seconds."""

    silence_s: float = 15
    """A socket silent for this long is pinged, and given up if it stays silent as long again."""

    connect_s: float = 10
    request_s: float = 40
    """Longer than the server's longest poll."""

    first_retry_s: float = 0.25
    longest_retry_s: float = 5
    request_tries: int = 4

    def retry_delay(self, failures: int) -> float:
        """Doubling, with jitter, so that a restarted server is not hit by everyone at once."""
        ceiling = min(self.longest_retry_s, self.first_retry_s * 2 ** min(failures, 16))
        return random.uniform(ceiling / 2, ceiling)
