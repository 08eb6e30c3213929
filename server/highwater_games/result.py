"""How a game ended."""

from collections.abc import Sequence
from typing import Literal, Self, TypeAlias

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

    @classmethod
    def on_points(cls, reason: str, text: str, scores: Sequence[int]) -> Self:
        """The highest score wins, and equal highest scores draw."""
        best = max(scores)
        top: Outcome = "win" if scores.count(best) == 1 else "draw"
        return cls(reason, text, scores, [top if score == best else "loss" for score in scores])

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
        return {
            "reason": self.reason,
            "winner": self.winner,
            "scores": list(self.scores),
            "outcomes": list(self.outcomes),
        }
