"""Which of those who wait on a ladder play together, and in which seats."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from highwater_games.tournaments import Lineup

_FIRST_GAP = 150
_WIDENING_PER_S = 100
_REMATCH_DELAY_MS = 3000
"""Opponents rejoin the queue together, so without this delay they would meet nobody else."""
_CANDIDATES = 4


class Seeker(NamedTuple):
    id: str
    rating: float
    waited_ms: int
    last_opponent: str | None
    """Who sat in the next seat in its last game."""


def group_off(seekers: list[Seeker], size: int) -> list[tuple[Seeker, ...]]:
    """The nearest ratings first. The longer somebody has waited, the wider the gap may be."""
    offers = []
    for group in _neighbours(sorted(seekers, key=lambda seeker: seeker.rating), size):
        waited_ms, ids = max(each.waited_ms for each in group), [each.id for each in group]
        if all(each.last_opponent in ids for each in group):
            waited_ms -= _REMATCH_DELAY_MS
        gap = group[-1].rating - group[0].rating
        excess = gap - _FIRST_GAP - _WIDENING_PER_S * waited_ms / 1000
        if waited_ms >= 0 and excess <= 0:
            offers.append((excess, ids, group))
    free, groups = {seeker.id for seeker in seekers}, []
    for _, ids, group in sorted(offers):
        if free.issuperset(ids):
            free.difference_update(ids)
            groups.append(group)
    return groups


def _neighbours(ranked: list[Seeker], size: int) -> Iterator[tuple[Seeker, ...]]:
    for low in range(len(ranked)):
        for high in ranked[low + size - 1 : low + size - 1 + _CANDIDATES]:
            yield *ranked[low : low + size - 1], high


def seating(group: Sequence[Seeker], lineup: Lineup) -> list[str]:
    """Two play from both seats. More are seated by lot, in teams of like strength."""
    if lineup.size == 2:
        return [each.id for each in group]
    teams, free = lineup.teams or range(lineup.size), random.sample(range(lineup.size), lineup.size)
    strength, seated = dict.fromkeys(teams, 0.0), [""] * lineup.size
    for each in sorted(group, key=lambda seeker: -seeker.rating):
        free.remove(seat := min(free, key=lambda seat: strength[teams[seat]]))
        strength[teams[seat]] += each.rating
        seated[seat] = each.id
    return seated
