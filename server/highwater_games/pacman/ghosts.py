"""The arcade game's ghosts: where each one wants to go, and the step that takes it there."""

from typing import Literal, Self, TypeAlias

import attrs

from highwater_games.directions import STEPS, Pos
from highwater_games.maze import Maze
from highwater_games.pacman.routes import Routes
from highwater_games.rng import Rng
from highwater_protocol.values import Map

Name: TypeAlias = Literal["blinky", "pinky", "inky", "clyde"]
Mode: TypeAlias = Literal["scatter", "chase", "frightened", "eaten"]

NAMES: tuple[Name, ...] = ("blinky", "pinky", "inky", "clyde")

PINKY_AHEAD = 4
INKY_AHEAD = 2
CLYDE_SHY_WITHIN = 8
PATROL_STEPS = 6
"""Within this distance of its corner a scattering ghost never reverses, so that it circles."""

_CORNERS = {"blinky": (0, 1), "pinky": (0, 0), "inky": (1, 1), "clyde": (1, 0)}
_BACK = {"up": "down", "down": "up", "left": "right", "right": "left", None: None}


@attrs.define
class Ghost:
    name: Name
    cell: int
    home: int
    mode: Mode = "scatter"
    heading: str | None = None
    target: int | None = None
    """None while it moves at random, or not at all."""
    back_at: int | None = None
    """The tick at which an eaten ghost reappears."""

    @classmethod
    def from_view(cls, view: Map, maze: Maze) -> Self:
        cell, home = maze.cell(view["pos"]), maze.cell(view["home"])
        target = view["target"] and maze.cell(view["target"])
        return cls(view["name"], cell, home, view["mode"], view["dir"], target, view["back_at"])

    def view(self, maze: Maze) -> Map:
        return {
            "name": self.name,
            "pos": maze.pos(self.cell),
            "mode": self.mode,
            "dir": self.heading,
            "target": None if self.target is None else maze.pos(self.target),
            "home": maze.pos(self.home),
            "back_at": self.back_at,
        }

    def copy(self) -> Self:
        return type(self)(
            self.name, self.cell, self.home, self.mode, self.heading, self.target, self.back_at
        )

    def go_home(self, mode: Mode) -> None:
        self.cell, self.mode, self.heading, self.back_at = self.home, mode, None, None

    def aim(self, routes: Routes, pac_man: int, facing: str | None, blinky: int) -> None:
        if self.mode == "chase":
            self.target = self._chase_target(routes, pac_man, facing, blinky)
        else:
            self.target = corner_of(self.name, routes) if self.mode == "scatter" else None

    def step(self, routes: Routes, rng: Rng) -> None:
        here, ways = self.cell, routes.maze.ways(self.cell)
        back = _BACK[self.heading]
        onward = [way for way in ways if way != back] or list(ways)
        if self.target is None:
            heading = rng.choice(onward)
        else:
            scattering = self.mode == "scatter"
            steps = routes.steps_to(self.target, here, lasting=scattering)
            patrolling = scattering and steps[here] <= PATROL_STEPS
            choices = onward if patrolling or here == self.target else list(ways)
            heading = min(choices, key=lambda way: steps[here + ways[way]])
        self.cell, self.heading = here + ways[heading], heading

    def _chase_target(
        self, routes: Routes, pac_man: int, facing: str | None, blinky: int
    ) -> int | None:
        maze = routes.maze
        match self.name:
            case "blinky":
                return pac_man
            case "pinky":
                return routes.nearest_open(*_ahead(maze, pac_man, facing, PINKY_AHEAD))
            case "inky":
                row, col = _ahead(maze, pac_man, facing, INKY_AHEAD)
                blinky_row, blinky_col = maze.pos(blinky)
                return routes.nearest_open(2 * row - blinky_row, 2 * col - blinky_col)
            case "clyde":
                steps = routes.steps_to(pac_man, self.cell)[self.cell]
                return pac_man if steps > CLYDE_SHY_WITHIN else None


def corner_of(name: Name, routes: Routes) -> int:
    bottom, right = _CORNERS[name]
    return routes.nearest_open(bottom * routes.maze.rows, right * routes.maze.cols)


def _ahead(maze: Maze, cell: int, facing: str | None, cells: int) -> Pos:
    row, col = maze.pos(cell)
    down, right = STEPS[facing] if facing else (0, 0)
    return row + down * cells, col + right * cells
