"""Where a duel's players start: fairly, and then far apart."""

from collections.abc import Iterable, Iterator
from operator import gt, lt
from typing import TypeAlias

from highwater_games.maze import Maze
from highwater_games.rng import Rng

FAIR_PERCENT = 2
"""The cells nearer to each player may differ by this much of the open cells."""

# Each search stops after work in proportion to this many cells, so that a board with no fair starts
# cannot hold up a server. Small boards are searched in full.
_EFFORT = 600_000

_Start: TypeAlias = tuple[int, list[int]]
"""A cell, and the steps from it to every cell."""


def fair_pair(maze: Maze, free: list[int], open_count: int, rng: Rng) -> list[int]:
    order = free.copy()
    rng.shuffle(order)
    far = _far_enough(maze, order[0])
    starts = _fairest(_pairs(maze, order, far), open_count, far)
    rng.shuffle(starts)  # so that the order of the search favours neither seat
    return starts


def fair_second(maze: Maze, first: int, free: list[int], open_count: int, rng: Rng) -> int:
    steps, far = maze.distances(first), _far_enough(maze, first)
    order = free.copy()
    rng.shuffle(order)
    order.sort(key=lambda cell: -min(steps[cell], far))
    tries = _EFFORT // open_count
    if len(order) > tries:  # against a player in the middle, only the cells beside him are fair
        order = order[: tries // 2] + order[-tries // 2 :]
    pairs = (((first, steps), (cell, maze.distances(cell))) for cell in order)
    return _fairest(pairs, open_count, far)[1]


def _far_enough(maze: Maze, cell: int) -> int:
    steps = maze.distances(cell)
    longest_walk = max(maze.distances(steps.index(max(steps))))
    return min((maze.rows + maze.cols) // 2, longest_walk * 3 // 4)


def _pairs(maze: Maze, order: list[int], far: int) -> Iterator[tuple[_Start, _Start]]:
    """Pairs of cells, the far ones first. Each new search is paired with all the earlier ones."""
    known: list[_Start] = []
    near: list[tuple[_Start, _Start]] = []
    tries = max(4 * _EFFORT // (maze.rows * maze.cols), 1)
    for cell in order:
        start = (cell, maze.distances(cell))
        for other in known:
            if other[1][cell] < far:
                near.append((other, start))
            else:
                yield other, start
        known.append(start)
        if len(known) ** 2 > 4 * tries:
            break
    yield from near[:tries]


def _fairest(pairs: Iterable[tuple[_Start, _Start]], open_count: int, far: int) -> list[int]:
    allowed = open_count * FAIR_PERCENT // 100
    best: tuple[tuple[int, int], list[int]] | None = None
    for (first, from_first), (second, from_second) in pairs:
        lead = sum(map(lt, from_first, from_second)) - sum(map(gt, from_first, from_second))
        faults = (max(abs(lead) - allowed, 0), max(far - from_first[second], 0))
        if best is None or faults < best[0]:
            best = (faults, [first, second])
        if faults == (0, 0):
            break
    assert best is not None
    return best[1]
