"""One player in real time, against four ghosts that each hunt differently."""

from itertools import cycle
from typing import Any, Self

from highwater_games.botkit.house import Move, walk_to_nearest_target
from highwater_games.directions import Direction, read_direction
from highwater_games.game import GameTypes, Traits
from highwater_games.pacman import careful
from highwater_games.pacman.arcade_maze import ARCADE_MAZE
from highwater_games.pacman.arcade_saves import MAX_GHOSTS, SavedArcade
from highwater_games.pacman.base import Danger, PacMan
from highwater_games.pacman.cells import POWER_TILE
from highwater_games.pacman.ghosts import NAMES, Ghost, Mode, corner_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import FRIGHT_S, ArcadeOptions
from highwater_games.pacman.reader import read_board
from highwater_games.pacman.routes import routes_in
from highwater_games.pacman.views import ArcadeView
from highwater_games.report import Report
from highwater_games.rng import Rng
from highwater_protocol.errors import bad_request
from highwater_protocol.values import Map

SCATTER_S = 7
CHASE_S = 20
BLINK_S = 2
EATEN_S = 3

REST_EVERY = 4
"""Ghosts move on three ticks of four, and frightened ones on one of two."""
FRIGHTENED_REST_EVERY = 2

MAX_CELL_TICKS_PER_S = 200_000
"""A tick may search the whole board, so this bounds what one room can cost its server."""

_LAST_SAFE_TICKS = 8
"""To a careful player, a ghost whose fright ends this soon is a threat again."""
_DETOUR_FOR_PREY = 4


