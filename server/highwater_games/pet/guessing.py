"""A round of higher or lower."""

from typing import Self

import attrs

from highwater_games.rng import Rng
from highwater_protocol.values import Map

STAMINA_COST = 5
LOWEST, HIGHEST, TRIES = 1, 100, 6
PRIZE, UNUSED_TRY_PRIZE = 15, 5


@attrs.define
class Guessing:
    secret: int = attrs.field(repr=False)
    tried: list[int] = attrs.Factory(list)

    @classmethod
    def start(cls, rng: Rng) -> Self:
        return cls(rng.between(LOWEST, HIGHEST))

    @property
    def tries_left(self) -> int:
        return TRIES - len(self.tried)

    @property
    def prize(self) -> int:
        won = self.secret in self.tried
        return PRIZE + UNUSED_TRY_PRIZE * self.tries_left if won else 0

    @property
    def hint(self) -> str | None:
        if not self.tried:
            return None
        return "higher" if self.secret > self.tried[-1] else "lower"

    def view(self) -> Map:
        """`low` and `high` follow from the hints so far, so they give no secret away."""
        return {
            "tries_left": self.tries_left,
            "hint": self.hint,
            "tried": list(self.tried),
            "low": max([LOWEST, *(number + 1 for number in self.tried if number < self.secret)]),
            "high": min([HIGHEST, *(number - 1 for number in self.tried if number > self.secret)]),
        }

    @classmethod
    def from_view(cls, view: Map, rng: Rng) -> Self:
        return cls(rng.between(view["low"], view["high"]), list(view["tried"]))
