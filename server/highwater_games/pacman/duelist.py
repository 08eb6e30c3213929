"""The expert at the duel: a beam search for the walk that scores most, soonest.

Both players get the same number of moves, so a duel is won by wasting fewer of them, and by
taking the cells that the other could reach before those that are safe anyway.
"""

from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import TypeAlias

from highwater_games.botkit.turn import Turn
from highwater_games.pacman.cells import UNVISITED, cells_of, maze_of

_DEPTH = 24
_WIDTH = 16
_DISCOUNT = 0.97
_CONTESTED = 2.0
"""The bonus for a cell at the opponent's position. It halves `_HALF_AS_NEAR` steps away."""
_HALF_AS_NEAR = 15
_ISOLATED = 0.15
"""A cell's bonus for each neighbour that needs no visit, so that none is left isolated."""

_Walk: TypeAlias = tuple[float, int, int, int]
"""A walk's value, its last cell, a bit for each cell that it has scored, and its first cell."""


def move(turn: Turn) -> str:
    view = turn.state["game"]
    cells = cells_of(view["board"])
    maze = maze_of(cells, len(view["board"][0]), turn.options["wrap"])
    here = maze.cell(view["players"][turn.seat]["pos"])
    from_opponent = maze.distances(maze.cell(view["players"][1 - turn.seat]["pos"]))

    @cache
    def worth(cell: int) -> float:
        if cells[cell] != UNVISITED:
            return 0
        company = sum(cells[near] == UNVISITED for near in maze.neighbours(cell))
        nearness = _HALF_AS_NEAR / (_HALF_AS_NEAR + from_opponent[cell])
        return 1 + _CONTESTED * nearness + _ISOLATED * (2 - company)

    @cache
    def steps_from(cell: int) -> list[tuple[int, float, int]]:
        return [(near, worth(near), 1 << near) for near in maze.neighbours(cell)]

    value, _, _, first = _best_walk(here, steps_from)
    if not value and (path := turn.path_to(turn.targets)):
        return path[0]
    return next(way for way, step in maze.ways(here).items() if here + step == first)


def _best_walk(start: int, steps_from: Callable[[int], list[tuple[int, float, int]]]) -> _Walk:
    beam: list[_Walk] = [
        (worth, cell, bit if worth else 0, cell) for cell, worth, bit in steps_from(start)
    ]
    weight = 1.0
    for _ in range(_DEPTH - 1):
        weight *= _DISCOUNT
        best: dict[int, _Walk] = {}  # one walk to each cell, which keeps the beam varied
        for value, end, scored, first in beam:
            for cell, worth, bit in steps_from(end):
                rival = best.get(cell)
                if worth and not scored & bit:
                    if rival is None or value + weight * worth > rival[0]:
                        best[cell] = (value + weight * worth, cell, scored | bit, first)
                elif rival is None or value > rival[0]:
                    best[cell] = (value, cell, scored, first)
        beam = sorted(best.values(), key=itemgetter(0), reverse=True)[:_WIDTH]
    return beam[0]
