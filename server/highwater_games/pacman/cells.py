"""What a board's cells hold. A board is a flat array of codes, in reading order."""

import struct
from array import array
from collections.abc import Iterable
from typing import TypeAlias

from highwater_games.maze import Maze, shared_maze

UNVISITED = -1
VISITED = 0
OBSTACLE = 2
POWER_TILE = 5
# In files only: a game keeps who stands where apart from its cells.
PAC_MAN = 3
GHOST = 8

CELL_POINTS = 100

MIN_GENERATED_SIDE = 5
MAX_SIDE = 100

Cells: TypeAlias = "array[int]"

_IS_OPEN = bytes(code != OBSTACLE for code in range(256))


def cells_of(rows: Iterable[Iterable[int]]) -> Cells:
    # A bot does this on every turn, and struct converts three times as fast as array does.
    codes: list[int] = []
    for row in rows:
        codes += row
    return array("b", struct.pack(f"{len(codes)}b", *codes))


def rows_of(cells: Cells, cols: int) -> list[list[int]]:
    flat = cells.tolist()
    return [flat[start : start + cols] for start in range(0, len(flat), cols)]


def left_to_visit(cells: Cells) -> int:
    codes = cells.tobytes()
    return codes.count(UNVISITED & 0xFF) + codes.count(POWER_TILE)


def open_cells(cells: Cells) -> bytes:
    return cells.tobytes().translate(_IS_OPEN)


def maze_of(cells: Cells, cols: int, wrap: bool) -> Maze:
    return shared_maze(open_cells(cells), cols, wrap)
