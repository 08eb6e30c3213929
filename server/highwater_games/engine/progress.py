"""The part of a room that changes."""

import attrs

from highwater_games.engine.clock import MoveClock
from highwater_games.engine.seat import Seat
from highwater_protocol.rest import Status
from highwater_protocol.shapes import when_set
from highwater_protocol.values import Map


@attrs.define
class Progress:
    """All that changes in a room, apart from its game."""

    seats: list[Seat | None]
    changed_at: int
    seq: int = 0
    status: Status = "waiting"
    began_at: int = 0
    aged_to: int = 0
    paused: bool = False
    away: bool = False
    steps_per_s: float | None = None
    clock: MoveClock | None = None
    result: Map | None = None
    ending: str | None = None
    next: str | None = None
    host: str | None = None
    """The digest of the token that has replaced the setup's host token."""
    left: list[int] = when_set("The seats that dropped out, in order", attrs.Factory(list))
    password: str | None = when_set("The hash that has replaced the setup's. Empty, none fits")
    parting: list[int] = when_set(
        "The seats whose leaving action is sent if their socket is lost", attrs.Factory(list)
    )
    same_seed: bool = when_set("The rematch that is asked for repeats the seed", False)

    def seat_of(self, token: str | None, account: str | None = None) -> int | None:
        """The seat of a token's digest, or the first that belongs to the account."""
        held = (n for n, seat in enumerate(self.seats) if seat and seat.is_held_by(token, account))
        return next(held, None)
