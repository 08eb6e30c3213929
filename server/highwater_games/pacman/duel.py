"""Two players take turns to cover one board."""

from typing import Any, Literal, Self

import attrs

from highwater_games.botkit.house import Move, walk_to_nearest_target
from highwater_games.directions import Direction
from highwater_games.encoder import Encoder
from highwater_games.game import GameTypes, Traits
from highwater_games.pacman import duelist
from highwater_games.pacman.cells import VISITED, cells_of, rows_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import DuelOptions
from highwater_games.pacman.placing import generate
from highwater_games.pacman.saves import SavedPlayer
from highwater_games.pacman.turns import SavedTurns, TurnBased
from highwater_games.pacman.views import DuelView
from highwater_games.preset import Preset
from highwater_games.report import Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_protocol.rest import ClockSetting
from highwater_protocol.shapes import spec
from highwater_protocol.values import Map

NOBODY = -1


@attrs.frozen(kw_only=True)
class _Saved(SavedTurns):
    turn: Literal[0, 1]
    owners: list[list[int]]
    players: list[SavedPlayer] = spec("By seat", length=(2, 2))
    ghosts: list[Map] = spec("None", length=(0, 0))


class Duel(TurnBased[DuelOptions]):
    name = "pacman-duel"
    title = "Pac-Man duel"
    summary = "Two players take turns to cover one board. The higher score wins."
    options_type = DuelOptions
    max_ghosts = 0
    saved_shape = _Saved

    def __init__(self, options: DuelOptions, rng: Rng, position: Map) -> None:
        super().__init__(options, rng, position)
        self.owners = cells_of(position["owners"])

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(DuelView, Direction)

    @classmethod
    def traits(cls, options: DuelOptions) -> Traits:
        return Traits(seats=2, clock=ClockSetting())

    @classmethod
    def offered_presets(cls) -> list[Preset]:
        quick, medium = {"rows": 9, "cols": 9}, {"rows": 15, "cols": 15}
        return [
            Preset("quick", "Quick: 9 by 9, 1 minute each", quick, ClockSetting(3, 60)),
            Preset("medium", "Medium: 15 by 15, 3 minutes each", medium, ClockSetting(3, 180)),
            Preset("classic", "Classic: 30 by 20, 5 minutes each"),
        ]

    @classmethod
    def house_bots(cls) -> dict[str, Move]:
        return {"greedy": walk_to_nearest_target, "expert": duelist.move}

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder:
        from highwater_games.pacman.encoder import DUEL_ENCODER

        return DUEL_ENCODER

    @classmethod
    def _usual_layout(cls, options: DuelOptions, rng: Rng) -> Layout:
        return generate(options, rng, players=2)

    @classmethod
    def _drop_unused(cls, layout: Layout, options: DuelOptions) -> None:
        super()._drop_unused(layout, options)
        layout.drop_power_tiles()

    @classmethod
    def _opening(cls, layout: Layout, options: DuelOptions) -> Map:
        return {
            "owners": [[NOBODY] * layout.cols] * layout.rows,
            "players": [{"pos": divmod(cell, layout.cols), "score": 0} for cell in layout.players],
            "ghosts": [],
        }

    def view(self) -> Map:
        return super().view() | {"owners": rows_of(self.owners, self.maze.cols)}

    def copy(self) -> Self:
        twin = super().copy()
        twin.owners = self.owners[:]
        return twin

    def act(self, seat: int, action: Any, report: Report) -> None:
        found = self._step(seat, action, report)
        self.turn = 1 - seat
        if found != VISITED:
            self.owners[self.at[seat]] = seat
            if report.heard:
                report.set(("owners", *self.maze.pos(self.at[seat])), seat)
            if not self.left:
                self._end(Result.on_points("board_covered", "The board is covered.", self.points))
        elif self.idle >= self.options.stall_limit:
            self._end(Result.on_points("stalled", self._stall_text(), self.points))
