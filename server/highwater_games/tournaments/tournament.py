"""A tournament as it stands, worked out afresh from its results."""

from collections.abc import Iterable, Sequence
from typing import Self

from highwater_games.rng import Rng
from highwater_games.tournaments import groups, schedules
from highwater_games.tournaments.knockouts import BracketSlot, Heats, Tree
from highwater_games.tournaments.lineup import HEAD_TO_HEAD, Lineup
from highwater_games.tournaments.matches import Match, Pairing, tie_break
from highwater_games.tournaments.schedules import Pair, Place
from highwater_games.tournaments.standings import Standing, rank
from highwater_games.tournaments.wording import FORMATS, Format
from highwater_protocol.arena import TieBreak
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted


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
        lineup: Lineup = HEAD_TO_HEAD,
    ) -> None:
        self.format, self.seed, self.lineup = kind, seed, lineup
        self.draw = _draw(entrants, seed, lineup.size)
        self._meetings = groups.Meetings(lineup)
        self._knockout: Tree | Heats | None = None
        if kind == "knockout":
            self._knockout = (
                Heats(self.draw, self._meetings) if lineup.size > 2 else Tree(self.draw)
            )
        self.rounds = self._count_rounds(rounds)
        self.schedule: list[list[Pairing]] = []
        """Each round that has begun, byes included."""
        self.matches: dict[Pairing, Match] = {}
        self.pending: list[Pairing] = []
        """What is left to play in the current round, top table first. Empty only at the end."""
        self._met: set[Pair] = set()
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
        if self._knockout:
            return self._knockout.total_matches
        return self.rounds * (len(self.draw) // self.lineup.size)

    def after(self, matches: Iterable[Match]) -> Self:
        so_far = [*self.matches.values(), *matches]
        return type(self)(
            self.format, self.draw, self.seed, so_far, rounds=self.rounds, lineup=self.lineup
        )

    def board_seed(self, pairing: Pairing, game: int = 0) -> str:
        return pairing.seed(self.seed, self.lineup, game)

    def standings(self) -> list[Standing]:
        """Best first. No two share a rank."""
        exits, byes = self._knockout.exits if self._knockout else {}, self._meetings.byes
        return rank(self.format, self.lineup, self.draw, self.matches.values(), byes, exits)

    def is_out(self, name: str) -> bool:
        return self._knockout is not None and name in self._knockout.exits

    def winner(self) -> str | None:
        """At the end, whoever is first, unless they went out too or never played a game."""
        if not self.finished:
            return None
        first = self.standings()[0]
        has_played = first.wins + first.draws + first.losses > first.forfeits
        return first.name if has_played and first.out_in_round is None else None

    def tie_break(self) -> TieBreak | None:
        """What put the winner ahead of the runner-up, if they were level on points."""
        if self.winner() is None:
            return None
        first, second, *_ = self.standings()
        if self._knockout is None:
            return tie_break(first, second, ("forfeits", "strength", "margin"))
        final = self.matches.get(self.schedule[-1][0])
        return final.tie_break(first.name, second.name) if final else None

    def bracket(self) -> list[list[BracketSlot]]:
        """Every round of a knockout, those to come too. Other formats have no bracket."""
        return self._knockout.bracket() if self._knockout else []

    def _follow(self, matches: Sequence[Match]) -> None:
        results = {match.pairing: match for match in matches}
        while not self.pending and self.round < self.rounds:
            pairings = self._pair(self.round + 1)
            self.schedule.append(pairings)
            for pairing in pairings:
                self._met |= {(pairing.first, pairing.second), (pairing.second, pairing.first)}
                self._meetings.add(pairing.names)
                if pairing.second is None:
                    continue
                if pairing in results:
                    self.matches[pairing] = results[pairing]
                else:
                    self.pending.append(pairing)
            if self._knockout:
                self._knockout.record(pairings, self.matches)
        if len(self.matches) != len(matches):
            raise ValueError("a match is repeated, or is not one that this tournament has paired")

    def _pair(self, number: int) -> list[Pairing]:
        tables = ([name for name in table if name is not None] for table in self._tables(number))
        return [Pairing.of(number, at, names) for at, names in enumerate(tables, 1) if names]

    def _tables(self, number: int) -> Sequence[Sequence[Place]]:
        if self._knockout:
            return self._knockout.next_round()
        if self.lineup.size == 2 and self.rounds == schedules.rounds_to_meet_all(len(self.draw)):
            return schedules.round_robin(self.draw, number)  # a Swiss this long is one, too
        if self.format == "round-robin":
            return groups.round_robin(self.draw, self.lineup)[number - 1]
        ranked = [row.name for row in self.standings()]
        if self.lineup.size == 2:
            return schedules.swiss(ranked, self._met)
        return groups.swiss(ranked, self._meetings)

    def _count_rounds(self, asked: int | None) -> int:
        kind, entrants = self.format, len(self.draw)
        if kind not in FORMATS:
            raise bad_request(f"format must be one of {', '.join(FORMATS)}, not {quoted(kind)}")
        if asked is not None and asked < 1:
            raise bad_request(f"rounds must be at least 1, not {asked}")
        if self._knockout:
            return self._knockout.rounds
        if kind == "swiss" and asked is None:
            return schedules.rounds_to_find_winner(entrants)
        if self.lineup.size > 2:
            is_swiss = kind == "swiss"
            return asked if is_swiss and asked else len(groups.round_robin(self.draw, self.lineup))
        most = schedules.rounds_to_meet_all(entrants)
        return min(asked, most) if kind == "swiss" and asked else most


def _draw(entrants: Iterable[str], seed: int | str, least: int) -> tuple[str, ...]:
    names = sorted(entrants)
    if len(names) < least:
        raise bad_request(f"this tournament needs at least {least} entrants, not {len(names)}")
    if len(set(names)) < len(names):
        raise bad_request(f"two entrants are called {quoted(max(names, key=names.count))}")
    Rng(seed, "draw").shuffle(names)
    return tuple(names)
