"""The walls, the two halves, and what a new game puts between them.

Characters are numbered 0 to 3 in the order in which they move, so that `character % 2` is the
team: 0 is Blue, on the left, and 1 is Red.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import attrs

Map: TypeAlias = dict[str, Any]
Pos: TypeAlias = tuple[int, int]

WALL = "#"
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "stay": (0, 0)}
TEAMS = ("Blue", "Red")
CHARACTERS = ("Blue 1", "Red 1", "Blue 2", "Red 2")
LETTERS = "axby"
"""The characters in a Pelita layout."""


@attrs.frozen
class Board:
    """Walls frame every board, so a step from an open cell never leaves it."""

    walls: tuple[str, ...] = attrs.field(converter=tuple[str, ...])
    rows: int = attrs.field(init=False)
    cols: int = attrs.field(init=False)

    @rows.default
    def _rows(self) -> int:
        return len(self.walls)

    @cols.default
    def _cols(self) -> int:
        return len(self.walls[0])

    def owner(self, pos: Sequence[int]) -> int:
        """The team whose half this is."""
        return 0 if pos[1] < self.cols // 2 else 1

    def is_open(self, row: int, col: int) -> bool:
        return 0 <= row < self.rows and 0 <= col < self.cols and self.walls[row][col] != WALL

    def moves(self, pos: Pos) -> dict[str, Pos]:
        """The legal actions from a cell, each with where it leads."""
        (row, col), walls = pos, self.walls
        return {
            action: (row + down, col + right)
            for action, (down, right) in MOVES.items()
            if walls[row + down][col + right] != WALL
        }

    def cells(self) -> Iterator[Pos]:
        for row, line in enumerate(self.walls):
            yield from ((row, col) for col, symbol in enumerate(line) if symbol != WALL)

    def half(self, team: int) -> list[Pos]:
        return [pos for pos in self.cells() if self.owner(pos) == team]

    def around(self, pos: Sequence[int], offsets: Sequence[Pos]) -> list[Pos]:
        near = ((pos[0] + down, pos[1] + right) for down, right in offsets)
        return [cell for cell in near if self.is_open(*cell)]

    def respawns(self) -> list[Pos]:
        """By character: the two cells nearest Blue's bottom corner, and Red's top corner."""
        blue, red = self._nearest(0, (self.rows - 2, 1)), self._nearest(1, (1, self.cols - 2))
        return [blue[1], red[1], blue[0], red[0]]

    def _nearest(self, team: int, corner: Pos) -> list[Pos]:
        return sorted(self.half(team), key=lambda p: (apart(p, corner), abs(p[1] - corner[1])))


class Opening(NamedTuple):
    board: Board
    food: list[Pos]
    starts: list[Pos]
    warnings: Sequence[str] = ()


def apart(one: Sequence[int], other: Sequence[int]) -> int:
    """Rows plus columns, walls ignored. Sight, noise and shade are all measured so."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def offsets_within(radius: int) -> list[Pos]:
    span = range(-radius, radius + 1)
    return [(down, right) for down in span for right in span if abs(down) + abs(right) <= radius]


def pos_of(pair: Sequence[int]) -> Pos:
    return pair[0], pair[1]
