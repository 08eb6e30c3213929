"""A tournament as it stands, worked out afresh from its results."""

from collections.abc import Iterable, Sequence
from typing import Self

import attrs

from highwater_games.rng import Rng
from highwater_games.tournaments import schedules
from highwater_games.tournaments.matches import Match, Pairing
from highwater_games.tournaments.schedules import Pair, Place
from highwater_games.tournaments.standings import Standing, rank
from highwater_games.tournaments.wording import FORMATS, Format
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted


@attrs.frozen
class BracketSlot:
    """One match of a knockout. A name is None while unknown, or if nobody came through."""

    round: int
    table: int
    first: str | None
    second: str | None
    decided: bool
    winner: str | None


class Tournament:
    """Immutable. Neither the order of `entrants` nor that of `matches` makes any difference.

    `rounds` applies only to a Swiss, and may be lowered: the attribute has the actual number.
    A match that this tournament would not have paired raises `ValueError`.
    """

    def __init__(
        self,
        kind: Format,
        entrants: Iterable[str],
        seed: int | str,
        matches: Iterable[Match] = (),
        *,
        rounds: int | None = None,
    ) -> None:
        self.format, self.seed = kind, seed
        self.draw = _draw(entrants, seed)
        self.rounds = _count_rounds(kind, len(self.draw), rounds)
        self.schedule: list[list[Pairing]] = []
        """Each round that has begun, byes included."""
        self.matches: dict[Pairing, Match] = {}
        self.pending: list[Pairing] = []
        """What is left to play in the current round, top table first. Empty only at the end."""
        self._byes: list[str] = []
        self._met: set[Pair] = set()
        self._out_in_round: dict[str, int] = {}
        self._columns = [schedules.first_knockout_round(self.draw)]
        self._follow(list(matches))

    @property
    def finished(self) -> bool:
        return not self.pending

    @property
    def round(self) -> int:
        """The round being played, or the last one."""
        return len(self.schedule)

    @property
    def total_matches(self) -> int:
        """Without byes. Double forfeits can leave a knockout with fewer."""
        entrants = len(self.draw)
        return entrants - 1 if self.format == "knockout" else self.rounds * (entrants // 2)

    def after(self, matches: Iterable[Match]) -> Self:
        so_far = [*self.matches.values(), *matches]
        return type(self)(self.format, self.draw, self.seed, so_far, rounds=self.rounds)

    def board_seed(self, pairing: Pairing) -> str:
        """The seed of both games. It gives away neither the tournament's nor any other match's."""
        digest: str = Rng(self.seed, f"board {pairing.round} {pairing.table}").dump()[0]
        return digest

    def standings(self) -> list[Standing]:
        """Best first. No two share a rank."""
        return rank(self.format, self.draw, self.matches.values(), self._byes, self._out_in_round)

    def bracket(self) -> list[list[BracketSlot]]:
        """Every round of a knockout, those to come too. Other formats have no bracket."""
        if self.format != "knockout":
            return []
        waiting = {(pairing.round, pairing.table) for pairing in self.pending}
        columns = self._columns + [
            [None] * 2 ** (self.rounds - done)
            for done in range(len(self._columns), self.rounds + 1)
        ]
        return [
            [
                BracketSlot(
                    number,
                    table,
                    first,
                    second,
                    decided=number <= self.round and (number, table) not in waiting,
                    winner=columns[number][table - 1],
                )
                for table, (first, second) in enumerate(_in_twos(columns[number - 1]), 1)
            ]
            for number in range(1, self.rounds + 1)
        ]

    def _follow(self, matches: Sequence[Match]) -> None:
        results = {match.pairing: match for match in matches}
        while not self.pending and self.round < self.rounds:
            pairings = self._pair(self.round + 1)
            self.schedule.append(pairings)
            for pairing in pairings:
                self._met |= {(pairing.first, pairing.second), (pairing.second, pairing.first)}
                if pairing.second is None:
                    self._byes.append(pairing.first)
                elif pairing in results:
                    self.matches[pairing] = results[pairing]
                else:
                    self.pending.append(pairing)
            if self.format == "knockout":
                self._knock_out(pairings)
        if len(self.matches) != len(matches):
            raise ValueError("a match is repeated, or is not one that this tournament has paired")

    def _pair(self, number: int) -> list[Pairing]:
        if self.format == "knockout":
            pairs = _in_twos(self._columns[-1])
        elif self.rounds == schedules.rounds_to_meet_all(len(self.draw)):
            pairs = schedules.round_robin(self.draw, number)  # a Swiss this long is one, too
        else:
            pairs = schedules.swiss([row.name for row in self.standings()], self._met)
        pairings = []
        for table, (first, second) in enumerate(pairs, 1):
            if first is None:
                first, second = second, None
            if first is not None:
                pairings.append(Pairing(number, table, first, second))
        return pairings

    def _knock_out(self, pairings: Sequence[Pairing]) -> None:
        column: list[Place] = [None] * (len(self._columns[-1]) // 2)
        for pairing in pairings:
            if pairing.second is None:
                column[pairing.table - 1] = pairing.first
            elif match := self.matches.get(pairing):
                winner = column[pairing.table - 1] = schedules.goes_through(match, self.draw)
                self._out_in_round |= {n: pairing.round for n in pairing.seats(0) if n != winner}
        self._columns.append(column)


def _in_twos(places: Sequence[Place]) -> list[Pair]:
    return list(zip(places[::2], places[1::2], strict=True))


def _draw(entrants: Iterable[str], seed: int | str) -> tuple[str, ...]:
    names = sorted(entrants)
    if len(names) < 2:
        raise bad_request(f"a tournament needs at least 2 entrants, not {len(names)}")
    if len(set(names)) < len(names):
        raise bad_request(f"two entrants are called {quoted(max(names, key=names.count))}")
    Rng(seed, "draw").shuffle(names)
    return tuple(names)


def _count_rounds(kind: Format, entrants: int, asked: int | None) -> int:
    if kind not in FORMATS:
        raise bad_request(f"format must be one of {', '.join(FORMATS)}, not {quoted(kind)}")
    if asked is not None and asked < 1:
        raise bad_request(f"rounds must be at least 1, not {asked}")
    if kind == "round-robin":
        return schedules.rounds_to_meet_all(entrants)
    if kind == "swiss" and asked is not None:
        return min(asked, schedules.rounds_to_meet_all(entrants))
    return schedules.rounds_to_find_winner(entrants)
