"""Who meets whom in one round, at tables of more than two. A group of one has a bye."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from highwater_games.tournaments.lineup import Lineup

Group: TypeAlias = tuple[str, ...]

_SWISS_REACH = 2
"""To avoid a repeat, a Swiss looks this many tables' worth of entrants down the standings."""


class Meetings:
    """How often each two have been opponents and partners, and each one has had a bye."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.byes: Counter[str] = Counter()
        self.opposed: Counter[tuple[str, str]] = Counter()
        self._partnered: Counter[tuple[str, str]] = Counter()
        self._opponents = [lineup.opponents(seat) for seat in range(lineup.size)]

    def add(self, group: Group) -> None:
        if len(group) == 1:
            self.byes[group[0]] += 1
        for seat, other in itertools.permutations(range(len(group)), 2):
            self._counts(seat, other)[group[seat], group[other]] += 1

    def fill_table(self, waiting: list[str], reach: int, seated: dict[int, str]) -> Group:
        """Each free seat goes to whoever of the first `reach` repeats least. They stop waiting."""
        for seat in range(self.lineup.size):
            if seat not in seated:
                others = [(self._counts(seat, at), name) for at, name in seated.items()]
                repeats = [sum(met[one, two] for met, two in others) for one in waiting[:reach]]
                seated[seat] = waiting.pop(repeats.index(min(repeats)))
        return tuple(seated[seat] for seat in range(self.lineup.size))

    def rest(self, candidates: Iterable[str], count: int) -> list[str]:
        """Those with the fewest byes, and among equals the first."""
        return sorted(candidates, key=self.byes.__getitem__)[:count]

    def _counts(self, seat: int, other: int) -> Counter[tuple[str, str]]:
        return self.opposed if other in self._opponents[seat] else self._partnered


@functools.lru_cache(maxsize=32)
def round_robin(draw: tuple[str, ...], lineup: Lineup) -> list[list[Group]]:
    """Rounds until each has had each other as an opponent.

    A perfect schedule exists only for a few sizes, so this one is greedy. It ends because each
    round begins with two who have not met.
    """
    met, rounds = Meetings(lineup), []
    unmet = list(itertools.combinations(draw, 2))
    while unmet:
        owed = Counter(itertools.chain(*unmet))
        pair = max(unmet, key=lambda two: sorted(met.byes[name] for name in two))
        others = sorted((name for name in draw if name not in pair), key=owed.__getitem__)
        resting = met.rest(others, len(draw) % lineup.size)
        waiting = [name for name in reversed(others) if name not in resting]
        groups = [met.fill_table(waiting, len(draw), {0: pair[0], lineup.opponents(0)[0]: pair[1]})]
        rounds.append(groups + _seat(waiting, resting, met, len(draw)))
        for group in rounds[-1]:
            met.add(group)
        unmet = [two for two in unmet if not met.opposed[two]]
    return rounds


def swiss(ranked: Sequence[str], met: Meetings) -> list[Group]:
    size = met.lineup.size
    resting = met.rest(reversed(ranked), len(ranked) % size)
    waiting = [name for name in ranked if name not in resting]
    return _seat(waiting, resting, met, _SWISS_REACH * size)


def knockout(left: Sequence[str], going_out: Sequence[int], met: Meetings) -> list[Group]:
    resting = met.rest(left, len(left) - len(going_out) * met.lineup.size)
    return _seat([name for name in left if name not in resting], resting, met, len(left))


def knockout_plan(entrants: int, size: int) -> list[list[int]]:
    """For each round, how many go out at each table: half, or fewer to leave a full final."""
    plan, half = [], size // 2
    while entrants > size:
        out = min(entrants // size * half, entrants - size)
        tables = -(-out // half)
        plan.append([(out + table) // tables for table in range(tables)])
        entrants -= out
    return [*plan, [size - 1]]


def _seat(waiting: list[str], resting: Sequence[str], met: Meetings, reach: int) -> list[Group]:
    tables = [met.fill_table(waiting, reach, {}) for _ in range(len(waiting) // met.lineup.size)]
    return tables + [(name,) for name in resting]
