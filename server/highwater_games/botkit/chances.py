"""Going through all that chance could do in one step, by playing it once for each set of draws."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from highwater_games.rng import Rng

MAX_WAYS = 100_000

T = TypeVar("T")


class Draws(Rng):
    """It gives the answers that it was set, and then the first answer to each further draw."""

    __slots__ = ("_picks", "_sizes", "probability")

    def __init__(self, picks: list[int]) -> None:
        self._key, self._blocks, self._words = b"", 0, []
        self._picks = picks
        self._sizes: list[int] = []
        self.probability = 1.0

    def below(self, limit: int) -> int:
        self.probability /= limit
        return self._pick(limit)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def chance(self, percent: int) -> bool:
        if not 0 < percent < 100:
            return percent > 0
        happens = self._pick(2) == 0
        self.probability *= (percent if happens else 100 - percent) / 100
        return happens

    def following(self) -> "Draws | None":
        """Once the step has been played, the next set of answers, if there is one."""
        for draw in reversed(range(len(self._sizes))):
            if self._picks[draw] + 1 < self._sizes[draw]:
                return Draws([*self._picks[:draw], self._picks[draw] + 1])
        return None

    def _pick(self, size: int) -> int:
        if len(self._picks) == len(self._sizes):
            self._picks.append(0)
        self._sizes.append(size)
        return self._picks[len(self._sizes) - 1]


def every_draw() -> Iterator[Draws]:
    """Play the step with each before taking the next."""
    draws = Draws([])
    for _ in range(MAX_WAYS):
        yield draws
        if (following := draws.following()) is None:
            return
        draws = following
    raise ValueError(f"chance has over {MAX_WAYS:,} answers here: sample them with copy(seed=…)")
