"""What the two turn-based games share: which moves are legal, and stalling."""

from typing import Any, TypeVar

import attrs

from highwater_games.directions import either, read_direction
from highwater_games.errors import IllegalAction
from highwater_games.pacman.base import PacMan
from highwater_games.pacman.cells import VISITED
from highwater_games.pacman.options import MAX_STALL_LIMIT, TurnOptions
from highwater_games.report import Report
from highwater_games.rng import Rng
from highwater_protocol.shapes import spec
from highwater_protocol.values import Map

STALL_NOTICE = 50
"""The view counts down only this many last moves to a stall, which keeps ordinary diffs small."""

OptionsT = TypeVar("OptionsT", bound=TurnOptions)


@attrs.frozen(kw_only=True)
class SavedTurns:
    idle: int = spec("Moves since the last new cell", between=(0, MAX_STALL_LIMIT))


class TurnBased(PacMan[OptionsT]):
    def __init__(self, options: OptionsT, rng: Rng, position: Map) -> None:
        super().__init__(options, rng, position)
        self.turn = position.get("turn", 0)
        stall_in = position.get("stall_in")
        shown_idle = 0 if stall_in is None else options.stall_limit - stall_in
        self.idle: int = position.get("idle", shown_idle)

    def view(self) -> Map:
        return super().view() | {"stall_in": self._stall_in(self.idle)}

    def dump(self) -> Map:
        return self.view() | {"idle": self.idle, "turn": self.turn or 0}

    def legal(self) -> list[Any]:
        return list(self.maze.ways(self.at[self.turn or 0]))

    def _step(self, seat: int, action: Any, report: Report) -> int:
        """Make a player's move, or refuse it. Returns the code that the cell had."""
        here = self.at[seat]
        ways = self.maze.ways(here)
        if read_direction(action) not in ways:
            raise IllegalAction(f"the way {action} is blocked: go {either(ways)}")
        found = self._enter(seat, here + ways[action], report)
        before, self.idle = self.idle, self.idle + 1 if found == VISITED else 0
        if report.heard and (stall_in := self._stall_in(self.idle)) != self._stall_in(before):
            report.set(("stall_in",), stall_in)
        return found

    def _stall_in(self, idle: int) -> int | None:
        moves = self.options.stall_limit - idle
        return max(moves, 0) if moves <= STALL_NOTICE else None

    def _stall_text(self) -> str:
        return f"No new cell was reached in {self.options.stall_limit} moves."
