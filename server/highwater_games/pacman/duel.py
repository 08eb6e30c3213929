"""Two players take turns to cover one board."""

from array import array
from typing import Any, Self

import attrs

from highwater_games.game import Game, IllegalAction, Traits
from highwater_games.grid import either, read_direction
from highwater_games.pacman.cells import OBSTACLE, VISITED, cells_of, left_to_visit, rows_of
from highwater_games.pacman.maze import maze_of
from highwater_games.pacman.options import DuelOptions
from highwater_games.pacman.scatter import scatter_obstacles
from highwater_games.pacman.starts import fair_pair
from highwater_games.report import Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import ClockSetting
from highwater_protocol.values import Map


class Duel(Game[DuelOptions]):
    name = "pacman-duel"
    title = "Pac-Man duel"
    summary = "Two players take turns to cover one board. The higher score wins."
    options_type = DuelOptions
    reports_changes = True

    def __init__(self, options: DuelOptions, rng: Rng, position: Map) -> None:
        self.options, self.rng = options, rng
        self.cells = cells_of(position["board"])
        self.owners = cells_of(position["owners"])
        self.maze = maze_of(self.cells, options.cols, options.wrap)
        self.left = left_to_visit(self.cells)
        self.at = [self.maze.cell(player["pos"]) for player in position["players"]]
        self.points: list[int] = [player["score"] for player in position["players"]]
        self.idle: int = position.get("idle", 0)
        self.turn = 0

    @classmethod
    def traits(cls, options: DuelOptions) -> Traits:
        return Traits(seats=2, clock=ClockSetting())

    @classmethod
    def start(cls, options: DuelOptions, rng: Rng) -> Self:
        rows, cols = options.rows, options.cols
        count = rows * cols // 4 if options.obstacles is None else options.obstacles
        if min(rows, cols) < 5 or count > rows * cols - 3:
            raise bad_request("sides must be from 5 to 100, with at least 3 cells open")
        cells = scatter_obstacles(rows, cols, count, rng)
        maze = maze_of(cells, cols, options.wrap)
        starts = fair_pair(maze, [cell for cell, code in enumerate(cells) if code != OBSTACLE], rng)
        for cell in starts:
            cells[cell] = VISITED
        position = {
            "board": rows_of(cells, cols),
            "owners": rows_of(array("b", [-1]) * len(cells), cols),
            "players": [{"pos": maze.pos(cell), "score": 0} for cell in starts],
        }
        return cls(attrs.evolve(options, obstacles=count), rng, position)

    def view(self) -> Map:
        return {
            "board": rows_of(self.cells, self.maze.cols),
            "owners": rows_of(self.owners, self.maze.cols),
            "players": [
                {"pos": self.maze.pos(cell), "score": score}
                for cell, score in zip(self.at, self.points, strict=True)
            ],
            "ghosts": [],
        }

    def scores(self) -> list[int]:
        return self.points.copy()

    def dump(self) -> Map:
        return {**self.view(), "idle": self.idle}

    @classmethod
    def load(cls, options: DuelOptions, rng: Rng, dumped: Map) -> Self:
        return cls(options, rng, dumped)

    @classmethod
    def from_view(cls, options: DuelOptions, view: Map, turn: int | None, rng: Rng) -> Self:
        game = cls(options, rng, view)
        game.turn = turn
        return game

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.cells, twin.owners, twin.rng = self.cells[:], self.owners[:], self.rng.copy()
        twin.at, twin.points = self.at.copy(), self.points.copy()
        return twin

    def legal(self) -> list[Any]:
        return list(self.maze.ways(self.at[self.turn or 0]))

    def act(self, seat: int, action: Any, report: Report) -> None:
        ways = self.maze.ways(self.at[seat])
        if read_direction(action) not in ways:
            raise IllegalAction(f"the way {action} is blocked: go {either(ways)}")
        cell = self.at[seat] = self.at[seat] + ways[action]
        pos = self.maze.pos(cell)
        report.set(("players", seat, "pos"), pos)
        self.idle += 1
        if self.cells[cell] != VISITED:
            self.cells[cell], self.owners[cell], self.idle = VISITED, seat, 0
            self.left -= 1
            self.points[seat] += 100
            report.set(("board", *pos), VISITED)
            report.set(("owners", *pos), seat)
            report.set(("players", seat, "score"), self.points[seat])
        self.turn = 1 - seat
        if not self.left:
            self.result = Result.on_points("board_covered", "The board is covered.", self.points)
        elif self.idle >= self.options.stall_limit:
            self.result = Result.on_points("stalled", "Nobody found a new cell.", self.points)
        if self.result:
            self.turn = None
