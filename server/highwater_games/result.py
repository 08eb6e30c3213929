"""How a game ended."""

from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias

import attrs

from highwater_protocol.values import Map

Outcome: TypeAlias = Literal["win", "loss", "draw"] | None


@attrs.frozen
class Result:
    """`reason` is a stable word for programs, and `text` a sentence for people."""

    reason: str
    text: str
    scores: tuple[int, ...] = attrs.field(converter=tuple[int, ...])
    outcomes: tuple[Outcome, ...] = attrs.field(converter=tuple[Outcome, ...])
    ranks: tuple[int, ...] | None = attrs.field(
        default=None, converter=attrs.converters.optional(tuple[int, ...])
    )
    """Each seat's place, from 1. Without them, the outcomes and then the scores give the order."""

    @classmethod
    def on_points(
        cls, reason: str, text: str, scores: Sequence[int], teams: Sequence[int] | None = None
    ) -> Self:
        """The highest score wins, and equal highest scores draw. A team's scores add up."""
        ranks = ranks_by([-total for total in _team_totals(scores, teams)])
        return cls(reason, text, scores, outcomes_by(ranks, teams))

    @classmethod
    def on_ranks(
        cls,
        reason: str,
        text: str,
        scores: Sequence[int],
        ranks: Sequence[int],
        teams: Sequence[int] | None = None,
    ) -> Self:
        """The lowest rank wins, or draws if it is shared with an opponent."""
        return cls(reason, text, scores, outcomes_by(ranks, teams), ranks_by(ranks))

    @classmethod
    def forfeit(cls, reason: str, text: str, scores: Sequence[int], loser: int) -> Self:
        seats = range(len(scores))
        return cls(reason, text, scores, ["loss" if seat == loser else "win" for seat in seats])

    @classmethod
    def undecided(cls, reason: str, text: str, scores: Sequence[int]) -> Self:
        return cls(reason, text, scores, [None] * len(scores))

    @property
    def winner(self) -> int | None:
        return self.outcomes.index("win") if self.outcomes.count("win") == 1 else None

    def view(self) -> Map:
        """The `result` of a room's state."""
        shown: Map = {
            "reason": self.reason,
            "winner": self.winner,
            "scores": list(self.scores),
            "outcomes": list(self.outcomes),
        }
        return shown if self.ranks is None else shown | {"ranks": list(self.ranks)}


def result_from(shown: Map, text: str = "") -> Result:
    """The inverse of `Result.view`."""
    return Result(shown["reason"], text, shown["scores"], shown["outcomes"], shown.get("ranks"))


def ranks_of(result: Result, teams: Sequence[int] | None = None) -> list[int]:
    """Each seat's place, also where the game gave none. Only losers are told apart by score."""
    if result.ranks is not None:
        return list(result.ranks)
    seats = zip(result.outcomes, _team_totals(result.scores, teams), strict=True)
    return ranks_by([(2, -total) if how == "loss" else (how != "win", 0) for how, total in seats])


def ranks_by(keys: Sequence[Any]) -> list[int]:
    """The lowest key is first. Equal keys share a place, and the next places are skipped."""
    return [1 + sum(other < key for other in keys) for key in keys]


def outcomes_by(ranks: Sequence[int], teams: Sequence[int] | None) -> list[Outcome]:
    best, teams = min(ranks), teams or range(len(ranks))
    leaders = {team for team, rank in zip(teams, ranks, strict=True) if rank == best}
    top: Outcome = "win" if len(leaders) == 1 else "draw"
    return [top if rank == best else "loss" for rank in ranks]


def _team_totals(scores: Sequence[int], teams: Sequence[int] | None) -> Sequence[int]:
    if teams is None:
        return scores
    return [sum(s for s, t in zip(scores, teams, strict=True) if t == team) for team in teams]
