"""Two entrants, one seed, and a game from each seat."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

import attrs

from highwater_games.result import Outcome


@attrs.frozen
class Pairing:
    """Rounds and tables count from 1. With no `second` it is a bye, which is not played."""

    round: int
    table: int
    first: str
    second: str | None

    def seats(self, game: int) -> tuple[str, str]:
        """Who sits in seats 0 and 1, in game 0 or 1."""
        if self.second is None:
            raise ValueError("a bye has no games")
        return (self.second, self.first) if game else (self.first, self.second)


@attrs.frozen
class GameResult:
    """Everything is by seat. With no winner and no forfeit, the game was drawn."""

    winner: int | None
    scores: tuple[int, ...] = attrs.field(default=(0, 0), converter=tuple[int, ...])
    forfeits: tuple[bool, ...] = attrs.field(default=(False, False), converter=tuple[bool, ...])

    def __attrs_post_init__(self) -> None:
        if any(self.forfeits) and self.winner != _last_standing(self.forfeits):
            raise ValueError("a forfeited game goes to the seat that did not forfeit, if any")

    @classmethod
    def forfeited(cls, forfeits: Sequence[bool], scores: Sequence[int] = (0, 0)) -> Self:
        return cls(_last_standing(forfeits), scores, forfeits)

    def outcome(self, seat: int) -> Outcome:
        if self.winner is None and not self.forfeits[seat]:
            return "draw"
        return "win" if self.winner == seat else "loss"


def _last_standing(forfeits: Sequence[bool]) -> Literal[0, 1, None]:
    return None if all(forfeits) else 1 if forfeits[0] else 0


class Side(NamedTuple):
    """One entrant's results in a match."""

    name: str
    opponent: str
    wins: int
    draws: int
    forfeits: int
    margin: int
    """Its game scores less its opponent's, in games that nobody forfeited."""

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


@attrs.frozen
class Match:
    """A pairing whose two games are over."""

    pairing: Pairing
    games: tuple[GameResult, ...] = attrs.field(converter=tuple[GameResult, ...])
    sides: tuple[Side, ...] = attrs.field(init=False, eq=False, repr=False)
    """For the pairing's `first`, then its `second`."""

    def __attrs_post_init__(self) -> None:
        if len(self.games) != 2:
            raise ValueError(f"a match has 2 games, not {len(self.games)}")
        object.__setattr__(self, "sides", tuple(self._sides()))

    def _sides(self) -> Iterator[Side]:
        for side in (0, 1):
            played = [(game, side ^ number) for number, game in enumerate(self.games)]
            outcomes = [game.outcome(seat) for game, seat in played]
            yield Side(
                *self.pairing.seats(side),
                wins=outcomes.count("win"),
                draws=outcomes.count("draw"),
                forfeits=sum(game.forfeits[seat] for game, seat in played),
                margin=sum(
                    game.scores[seat] - game.scores[1 - seat]
                    for game, seat in played
                    if not any(game.forfeits)
                ),
            )
