"""Estimates with their 95% confidence intervals."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_Z = 1.959964  # the normal distribution's 97.5th percentile
_T_FOR_FEW = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706)  # Student's, where the series is poor


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def interval(self) -> list[float] | None:
        """The two ends as JSON holds them: None if the sample was too small to tell."""
        return [self.low, self.high] if math.isfinite(self.margin) else None


def share(successes: float, trials: int) -> Estimate:
    """A proportion from 0 to 1, with Wilson's interval, which stays accurate near either end."""
    value, spread = successes / trials, _Z**2 / trials
    centre = (value + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    low = 0.0 if successes == 0 else centre - margin
    high = 1.0 if successes == trials else centre + margin
    return Estimate(value, low, high)


def mean(sample: Iterable[int] | Mapping[int, int]) -> Estimate:
    """The mean of whole numbers, or of a Counter of them, with Student's interval.

    The sums are exact, so the order of the sample cannot change the answer.
    """
    counts = Counter(sample)
    size = counts.total()
    total = sum(value * count for value, count in counts.items())
    squares = sum(value * value * count for value, count in counts.items())
    margin = math.inf
    if size > 1:
        margin = _t(size - 1) * math.sqrt((size * squares - total**2) / (size**2 * (size - 1)))
    return Estimate(total / size, total / size - margin, total / size + margin)


def _t(freedom: int) -> float:
    """Student's 97.5th percentile, by the Cornish-Fisher series: right to within 0.001."""
    if freedom <= len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom - 1]
    return (
        _Z
        + (_Z**3 + _Z) / (4 * freedom)
        + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
        + (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / (384 * freedom**3)
        + (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / (92160 * freedom**4)
    )
