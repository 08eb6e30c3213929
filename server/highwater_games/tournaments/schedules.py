"""Who meets whom in one round, two by two. None is an empty place: its opponent has a bye."""

from collections.abc import Container, Sequence
from typing import TypeAlias

Place: TypeAlias = str | None
Pair: TypeAlias = tuple[Place, Place]


def rounds_to_meet_all(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def rounds_to_find_winner(entrants: int) -> int:
    return (entrants - 1).bit_length()


def round_robin(draw: Sequence[str], number: int) -> list[Pair]:
    """The circle method: one place stands still, and the others move round it."""
    still, *ring = [None, *draw] if len(draw) % 2 else draw
    circle = [still, *ring[number - 1 :], *ring[: number - 1]]
    pairs = [(circle[at], circle[-1 - at]) for at in range(len(circle) // 2)]
    return pairs[::-1]  # the bye comes last


def swiss(ranked: Sequence[str], met: Container[Pair]) -> list[Pair]:
    """Each, from the top, takes the next one it has not met. `met` holds both orders of a pair.

    That can leave a few who have all met each other. Each two of them then swap opponents with a
    pair already made. While nobody has met half the field such a pair always exists, so no
    backtracking is needed.
    """
    waiting: list[Place] = list(ranked)
    pairs: list[Pair] = []
    if len(waiting) % 2:
        resting = next(name for name in reversed(ranked) if (name, None) not in met)
        waiting.remove(resting)
        pairs.append((resting, None))
    stranded: list[Place] = []
    while waiting:
        one = waiting.pop(0)
        fresh = next((at for at, other in enumerate(waiting) if (one, other) not in met), None)
        if fresh is None:
            stranded.append(one)
        else:
            pairs.append((one, waiting.pop(fresh)))
    for pair in zip(stranded[::2], stranded[1::2], strict=True):
        _swap_in(pairs, pair, met)
    place = {name: at for at, name in enumerate([*ranked, None])}
    return sorted(pairs, key=lambda pair: (None in pair, min(place[name] for name in pair)))


def _swap_in(pairs: list[Pair], stranded: Pair, met: Container[Pair]) -> None:
    # From the foot of the table, where it disturbs least, and the bye only as a last resort.
    for at in sorted(range(len(pairs)), key=lambda at: (None in pairs[at], -at)):
        for one, other in (pairs[at], pairs[at][::-1]):
            swapped = [(one, stranded[0]), (other, stranded[1])]
            if not any(pair in met for pair in swapped):
                pairs[at : at + 1] = swapped
                return
    pairs.append(stranded)


def first_knockout_round(draw: Sequence[str]) -> list[Place]:
    """The bracket from top to bottom, with its empty places spread as evenly as they can be."""
    order = [0]
    while len(order) < len(draw):
        order = [place for at in order for place in (at, 2 * len(order) - 1 - at)]
    return [draw[at] if at < len(draw) else None for at in order]
