"""Simulating many days, and counting how they ended."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from highwater.tools import statistics
from highwater_games import SILENT, Rng
from highwater_games.milhouse import ENDINGS, Milhouse, Options

MEASURES = ("steps", "money", "pants", "health")

_BATCH_DAYS = 250
_BATCH_STEPS = 250_000  # the most that a batch may come to, so that progress keeps moving


class Day(NamedTuple):
    seed: int
    ending: str
    steps: int
    money: int
    pants: int
    health: int


class Batch(NamedTuple):
    """A worker's task: some of the days of one setting."""

    setting: int
    options: Options
    seeds: range


def batches(settings: Sequence[Options], seeds: range) -> Iterator[Batch]:
    """Every setting gets the same seeds, so that luck differs little between them."""
    for setting, options in enumerate(settings):
        size = min(_BATCH_DAYS, _BATCH_STEPS // options.max_steps)
        for start in range(0, len(seeds), size):
            yield Batch(setting, options, seeds[start : start + size])


def live_batch(batch: Batch) -> tuple[int, list[Day]]:
    return batch.setting, [live(batch.options, seed) for seed in batch.seeds]


def live(options: Options, seed: int) -> Day:
    game = Milhouse.start(options, Rng(seed))
    while game.result is None:
        game.tick(SILENT)
    return Day(seed, game.result.reason, game.step, game.money, game.pants, game.health)


class Histogram(NamedTuple):
    """`counts[i]` days had a value from `start + i * width`, up to the next bar's."""

    start: int
    width: int
    counts: list[int]


@attrs.define
class Tally:
    """How often each value came up under one setting. It does not grow with the days."""

    options: Options
    endings: Counter[str] = attrs.Factory(Counter)
    values: dict[str, Counter[int]] = attrs.Factory(lambda: {m: Counter() for m in MEASURES})

    @property
    def runs(self) -> int:
        return self.endings.total()

    def add(self, days: Iterable[Day]) -> None:
        for day in days:
            self.endings[day.ending] += 1
            for measure, counts in self.values.items():
                counts[getattr(day, measure)] += 1

    def reasons(self) -> list[str]:
        """The endings worth a mention, those that never came up included."""
        return [reason for reason in ENDINGS if reason != "eaten" or self.options.trees]

    def share(self, reason: str) -> statistics.Estimate:
        return statistics.share(self.endings[reason], self.runs)

    def mean(self, measure: str) -> statistics.Estimate:
        return statistics.mean(self.values[measure])

    def histogram(self, measure: str, most_bars: int) -> Histogram:
        values = self.values[measure]
        start, span = min(values), max(values) - min(values) + 1
        width = -(-span // most_bars)
        counts = [0] * -(-span // width)
        for value, count in values.items():
            counts[(value - start) // width] += count
        return Histogram(start, width, counts)
