"""Who is still in a knockout, and its bracket."""

from collections.abc import Mapping, Sequence

import attrs

from highwater_games.tournaments import groups, schedules
from highwater_games.tournaments.matches import Match, Pairing
from highwater_games.tournaments.schedules import Place
from highwater_games.tournaments.standings import Exit
from highwater_protocol.arena import TieBreak


@attrs.frozen
class BracketSlot:
    """One match of a knockout. A name is None while unknown, or if nobody came through."""

    round: int
    table: int
    names: tuple[Place, ...]
    decided: bool
    through: tuple[str, ...]

    def tie_break(self, match: Match, draw: Sequence[str]) -> TieBreak | None:
        """What parted the last to go through from the first to go out, if not their points."""
        kept, ranked = len(self.through), match.best_first(draw)
        return match.tie_break(ranked[kept - 1], ranked[kept]) if 0 < kept < len(ranked) else None


class Tree:
    """Between two: the winners of neighbouring matches meet."""

    def __init__(self, draw: Sequence[str]) -> None:
        self.rounds = schedules.rounds_to_find_winner(len(draw))
        self.total_matches = len(draw) - 1
        self.exits: dict[str, Exit] = {}
        self._draw, self._columns = draw, [schedules.first_knockout_round(draw)]
        self._waiting: set[tuple[int, int]] = set()

    def next_round(self) -> Sequence[Sequence[Place]]:
        return _in_twos(self._columns[-1])

    def record(self, pairings: Sequence[Pairing], matches: Mapping[Pairing, Match]) -> None:
        column: list[Place] = [None] * (len(self._columns[-1]) // 2)
        for pairing in pairings:
            if pairing.second is None:
                column[pairing.table - 1] = pairing.first
            elif match := matches.get(pairing):
                nobody_came = all(side.was_absent for side in match.sides)
                winner = None if nobody_came else match.best_first(self._draw)[0]
                column[pairing.table - 1] = winner
                self.exits |= {n: Exit(pairing.round, 2) for n in pairing.names if n != winner}
            else:
                self._waiting.add((pairing.round, pairing.table))
        self._columns.append(column)

    def bracket(self) -> list[list[BracketSlot]]:
        begun = len(self._columns)
        columns = self._columns + [
            [None] * 2 ** (self.rounds - done) for done in range(begun, self.rounds + 1)
        ]
        return [
            [
                BracketSlot(
                    number,
                    table,
                    names,
                    decided=number < begun and (number, table) not in self._waiting,
                    through=tuple(filter(None, [columns[number][table - 1]])),
                )
                for table, names in enumerate(_in_twos(columns[number - 1]), 1)
            ]
            for number in range(1, self.rounds + 1)
        ]


class Heats:
    """Among more: the best of each table go through, until one table is left."""

    def __init__(self, draw: Sequence[str], met: groups.Meetings) -> None:
        self._plan = groups.knockout_plan(len(draw), met.lineup.size)
        self.rounds, self.total_matches = len(self._plan), sum(map(len, self._plan))
        self.exits: dict[str, Exit] = {}
        self._draw, self._met = draw, met
        self._columns: list[list[BracketSlot]] = []

    def next_round(self) -> Sequence[Sequence[Place]]:
        left = [name for name in self._draw if name not in self.exits]
        return groups.knockout(left, self._plan[len(self._columns)], self._met)

    def record(self, pairings: Sequence[Pairing], matches: Mapping[Pairing, Match]) -> None:
        column = []
        for pairing in pairings:
            through = pairing.names if pairing.second is None else ()
            if match := matches.get(pairing):
                ranked = match.best_first(self._draw)
                kept = len(ranked) - self._plan[pairing.round - 1][pairing.table - 1]
                through = tuple(ranked[:kept])
                for place, name in enumerate(ranked[kept:], kept + 1):
                    self.exits[name] = Exit(pairing.round, place)
            column.append(
                BracketSlot(pairing.round, pairing.table, pairing.names, bool(through), through)
            )
        self._columns.append(column)

    def bracket(self) -> list[list[BracketSlot]]:
        unknown = (None,) * self._met.lineup.size
        return self._columns + [
            [BracketSlot(number, table + 1, unknown, False, ()) for table in range(len(tables))]
            for number, tables in enumerate(self._plan, 1)
            if number > len(self._columns)
        ]


def _in_twos(places: Sequence[Place]) -> list[schedules.Pair]:
    return list(zip(places[::2], places[1::2], strict=True))
