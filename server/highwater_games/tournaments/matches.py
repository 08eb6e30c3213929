"""The entrants at one table, and a game for each way of seating them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import attrs

from highwater_games.result import Outcome, outcomes_by, ranks_by
from highwater_games.rng import Rng
from highwater_games.tournaments.lineup import HEAD_TO_HEAD, Lineup
from highwater_protocol.arena import TieBreak
from highwater_protocol.shapes import when_set


@attrs.frozen
class Pairing:
    """Rounds and tables count from 1. With no `second` it is a bye, which is not played."""

    round: int
    table: int
    first: str
    second: str | None
    others: tuple[str, ...] = when_set("At a table of more than two", ())

    @classmethod
    def of(cls, number: int, table: int, names: Sequence[str]) -> Self:
        return cls(number, table, names[0], names[1] if names[1:] else None, tuple(names[2:]))

    @property
    def names(self) -> tuple[str, ...]:
        return (self.first,) if self.second is None else (self.first, self.second, *self.others)

    def seats(self, shift: int) -> tuple[str, ...]:
        """Who sits in each seat, for one of `Lineup.shifts`."""
        if self.second is None:
            raise ValueError("a bye has no games")
        return self.names[shift:] + self.names[:shift]

    def seed(self, tournament_seed: int | str, lineup: Lineup, game: int) -> str:
        """It gives away neither the tournament's seed nor any other game's secrets."""
        stream = f"board {self.round} {self.table}" + f" {game}" * lineup.secrets
        digest: str = Rng(tournament_seed, stream).dump()[0]
        return digest


@attrs.frozen
class GameResult:
    """Everything is by seat. Between two seats, no winner and no forfeit is a draw."""

    winner: int | None
    scores: tuple[int, ...] = attrs.field(default=(0, 0), converter=tuple[int, ...])
    forfeits: tuple[bool, ...] = attrs.field(default=(False, False), converter=tuple[bool, ...])
    ranks: tuple[int, ...] | None = when_set("With more than two seats")

    def __attrs_post_init__(self) -> None:
        if self.ranks is None and any(self.forfeits):
            standing = [seat for seat, forfeit in enumerate(self.forfeits) if not forfeit]
            if self.winner != next(iter(standing), None):
                raise ValueError("a forfeited game goes to the seat that did not forfeit, if any")

    @classmethod
    def ranked(cls, ranks: Sequence[int], scores: Sequence[int], forfeits: Sequence[bool]) -> Self:
        """Those who forfeited share the last place, whatever `ranks` says."""
        places = ranks_by(
            [(1, 0) if lost else (0, rank) for rank, lost in zip(ranks, forfeits, strict=True)]
        )
        winner = places.index(1) if places.count(1) == 1 else None
        return cls(winner, scores, forfeits, tuple(places) if len(places) > 2 else None)

    @classmethod
    def forfeited(cls, forfeits: Sequence[bool], scores: Sequence[int] | None = None) -> Self:
        return cls.ranked([1] * len(forfeits), scores or [0] * len(forfeits), forfeits)

    @property
    def places(self) -> Sequence[int]:
        return self.ranks or [1 if self.winner in (None, seat) else 2 for seat in (0, 1)]

    def outcome(self, seat: int, teams: Sequence[int] | None = None) -> Outcome:
        return "loss" if self.forfeits[seat] else outcomes_by(self.places, teams)[seat]

    def points(self, seat: int, opponent: int) -> float:
        own, other = self.places[seat], self.places[opponent]
        return 0 if self.forfeits[seat] or own > other else 1 if own < other else 0.5


class Side(NamedTuple):
    """One entrant's results in a match."""

    name: str
    taken: dict[str, float]
    """The points won from each opponent."""
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    margin: int
    """Its game scores less each opponent's, where neither forfeited."""

    @property
    def was_absent(self) -> bool:
        return self.forfeits == self.wins + self.draws + self.losses


class _Scored(Protocol):
    @property
    def points(self) -> float: ...


def tie_break(ahead: _Scored, behind: _Scored, order: Sequence[TieBreak]) -> TieBreak | None:
    """The first figure in which two who are level on points differ."""
    if ahead.points != behind.points:
        return None
    return next((by for by in order if getattr(ahead, by) != getattr(behind, by)), "draw")


def sides_of(pairing: Pairing, games: Sequence[GameResult], lineup: Lineup) -> list[Side]:
    """In the order of the pairing's names, from the games that have been played so far."""
    names, size, shifts, sides = pairing.names, lineup.size, lineup.shifts, []
    for place, name in enumerate(names):
        taken = {names[other]: 0.0 for other in lineup.opponents(place)}
        outcomes, forfeits, margin = [], 0, 0
        for shift, game in zip(shifts, games, strict=False):
            seat = (place - shift) % size
            outcomes.append(game.outcome(seat, lineup.teams))
            forfeits += game.forfeits[seat]
            for other in lineup.opponents(seat):
                taken[names[(other + shift) % size]] += game.points(seat, other)
                if not (game.forfeits[seat] or game.forfeits[other]):
                    margin += game.scores[seat] - game.scores[other]
        wins, draws, losses = outcomes.count("win"), outcomes.count("draw"), outcomes.count("loss")
        sides.append(Side(name, taken, sum(taken.values()), wins, draws, losses, forfeits, margin))
    return sides


@attrs.frozen
class Match:
    """A pairing whose games are all over."""

    pairing: Pairing
    games: tuple[GameResult, ...] = attrs.field(converter=tuple[GameResult, ...])
    lineup: Lineup = HEAD_TO_HEAD
    sides: list[Side] = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        if len(self.games) != (wanted := len(self.lineup.shifts)):
            raise ValueError(f"a match has {wanted} games, not {len(self.games)}")
        object.__setattr__(self, "sides", sides_of(self.pairing, self.games, self.lineup))

    def tie_break(self, ahead: str, behind: str) -> TieBreak | None:
        """What `best_first` parted these two by, if not by points."""
        sides = {side.name: side for side in self.sides}
        return tie_break(sides[ahead], sides[behind], ("forfeits", "margin"))

    def best_first(self, draw: Sequence[str]) -> list[str]:
        ranked = sorted(
            self.sides,
            key=lambda side: (-side.points, side.forfeits, -side.margin, draw.index(side.name)),
        )
        return [side.name for side in ranked]
