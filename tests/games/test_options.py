import attrs
import pytest

from highwater_games import running
from highwater_protocol.errors import Refusal


@attrs.frozen
class Options:
    size: tuple[int, int] = (3, 4)
    prices: dict[str, int] = attrs.Factory(dict)


class Market:
    options_type = Options


def test_options_that_the_first_release_let_through_open_but_are_no_longer_taken():
    stored = {"size": [1, 2, 3], "prices": {"tea": 0.5}}
    assert running.stored_options(Market, stored) == Options((1, 2, 3), {"tea": 0.5})
    with pytest.raises(Refusal, match=r"options\.size must be a list of 2"):
        running.read_options(Market, stored)
