"""What is decided when a room is made, and never changes."""

from typing import Any, Self

import attrs

from highwater_games.running import AnyGame, shown_options
from highwater_protocol.rest import ClockSetting, Pace, Timing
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
    owned: bool = attrs.field()

    @owned.default
    def _owned_in_version_1(self) -> bool:
        return self.timing == "lasting"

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
        }
        return cls(seed=seed, **facts | chosen)
