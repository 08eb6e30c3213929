"""One player against ghosts that take a step after each of his."""

from itertools import compress
from typing import Any, Literal, Self

import attrs

from highwater_games.botkit.house import Move, walk_to_nearest_target
from highwater_games.directions import Direction
from highwater_games.game import GameTypes, Traits
from highwater_games.pacman import careful
from highwater_games.pacman.base import Danger
from highwater_games.pacman.cells import POWER_TILE
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import MAX_POWER_MOVES, MAX_SOLO_GHOSTS, SoloOptions
from highwater_games.pacman.placing import generate
from highwater_games.pacman.saves import SavedPlayer
from highwater_games.pacman.turns import SavedTurns, TurnBased
from highwater_games.pacman.views import SoloView
from highwater_games.report import Report
from highwater_games.rng import Rng
from highwater_protocol.shapes import spec
from highwater_protocol.values import Map


@attrs.frozen(kw_only=True)
class _SavedPlayer(SavedPlayer):
    power: int = spec("Immune moves left", between=(0, MAX_POWER_MOVES))


@attrs.frozen(kw_only=True)
class _SavedGhost:
    mode: Literal["chase", "harmless"]
    pos: list[int]


@attrs.frozen(kw_only=True)
class _Saved(SavedTurns):
    players: list[_SavedPlayer] = spec("Pac-Man", length=(1, 1))
    ghosts: list[_SavedGhost] = spec("In the order of their steps", length=(0, MAX_SOLO_GHOSTS))


class Solo(TurnBased[SoloOptions]):
    name = "pacman-solo"
    title = "Pac-Man solo"
    summary = "Cover the board move by move, while ghosts take a step after each of yours."
    options_type = SoloOptions
    max_ghosts = MAX_SOLO_GHOSTS
    saved_shape = _Saved

    def __init__(self, options: SoloOptions, rng: Rng, position: Map) -> None:
        super().__init__(options, rng, position)
        self.power: int = position["players"][0]["power"]
        self.ghosts = [self.maze.cell(ghost["pos"]) for ghost in position["ghosts"]]
        self.chasing: list[bool] = [ghost["mode"] == "chase" for ghost in position["ghosts"]]

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(SoloView, Direction)

    @classmethod
    def traits(cls, options: SoloOptions) -> Traits:
        return Traits(seats=1)

    @classmethod
    def house_bots(cls) -> dict[str, Move]:
        return {"greedy": walk_to_nearest_target, "expert": careful.move}

    @classmethod
    def _usual_layout(cls, options: SoloOptions, rng: Rng) -> Layout:
        return generate(options, rng, players=1, ghosts=options.ghosts, tiles=options.power_tiles)

    @classmethod
    def _opening(cls, layout: Layout, options: SoloOptions) -> Map:
        return {
            "players": [{"pos": divmod(layout.players[0], layout.cols), "score": 0, "power": 0}],
            "ghosts": [{"pos": divmod(at, layout.cols), "mode": "chase"} for at in layout.ghosts],
        }

    def danger(self) -> Danger:
        chasers = self.chasers()
        return Danger(chasers, chasers if self.power else [], self.power, self.power)

    def view(self) -> Map:
        view = super().view()
        view["players"][0]["power"] = self.power
        view["ghosts"] = [
            {"pos": self.maze.pos(cell), "mode": "chase" if chasing else "harmless"}
            for cell, chasing in zip(self.ghosts, self.chasing, strict=True)
        ]
        return view

    def copy(self) -> Self:
        twin = super().copy()
        twin.ghosts, twin.chasing = self.ghosts.copy(), self.chasing.copy()
        return twin

    def chasers(self) -> list[int]:
        """The cells of the ghosts that are not harmless."""
        return list(compress(self.ghosts, self.chasing))

    def act(self, seat: int, action: Any, report: Report) -> None:
        if self._step(0, action, report) == POWER_TILE:
            self.power = self.options.power_moves
        if self.at[0] in self.ghosts:
            for ghost in range(len(self.ghosts)):
                self._meet(ghost, report)
        if not self.left and not self.result:
            self._win()
        if not self.result:
            self._move_ghosts(report)
        if self.idle >= self.options.stall_limit and not self.result:
            self._lose("stalled", self._stall_text())
        if self.power:
            self.power -= 1
            report.set(("players", 0, "power"), self.power)

    def _move_ghosts(self, report: Report) -> None:
        blocked, pac_man = self.chasers(), self.at[0]
        for ghost, here in enumerate(self.ghosts):
            chasing = self.chasing[ghost]
            choices = self._choices(here, blocked, chasing)
            if not choices:
                continue
            cell = self.ghosts[ghost] = self.rng.choice(choices)
            if report.heard:
                report.set(("ghosts", ghost, "pos"), self.maze.pos(cell))
            if chasing:
                blocked.remove(here)
                if cell != pac_man:
                    blocked.append(cell)
                    continue
                self._meet(ghost, report)
                if self.result:
                    return

    def _choices(self, here: int, blocked: list[int], chasing: bool) -> list[int]:
        """A ghost's free neighbours. A chaser prefers those nearer by rows plus columns."""
        cols = self.maze.cols
        row, col = divmod(self.at[0], cols)
        now = abs(here // cols - row) + abs(here % cols - col)
        free, nearer = [], []
        for offset in self.maze.ways(here).values():
            if (cell := here + offset) not in blocked:
                free.append(cell)
                if chasing and abs(cell // cols - row) + abs(cell % cols - col) < now:
                    nearer.append(cell)
        return nearer or free

    def _meet(self, ghost: int, report: Report) -> None:
        if not self.chasing[ghost] or self.ghosts[ghost] != self.at[0]:
            return
        if self.power:
            self.chasing[ghost] = False
            report.set(("ghosts", ghost, "mode"), "harmless")
            self._score_ghost("Pac-Man makes a ghost harmless", report)
        else:
            self._report_caught("A ghost", report)
            self._lose("caught", "A ghost caught Pac-Man.")
