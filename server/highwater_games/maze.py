"""The part of a board that never changes: which cell leads to which."""

import functools
from collections.abc import Sequence
from itertools import product

from highwater_games.directions import DIRECTIONS

UNREACHABLE = -1

# What lies in one direction. A cell's byte holds its four directions as digits in base 3.
_SHUT, _OPEN, _TUNNEL = range(3)


class Maze:
    """Cells are numbered in reading order. A maze costs one byte a cell, and games share it."""

    __slots__ = ("_kinds", "_offsets", "_ways", "cols", "rows")

    def __init__(self, is_open: bytes, cols: int, wrap: bool) -> None:
        self.rows, self.cols = len(is_open) // cols, cols
        self._kinds = _kinds_of_cells(is_open, self.rows, cols, wrap)
        self._ways, self._offsets = _ways_by_kind(self.rows, cols)

    def ways(self, cell: int) -> dict[str, int]:
        """The open directions, each with what it adds to the cell's number. Do not change it."""
        return self._ways[self._kinds[cell]]

    def neighbours(self, cell: int) -> list[int]:
        return [cell + offset for offset in self._offsets[self._kinds[cell]]]

    def pos(self, cell: int) -> list[int]:
        return [cell // self.cols, cell % self.cols]

    def cell(self, pos: Sequence[int]) -> int:
        return pos[0] * self.cols + pos[1]

    def region(self, start: int) -> list[int]:
        """The cells that can be reached from `start`, in time that depends on them alone."""
        found, seen = [start], {start}
        for cell in found:
            fresh = [near for near in self.neighbours(cell) if near not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def distances(self, *starts: int, until: int = -1) -> list[int]:
        """The steps to every cell from the nearest of `starts`, by breadth-first search.

        It stops once the cell `until` and its neighbours are measured.
        """
        kinds, offsets = self._kinds, self._offsets
        steps = [UNREACHABLE] * len(kinds)
        queue = list(starts)
        for start in starts:
            steps[start] = 0
        for cell in queue:
            further = steps[cell] + 1
            for offset in offsets[kinds[cell]]:
                if steps[cell + offset] < 0:
                    steps[cell + offset] = further
                    queue.append(cell + offset)
            if cell == until:
                break
        return steps


# A bot rebuilds its game from the view on every turn, and many rooms have the same maze.
shared_maze = functools.lru_cache(maxsize=64)(Maze)


def _kinds_of_cells(is_open: bytes, rows: int, cols: int, wrap: bool) -> bytes:
    # On a side of one cell, a tunnel would lead back to where it began.
    down_tunnel = _TUNNEL if wrap and rows > 1 else _SHUT
    side_tunnel = _TUNNEL if wrap and cols > 1 else _SHUT
    last_row, last_col = (rows - 1) * cols, cols - 1
    kinds = bytearray(len(is_open))
    for cell, here in enumerate(is_open):
        if here:
            col = cell % cols
            up = is_open[cell - cols] if cell >= cols else is_open[cell + last_row] * down_tunnel
            down = is_open[cell + cols] if cell < last_row else is_open[col] * down_tunnel
            left = is_open[cell - 1] if col else is_open[cell + last_col] * side_tunnel
            right = is_open[cell + 1] if col < last_col else is_open[cell - col] * side_tunnel
            kinds[cell] = ((up * 3 + down) * 3 + left) * 3 + right
    return bytes(kinds)


@functools.lru_cache(maxsize=64)
def _ways_by_kind(rows: int, cols: int) -> tuple[list[dict[str, int]], list[tuple[int, ...]]]:
    offsets = {
        _OPEN: (-cols, cols, -1, 1),
        _TUNNEL: ((rows - 1) * cols, (1 - rows) * cols, cols - 1, 1 - cols),
    }
    ways = [
        {DIRECTIONS[side]: offsets[way][side] for side, way in enumerate(kind) if way != _SHUT}
        for kind in product((_SHUT, _OPEN, _TUNNEL), repeat=len(DIRECTIONS))
    ]
    return ways, [tuple(each.values()) for each in ways]
