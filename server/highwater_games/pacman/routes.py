"""The searches that arcade ghosts steer by, remembered for all the games in one maze."""

import functools
from array import array
from collections.abc import Sequence

from highwater_games.maze import Maze

# A maze up to this size remembers every search, at two bytes a cell: 240 KB for the built-in one.
_SMALL_MAZE = 600
_NONE = -1


class Routes:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self._nearest = _nearest_open_cells(maze)
        self._searched: dict[int, Sequence[int]] = {}

    def nearest_open(self, row: int, col: int) -> int:
        """The open cell nearest by rows plus columns to a point, which may be off the board."""
        rows, cols = self.maze.rows, self.maze.cols
        return self._nearest[min(max(row, 0), rows - 1) * cols + min(max(col, 0), cols - 1)]

    def steps_to(self, target: int, around: int, *, lasting: bool = False) -> Sequence[int]:
        """The steps from each cell to `target`, known at least for `around` and its neighbours.

        A large maze remembers only `lasting` targets, and searches no further than it must.
        """
        if target not in self._searched:
            if len(self._nearest) > _SMALL_MAZE and not lasting:
                return self.maze.distances(target, until=around)
            self._searched[target] = array("h", self.maze.distances(target))
        return self._searched[target]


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
