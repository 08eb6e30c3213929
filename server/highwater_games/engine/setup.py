"""What is decided when a room is made, and never changes."""

from typing import Any, Self

import attrs

from highwater_games.running import AnyGame, has_seat_states, shown_options
from highwater_protocol.rest import ClockSetting, Pace, Timing
from highwater_protocol.shapes import when_set
from highwater_protocol.values import Map


@attrs.frozen(kw_only=True)
class RoomSetup:
    """The defaults are those of a game with no server."""

    id: str = ""
    game: str
    seed: int | str
    asked: Map = attrs.Factory(dict)
    """The creator's options, file text included. A rematch starts from these."""
    options: Map
    custom: bool = False
    timing: Timing
    needed_seats: int
    spare_seats: int
    clock: ClockSetting | None = None
    pace: Pace | None = None
    listed: bool = False
    channel: bool = False
    host: str = ""
    """The digest of the host's token."""
    password: str | None = None
    account: str | None = None
    """The id of the account whose key also stands for the host's token."""
    event: str | None = None
    """The ladder or the tournament that arranged this game. Such a room is kept always."""
    show_up_s: int | None = None
    """How long a seat has for its first move, before it forfeits."""
    # Left out at their defaults, so that a room without them is stored as in version 1.
    per_seat: bool = when_set("Each seat has a state of its own", False)
    teams: list[int] | None = when_set("By seat")
    open_viewing: bool = when_set("Anyone may see everything during play", False)
    organiser: str | None = when_set("The id of an account that may see everything during play")
    maker: str | None = when_set("A keyed digest of the address whose budgets the room uses")
    made_at: int | None = when_set("Unix time in seconds, to show. No deadline depends on it")
    no_rematch: bool = when_set("One of its players will not be there to agree to one", False)
    day: str | None = when_set("The date whose challenge this is. Its seed is never shown")
    owned: bool = when_set(
        "Seat 0 owns the room", attrs.Factory(lambda self: self.timing == "lasting", True)
    )

    @classmethod
    def of(cls, game: AnyGame, seed: int | str, **chosen: Any) -> Self:
        traits = game.traits(game.options)
        facts: Map = {
            "game": game.name,
            "options": shown_options(game),
            "timing": traits.timing,
            "needed_seats": traits.seats,
            "spare_seats": traits.spare_seats,
            "owned": traits.owned,
            "per_seat": has_seat_states(game),
            "teams": traits.teams and list(traits.teams),
        }
        return cls(seed=seed, **facts | chosen)
