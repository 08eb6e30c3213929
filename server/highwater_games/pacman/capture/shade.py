"""Food ages in the shade of its own team's ghosts, and moves away when it is too old."""

from collections.abc import Sequence
from typing import TypeAlias

from highwater_games import Rng
from highwater_games.pacman.capture.board import Board, Map, Pos, apart, pos_of
from highwater_games.pacman.capture.options import MAX_FOOD_AGE, SHADE

Ages: TypeAlias = dict[Pos, int]
"""The shaded food of one half, and for how many of its team's turns it has been so."""


def aged(before: Ages, food: Sequence[Pos], ghosts: Sequence[Pos]) -> Ages:
    return {
        pos: before.get(pos, 0) + 1
        for row, col in ghosts
        for pos in food
        if -SHADE <= pos[1] - col <= SHADE and abs(pos[0] - row) + abs(pos[1] - col) <= SHADE
    }


def move_old_food(
    board: Board, team: int, food: list[Pos], ages: Ages, positions: Sequence[Pos], rng: Rng
) -> bool:
    """Changes `food` and `ages`, and says whether anything moved."""
    if not (old := [pos for pos, age in ages.items() if age > MAX_FOOD_AGE]):
        return False
    taken, middle = {*food, *positions}, board.cols // 2
    free = [
        pos
        for pos in board.half(team)
        if pos not in taken
        and pos[1] not in (middle - 1, middle)
        and all(apart(pos, own) > SHADE for own in positions[team::2])
    ]
    old = sorted(old, key=lambda pos: pos[::-1])[: len(free)]  # the leftmost, if room is short
    for pos in old:
        del ages[pos]
        food[food.index(pos)] = free.pop(rng.below(len(free)))
    food.sort()
    return bool(old)


def write_ages(ages: Ages) -> list[Map]:
    return [{"pos": list(pos), "age": age} for pos, age in sorted(ages.items())]


def read_ages(written: list[Map]) -> Ages:
    return {pos_of(food["pos"]): food["age"] for food in written}
