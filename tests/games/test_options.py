from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import pytest

from highwater_games import registry, running
from highwater_protocol.errors import Refusal


@attrs.frozen
class Options:
    size: tuple[int, int] = (3, 4)
    prices: dict[str, int] = attrs.Factory(dict)
    folder: Path = Path()


class Market:
    options_type = Options


def test_an_unsupported_type_is_reported_once_when_its_game_is_loaded(monkeypatch, caplog):
    point = EntryPoint("market", f"{__name__}:Market", "")
    monkeypatch.setitem(registry._entry_points(), "market", point)
    registry.find_game.cache_clear()
    for name in [*registry.game_names(), "market"]:
        registry.find_game(name)
    registry.find_game.cache_clear()
    assert caplog.messages == [
        "in the game market, options.folder has an unsupported type, Path, "
        "so its values are not checked"
    ]


def test_options_that_the_first_release_let_through_open_but_are_no_longer_taken():
    stored = {"size": [1, 2, 3], "prices": {"tea": 0.5}}
    assert running.stored_options(Market, stored) == Options((1, 2, 3), {"tea": 0.5})
    with pytest.raises(Refusal, match=r"options\.size must be a list of 2"):
        running.read_options(Market, stored)
