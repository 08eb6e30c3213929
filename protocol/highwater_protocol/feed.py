"""The messages of the feed: a socket that keeps one client told of all its own games."""

from typing import ClassVar, Literal, TypeAlias

import attrs

from highwater_protocol.arena import Entry
from highwater_protocol.rest import Status
from highwater_protocol.shapes import spec, when_set
from highwater_protocol.state_shapes import PlainResult, Seats

MOST_ROOMS = 50

Call: TypeAlias = Literal["begin", "move", "rematch"]
"""The game has begun and the player has yet to move in it; it is their turn; or a rematch is
offered to them."""


@attrs.frozen
class HeldRoom:
    room: str
    token: str = spec("A seat's, or the host's")


@attrs.frozen
class Follow:
    """The first message. A later one replaces it."""

    type: ClassVar[str] = "follow"
    rooms: list[HeldRoom] = spec(
        "Those with a token of their own", default=attrs.Factory(list), length=(0, MOST_ROOMS)
    )
    key: str | None = when_set("An account's, which adds its unfinished games and its tournaments")


@attrs.frozen
class OwnGame:
    room: str
    game: str
    status: Status
    seats: Seats = spec("As in the room's state")
    seat: int | None = spec("Null for a host who has none")
    call: Call | None = when_set("What is wanted of the player")
    result: PlainResult | None = when_set("As in the room's state")
    next: str | None = when_set("As in the room's state")
    event: str | None = when_set("`ladder` or a tournament's id, if the server arranged the game")
    owned: bool = when_set("Seat 0 owns the room", False)
    made_at: int | None = when_set("Unix time in seconds")


@attrs.frozen
class Feed:
    """Sent in answer to each `follow`, and again whenever it would differ."""

    type: ClassVar[str] = "feed"
    games: list[OwnGame] = spec("Without any room that is gone, or that its token does not fit")
    tournaments: list[Entry] = spec("As from GET /v1/me/tournaments")
