"""Random obstacles that never wall off a cell, in time near linear in the board's size.

An obstacle splits the open cells exactly when it closes a loop of obstacles, where diagonal
neighbours touch and the board's edge is one long obstacle. A union-find over the obstacles sees
that from the eight cells around it, with no search.
"""

from array import array

from highwater_games.pacman.cells import OBSTACLE, UNVISITED, Cells, maze_of
from highwater_games.rng import Rng

_NO_OBSTACLE = -1
_EDGE = 0


def scatter_obstacles(rows: int, cols: int, count: int, rng: Rng) -> Cells:
    """A board with exactly `count` obstacles, all of whose other cells are joined."""
    cells = array("b", [UNVISITED]) * (rows * cols)
    walls, untried = _Walls(rows, cols), list(range(rows * cols))
    while count and untried:
        pick = rng.below(len(untried))
        cell, untried[pick] = untried[pick], untried[-1]
        untried.pop()
        if walls.add(cell):
            cells[cell] = OBSTACLE
            count -= 1
    if count:
        _fill_from_outside(cells, cols, count, rng)
    return cells


def _fill_from_outside(cells: Cells, cols: int, count: int, rng: Rng) -> None:
    """For crowded boards: fill the cells furthest from a random one, which cuts off no other."""
    still_open = [cell for cell, code in enumerate(cells) if code != OBSTACLE]
    steps = maze_of(cells, cols, wrap=False).distances(rng.choice(still_open))
    for cell in sorted(still_open, key=steps.__getitem__)[-count:]:
        cells[cell] = OBSTACLE


class _Walls:
    """Groups of touching obstacles, on a board with a frame of one cell around it."""

    def __init__(self, rows: int, cols: int) -> None:
        self._cols, width = cols, cols + 2
        frame, row = [_EDGE] * width, [_EDGE, *[_NO_OBSTACLE] * cols, _EDGE]
        self._parents = frame + row * rows + frame
        # Clockwise: each side, and the corner that follows it.
        self._ring = ((-width, 1 - width), (1, width + 1), (width, width - 1), (-1, -width - 1))

    def add(self, cell: int) -> bool:
        """Put an obstacle there, unless it would close a loop."""
        parents, cols = self._parents, self._cols
        spot = (cell // cols + 1) * (cols + 2) + cell % cols + 1
        # One group for each stretch of the ring that has obstacles and follows an open side.
        groups = []
        for index, (side, corner) in enumerate(self._ring):
            if parents[spot + side] == _NO_OBSTACLE:
                if parents[spot + corner] != _NO_OBSTACLE:
                    groups.append(self._group(spot + corner))
                elif parents[next_side := spot + self._ring[index - 3][0]] != _NO_OBSTACLE:
                    groups.append(self._group(next_side))
        if len(set(groups)) < len(groups):
            return False
        parents[spot] = root = min(groups, default=spot)
        for group in groups:
            parents[group] = root
        return True

    def _group(self, spot: int) -> int:
        parents = self._parents
        while parents[spot] != spot:
            parents[spot] = parents[parents[spot]]
            spot = parents[spot]
        return spot
