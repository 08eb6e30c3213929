"""The searches that arcade ghosts steer by, remembered for all the games in one maze."""

import functools
from array import array
from collections.abc import Sequence

from highwater_games.pacman.maze import Maze

# Enough for every search in the built-in maze, at two bytes a cell. A large maze keeps only a few.
_REMEMBERED_CELLS = 200_000
_NONE = -1


class Routes:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self._nearest = _nearest_open_cells(maze)
        remembered = functools.lru_cache(maxsize=_REMEMBERED_CELLS // len(self._nearest))
        self.steps_to = remembered(self._search)

    def nearest_open(self, row: int, col: int) -> int:
        """The open cell nearest by rows plus columns to a point, which may be off the board."""
        rows, cols = self.maze.rows, self.maze.cols
        return self._nearest[min(max(row, 0), rows - 1) * cols + min(max(col, 0), cols - 1)]

    def _search(self, target: int) -> Sequence[int]:
        return array("h", self.maze.distances(target))

    def __reduce__(self) -> tuple[object, tuple[Maze]]:
        return routes_in, (self.maze,)  # a cache cannot be pickled


@functools.lru_cache(maxsize=16)
def routes_in(maze: Maze) -> Routes:
    return Routes(maze)


def _nearest_open_cells(maze: Maze) -> Sequence[int]:
    size = maze.rows * maze.cols
    # A game's open cells are all joined, so they are exactly those that have a way out.
    queue = [cell for cell in range(size) if maze.ways(cell)]
    nearest = array("h", [_NONE]) * size
    for cell in queue:
        nearest[cell] = cell
    without_walls = Maze(b"\1" * size, maze.cols, wrap=False)
    for cell in queue:
        for near in without_walls.neighbours(cell):
            if nearest[near] == _NONE:
                nearest[near] = nearest[cell]
                queue.append(near)
    return nearest
