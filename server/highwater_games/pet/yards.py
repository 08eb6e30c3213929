"""The garden's yards: a course that grows harder, and the yard of the day."""

import heapq
import itertools
from typing import NamedTuple

from highwater_games.directions import STEPS, Pos
from highwater_games.pet.fetch import BONE, BUSH, GRASS, MUD, SIDE, TREAT, Fetch, moves_into
from highwater_games.rng import Rng

DAILY_NAME = "The yard of the day"
_DAILY_MOVES = 26
_MIDDLE = (SIDE // 2, SIDE // 2)


class Yard(NamedTuple):
    name: str
    opens_on: int
    """The pet's age in days."""
    treats: int
    bushes: int
    mud: int
    spare_moves: int
    """Beyond those of a route that is known to collect every treat."""
    prize: int


COURSE = (
    Yard("The lawn", 0, treats=6, bushes=4, mud=0, spare_moves=10, prize=20),
    Yard("The orchard", 1, treats=8, bushes=9, mud=0, spare_moves=8, prize=25),
    Yard("The puddles", 2, treats=8, bushes=5, mud=14, spare_moves=7, prize=30),
    Yard("The hedges", 4, treats=9, bushes=18, mud=0, spare_moves=6, prize=40),
    Yard("The farmyard", 6, treats=10, bushes=10, mud=16, spare_moves=5, prize=50),
    Yard("The thicket", 8, treats=11, bushes=22, mud=5, spare_moves=4, prize=60),
    Yard("The marsh", 10, treats=12, bushes=8, mud=30, spare_moves=3, prize=70),
    Yard("The maze", 12, treats=12, bushes=28, mud=6, spare_moves=2, prize=80),
    Yard("The moor", 17, treats=14, bushes=16, mud=22, spare_moves=1, prize=100),
    Yard("The wild wood", 23, treats=16, bushes=22, mud=16, spare_moves=0, prize=150),
)


def course_round(number: int, rng: Rng) -> Fetch:
    """A new layout of a yard, counted from 1, that can always be cleared."""
    yard = COURSE[number - 1]
    cells = _lay_out(yard.bushes, TREAT * yard.treats + MUD * yard.mud, rng)
    moves = _short_route(cells) + yard.spare_moves
    return Fetch(_rows(cells), list(_MIDDLE), moves, name=yard.name, number=number)


def daily_round(day: str, rng: Rng) -> Fetch:
    """More treats than its moves can reach, so that the choice of route decides."""
    cells = _lay_out(rng.between(8, 16), BONE * 4 + TREAT * 20 + MUD * rng.between(6, 14), rng)
    return Fetch(_rows(cells), list(_MIDDLE), _DAILY_MOVES, name=DAILY_NAME, day=day)


def _lay_out(bushes: int, things: str, rng: Rng) -> dict[Pos, str]:
    """The cells that are not bushes, which are all within reach."""
    cells = dict.fromkeys(itertools.product(range(SIDE), range(SIDE)), GRASS)
    places = [cell for cell in cells if cell != _MIDDLE]
    rng.shuffle(places)
    for place in places:
        if len(cells) == SIDE * SIDE - bushes:
            break
        del cells[place]
        if len(_moves_from(_MIDDLE, cells)) < len(cells):
            cells[place] = GRASS
    free = [place for place in places if place in cells]
    rng.shuffle(free)
    return cells | dict(zip(free, things, strict=False))


def _rows(cells: dict[Pos, str]) -> list[str]:
    return ["".join(cells.get((row, col), BUSH) for col in range(SIDE)) for row in range(SIDE)]


def _moves_from(start: Pos, cells: dict[Pos, str]) -> dict[Pos, int]:
    # A step's cost depends only on the cell entered, so the first way found to a cell is the best.
    found, edge = {start: 0}, [(0, start)]
    while edge:
        moves, (row, col) = heapq.heappop(edge)
        for down, right in STEPS.values():
            if (near := (row + down, col + right)) in cells and near not in found:
                found[near] = moves + moves_into(cells[near])
                heapq.heappush(edge, (found[near], near))
    return found


def _short_route(cells: dict[Pos, str]) -> int:
    """The moves of the best among routes that take any treat first, and then always the nearest."""
    treats = [cell for cell, letter in cells.items() if letter == TREAT]
    moves = {cell: _moves_from(cell, cells) for cell in (_MIDDLE, *treats)}

    def beginning_with(at: Pos) -> int:
        total, left = moves[_MIDDLE][at], list(treats)
        while len(left) > 1:
            left.remove(at)
            nearest = min(left, key=moves[at].__getitem__)
            total, at = total + moves[at][nearest], nearest
        return total

    return min(map(beginning_with, treats))
