from collections import Counter

import pytest

from highwater.tools.statistics import mean, share


def test_a_share_has_wilson_s_interval():
    assert share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    assert share(20, 20).high == 1


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (8, 2.365), (30, 2.045), (1000, 1.962)])
def test_a_mean_has_student_s_interval(size, t):
    estimate = mean([9, 11] * (size // 2))  # whose standard error is 1 / sqrt(size - 1)
    assert estimate.value == 10
    assert estimate.margin * (size - 1) ** 0.5 == pytest.approx(t, abs=1e-3)


def test_counted_values_give_the_same_mean_as_listed_ones():
    assert mean(Counter({3: 2, 7: 1})) == mean([3, 7, 3])


def test_one_value_gives_no_interval():
    assert (mean([4]).value, mean([4]).interval()) == (4, None)
