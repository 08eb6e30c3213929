"""The map. A cell is known by its index, counted along the rows, which keeps bulk runs quick."""

import functools
from collections.abc import Sequence
from typing import Self

from highwater_games.directions import STEPS
from highwater_games.report import Report
from highwater_games.rng import Rng

EMPTY = " "
LETTERS = WALL, HOUSE, BULLY, PHANTOM, TREE, VILLAIN = tuple("WHBPTV")

_BLIND_TRIES = range(8)


class Town:
    __slots__ = ("around", "cells", "size")

    def __init__(self, size: int, cells: list[str]) -> None:
        self.size = size
        self.cells = cells
        self.around = _neighbours(size)
        """For each cell inside the wall, its four neighbours in the order of the directions."""

    @classmethod
    def walled(cls, size: int) -> Self:
        street = WALL + EMPTY * (size - 2) + WALL
        return cls(size, list(WALL * size + street * (size - 2) + WALL * size))

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]]) -> Self:
        return cls(len(rows), [letter for row in rows for letter in row])

    def rows(self) -> list[list[str]]:
        return [self.cells[at : at + self.size] for at in range(0, len(self.cells), self.size)]

    def pos(self, cell: int) -> list[int]:
        return list(divmod(cell, self.size))

    def cell(self, pos: Sequence[int]) -> int:
        return pos[0] * self.size + pos[1]

    def show(self, report: Report, *changed: int) -> None:
        for cell in changed:
            report.set(("town", *divmod(cell, self.size)), self.cells[cell])

    # The next two run in nearly every step, and are spelled out because that halves their cost.

    def empty_around(self, cell: int) -> list[int]:
        cells, found = self.cells, []
        for near in self.around[cell]:
            if cells[near] == EMPTY:
                found.append(near)
        return found

    def empty_towards(self, cell: int, goal: int) -> list[int]:
        """The empty neighbours of `cell` that are nearer to `goal` by rows plus columns."""
        cells, size, found = self.cells, self.size, []
        down, across = goal // size - cell // size, goal % size - cell % size
        if down and cells[near := cell + (size if down > 0 else -size)] == EMPTY:
            found.append(near)
        if across and cells[near := cell + (1 if across > 0 else -1)] == EMPTY:
            found.append(near)
        return found

    def random_empty(self, rng: Rng) -> int:
        """Any empty cell, each as likely. The options make sure that there is one."""
        # Guessing is quickest in a roomy town, and listing bounds the work in a crowded one.
        cells = self.cells
        for _ in _BLIND_TRIES:
            if cells[cell := rng.below(len(cells))] == EMPTY:
                return cell
        return rng.choice([cell for cell, letter in enumerate(cells) if letter == EMPTY])

    def scatter(self, letter: str, rng: Rng) -> int:
        """Place one thing on a random empty cell."""
        cell = self.random_empty(rng)
        self.cells[cell] = letter
        return cell

    def build_houses(self, count: int, rng: Rng) -> list[int]:
        """Place houses two by two. One with no room beside it stands alone."""
        houses: list[int] = []
        while len(houses) < count:
            houses.append(self.scatter(HOUSE, rng))
            if len(houses) < count and (plots := self.empty_around(houses[-1])):
                houses.append(rng.choice(plots))
                self.cells[houses[-1]] = HOUSE
        return houses


@functools.cache
def _neighbours(size: int) -> list[tuple[int, ...]]:
    offsets = [down * size + across for down, across in STEPS.values()]
    return [tuple(cell + offset for offset in offsets) for cell in range(size * size)]