class Arcade(PacMan[ArcadeOptions]):
    name = "pacman-arcade"
    title = "Pac-Man arcade"
    summary = "Clear the maze in real time, with four ghosts that each hunt in their own way."
    options_type = ArcadeOptions
    max_ghosts = MAX_GHOSTS
    saved_shape = SavedArcade

    def __init__(self, options: ArcadeOptions, rng: Rng, position: Map) -> None:
        super().__init__(options, rng, position)
        player = position["players"][0]
        self.routes = routes_in(self.maze)
        self.start_cell = self.maze.cell(player["start"])
        self.heading: str | None = player["dir"]
        self.queued: str | None = player["queued"]
        self.ghosts = [Ghost.from_view(ghost, self.maze) for ghost in position["ghosts"]]
        self.lives: int = position["lives"]
        self.waiting: bool = position.get("waiting", True)  # a loaded save waits for a move
        self.ticks: int = position["tick"]
        self.life_began: int = position["life_began"]
        self.fright_ends: int | None = position["fright_ends"]

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(ArcadeView, Direction)

    @classmethod
    def traits(cls, options: ArcadeOptions) -> Traits:
        return Traits(seats=1, timing="real-time")

    @classmethod
    def start(cls, options: ArcadeOptions, rng: Rng) -> Self:
        game = super().start(options, rng)
        rows, cols, asked = game.options.rows, game.options.cols, game.options.ticks_per_s
        if asked > (most := MAX_CELL_TICKS_PER_S // (rows * cols)):
            raise bad_request(
                f"options.ticks_per_s must be at most {most} on a {rows} by {cols} board, "
                f"not {asked}"
            )
        return game

    @classmethod
    def house_bots(cls) -> dict[str, Move]:
        return {"greedy": walk_to_nearest_target, "expert": careful.move}

    @classmethod
    def _usual_layout(cls, options: ArcadeOptions, rng: Rng) -> Layout:
        return read_board(ARCADE_MAZE)[0]

    @classmethod
    def _opening(cls, layout: Layout, options: ArcadeOptions) -> Map:
        maze = layout.maze(options.wrap)
        pos = maze.pos(layout.players[0])
        return {
            "players": [{"pos": pos, "score": 0, "dir": None, "queued": None, "start": pos}],
            "ghosts": [
                Ghost(name, cell, cell, target=corner_of(name, routes_in(maze))).view(maze)
                for name, cell in zip(cycle(NAMES), layout.ghosts)
            ],
            "lives": options.lives,
            "tick": 0,
            "life_began": 0,
            "fright_ends": None,
        }

    def danger(self) -> Danger:
        lasts = (self.fright_ends or self.ticks) - self.ticks > _LAST_SAFE_TICKS
        prey = [ghost.cell for ghost in self.ghosts if ghost.mode == "frightened" and lasts]
        threats = [
            ghost.home if ghost.mode == "eaten" else ghost.cell
            for ghost in self.ghosts
            if ghost.mode != "frightened" or not lasts
        ]
        return Danger(threats, prey, reach=_DETOUR_FOR_PREY, ghosts_rest=True)

    def view(self) -> Map:
        view = super().view()
        view["players"][0] |= self._steering() | {"start": self.maze.pos(self.start_cell)}
        view["ghosts"] = [ghost.view(self.maze) for ghost in self.ghosts]
        view["home"] = [self.maze.pos(ghost.home) for ghost in self.ghosts]
        return view | self._counters()

    def copy(self) -> Self:
        twin = super().copy()
        twin.ghosts = [ghost.copy() for ghost in self.ghosts]
        return twin

    def act(self, seat: int, action: Any, report: Report) -> None:
        self.queued = read_direction(action)
        report.set(("players", 0, "queued"), self.queued)
        if self.waiting:
            self.waiting = False
            report.set(("waiting",), False)

    def tick_rate(self) -> float | None:
        return None if self.waiting or self.result else self.options.ticks_per_s

    def tick(self, report: Report) -> None:
        if self.waiting:
            return
        before = self._moving_parts() if report.heard else None
        self._play_tick(report)
        if before:
            for (path, old), (_, new) in zip(before, self._moving_parts(), strict=True):
                for key, value in new.items():
                    if value != old[key]:
                        report.set((*path, key), value)

    def _play_tick(self, report: Report) -> None:
        self.ticks += 1
        self._update_modes()
        self._move_pac_man(report)
        # Looking both before and after the ghosts move means that nobody passes through another.
        if not self._survives_meetings(report):
            return
        if not self.left:
            self._win()
            return
        self._move_ghosts()
        self._survives_meetings(report)

    def _usual_mode(self) -> Mode:
        rate = self.options.ticks_per_s
        in_cycle = (self.ticks - 1 - self.life_began) % ((SCATTER_S + CHASE_S) * rate)
        return "scatter" if in_cycle < SCATTER_S * rate else "chase"

    def _update_modes(self) -> None:
        if self.fright_ends is not None and self.ticks >= self.fright_ends:
            self.fright_ends = None
        usual = self._usual_mode()
        for ghost in self.ghosts:
            if ghost.mode != "eaten" and (ghost.mode != "frightened" or self.fright_ends is None):
                ghost.mode = usual

    def _move_pac_man(self, report: Report) -> None:
        ways = self.maze.ways(self.at[0])
        if self.queued in ways:
            self.heading, self.queued = self.queued, None
        if self.heading is None or self.heading not in ways:
            return
        if self._enter(0, self.at[0] + ways[self.heading], report) == POWER_TILE:
            self.fright_ends = self.ticks + FRIGHT_S * self.options.ticks_per_s
            for ghost in self.ghosts:
                if ghost.mode != "eaten":
                    ghost.mode, ghost.target = "frightened", None

    def _move_ghosts(self) -> None:
        self._aim_ghosts()
        for ghost in self.ghosts:
            rest_every = FRIGHTENED_REST_EVERY if ghost.mode == "frightened" else REST_EVERY
            if ghost.mode == "eaten":
                if self.ticks >= (ghost.back_at or 0):
                    ghost.go_home(self._usual_mode())
            elif self.ticks % rest_every:
                ghost.step(self.routes, self.rng)

    def _aim_ghosts(self) -> None:
        for ghost in self.ghosts:
            ghost.aim(self.routes, self.at[0], self.heading, blinky=self.ghosts[0].cell)

    def _survives_meetings(self, report: Report) -> bool:
        for ghost in self.ghosts:
            if ghost.cell != self.at[0] or ghost.mode == "eaten":
                continue
            if ghost.mode != "frightened":
                self._die(ghost, report)
                return False
            ghost.mode, ghost.back_at = "eaten", self.ticks + EATEN_S * self.options.ticks_per_s
            self._score_ghost(f"Pac-Man eats {ghost.name.title()}", report)
        return True

    def _die(self, by: Ghost, report: Report) -> None:
        self._report_caught(by.name.title(), report)
        self.lives -= 1
        if not self.lives:
            self._lose("caught", f"{by.name.title()} took Pac-Man's last life.")
            return
        if not self.left:  # caught on the last cell with a life to spare, so the board is cleared
            self._win()
            return
        self._enter(0, self.start_cell, report)
        self.heading = self.queued = self.fright_ends = None
        self.waiting, self.life_began = True, self.ticks
        for ghost in self.ghosts:
            ghost.go_home("scatter")
        self._aim_ghosts()

    def _steering(self) -> Map:
        return {"dir": self.heading, "queued": self.queued}

    def _counters(self) -> Map:
        ends, blink_ticks = self.fright_ends, BLINK_S * self.options.ticks_per_s
        return {
            "tick": self.ticks,
            "lives": self.lives,
            "waiting": self.waiting,
            "blinking": ends is not None and ends - self.ticks <= blink_ticks,
            "fright_ends": ends,
            "life_began": self.life_began,
        }

    def _moving_parts(self) -> list[tuple[tuple[str | int, ...], Map]]:
        """The maps in the view that a tick may change without saying so, each with its path."""
        return [
            ((), self._counters()),
            (("players", 0), self._steering()),
            *((("ghosts", at), ghost.view(self.maze)) for at, ghost in enumerate(self.ghosts)),
        ]
