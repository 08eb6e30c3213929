from highwater_games.milhouse import Milhouse
from highwater_games.running import start
from tests.benchmarks.milhouse_presets import endings_of


def test_each_preset_for_watching_has_an_ending_of_its_own():
    watched = [preset for preset in Milhouse.offered_presets() if not preset.options.get("driven")]
    usual, _classic, *others = (endings_of(preset, 200)[0] for preset in watched)
    assert 0 < min(usual.values()) < max(usual.values()) < 0.4
    assert len({max(shares, key=shares.get) for shares in others}) == len(others) == 4


def test_names_that_the_gang_has_no_room_for_are_mentioned():
    (warning,) = start(Milhouse, {"bully_names": list("ABCDEF")}, 1).warnings
    assert '"E" on are not used. Set gang to 6' in warning
    assert not start(Milhouse, {"bully_names": list("ABCDEF"), "gang": 6}, 1).warnings
    assert not start(Milhouse, {"gang": 2}, 1).warnings
