"""What a host can set."""

from pathlib import Path
from urllib.parse import urlsplit

import attrs

from highwater_protocol.shapes import spec
from highwater_protocol.values import MAX_DEPTH

LONG_POLL_MS = 25_000
"""Under the 30 s after which many proxies give up on a request."""

_KIB = 1024
_MIB = 1024 * _KIB
_GIB = 1024 * _MIB
_BYTES = (_KIB, 2**50)
_DAY_S = 86_400
_COUNT = (1, 10**9)
_SECONDS = (1, 10**10)


@attrs.frozen
class Limits:
    """The defaults suit a class of 200 behind one address."""

    message_bytes: int = spec("A client's socket message", default=16 * _KIB, between=(256, _MIB))
    body_bytes: int = spec("A request's body", default=256 * _KIB, between=(_KIB, 16 * _MIB))
    nesting: int = spec("Levels of lists and maps", default=MAX_DEPTH, between=(4, 32))
    name_length: int = spec("Characters in a name", default=32, between=(1, 200))
    chat_length: int = spec("Characters in a chat line", default=500, between=(1, 4000))
    unsent_bytes: int = spec("Output waiting for one socket", default=_MIB, between=(_KIB, 2**30))
    sockets_per_address: int = spec("Sockets and long polls", default=2000, between=_COUNT)
    header_bytes: int = spec("A request's headers", default=64 * _KIB, between=(_KIB, _MIB))
    unfinished_bytes: int = spec(
        "Requests from one address that are still arriving", default=32 * _MIB, between=_BYTES
    )
    rooms_per_minute: int = spec("New rooms from one address", default=600, between=_COUNT)
    accounts_per_hour: int = spec("New accounts from one address", default=1000, between=_COUNT)
    tournaments_per_hour: int = spec("New tournaments from one address", default=60, between=_COUNT)
    refusals_per_minute: int = spec(
        "Refused requests from one address, or with one valid token", default=1200, between=_COUNT
    )
    rooms_in_memory: int = spec("Rooms in use at once", default=20_000, between=_COUNT)
    arranged_in_memory: int = spec(
        "Ladder and tournament games in use at once, besides", default=10_000, between=_COUNT
    )
    steps_per_s: int = spec(
        "Steps of all simulations and real-time games together", default=10_000, between=_COUNT
    )
    stored_bytes_per_address: int = spec(
        "What the rooms made from one address may take", default=2 * _GIB, between=_BYTES
    )
    spare_disk_bytes: int = spec(
        "Free disk that is kept for the games under way", default=256 * _MIB, between=_BYTES
    )
    database_bytes: int = spec(
        "The size of database at which the log warns", default=16 * _GIB, between=_BYTES
    )
    submission_bytes: int = spec(
        "A bot that is submitted to the league", default=4 * _MIB, between=(_KIB, 16 * _MIB)
    )
    submissions_per_hour: int = spec("Submissions by one account", default=60, between=_COUNT)
    league_move_ms: int = spec("Free for each move in the league", default=1000, between=(1, 10**6))
    league_bank_s: int = spec("A bot's bank of time in the league", default=10, between=(1, 86_400))
    begin_s: int = spec("To begin a game with a clock", default=900, between=_SECONDS)
    waiting_s: int = spec("Until a waiting room is removed", default=_DAY_S, between=_SECONDS)
    playing_s: int = spec("Until an idle game is aborted", default=7 * _DAY_S, between=_SECONDS)
    finished_s: int = spec("A finished room is kept", default=30 * _DAY_S, between=_SECONDS)
    simulated_s: int = spec("A finished simulation is kept", default=_DAY_S, between=_SECONDS)
    dormant_s: int = spec("A dormant room is kept", default=90 * _DAY_S, between=_SECONDS)


@attrs.frozen(kw_only=True)
class Settings:
    data: Path
    host: str = "127.0.0.1"
    port: int = 8717
    public_url: str | None = None
    allow_origins: tuple[str, ...] = ()
    trusted_proxies: tuple[str, ...] = ()
    rate_limits: bool = True
    limits: Limits = Limits()

    database: str | None = attrs.field(default=None, repr=False)
    """With `nats`, makes this server one node of a cluster. Both may hold passwords."""
    nats: str | None = attrs.field(default=None, repr=False)
    """One URL, or several with commas between them."""

    survive_power_loss: bool = False
    """Wait for the disk at every commit. Without it, commits survive the process, not the OS."""

    channel: bool = True
    """Offer a repeating simulation in the lobby."""

    registration: bool = True
    """Let people make accounts: anyone, or with a `class_code` only those who know it."""
    class_code: str | None = attrs.field(default=None, repr=False)

    admin_token: str | None = attrs.field(default=None, repr=False)
    """Without one, nobody is admin."""

    runner_token: str | None = attrs.field(default=None, repr=False)
    """Without one, nothing plays the league's bots."""

    creators: tuple[str, ...] = ()
    browser_files: Path | None = None


def without_secrets(url: str) -> str:
    """A service's URL, fit to show: it has no user, password or query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
