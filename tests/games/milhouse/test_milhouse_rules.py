from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games import SILENT, IllegalAction, Report, Rng
from highwater_games.milhouse import Milhouse, Options
from highwater_games.milhouse.story import MAX_LINES
from highwater_games.running import freeze, start
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import apply_ops

CERTAIN = {"trade_chance": 100, "punch_chance": 100, "phantom_chance": 100, "tree_chance": 100}


def town(drawing, money=100, **options):
    """A driven day in the town that is drawn, without its wall. Every chance is a certainty."""
    inside = [f"W{row}W".replace(".", " ") for row in drawing.split()]
    rows = [list(row) for row in ["W" * len(inside[0]), *inside, "W" * len(inside[0])]]
    chosen = Options(
        **{**CERTAIN, "phantoms": 0, "power_min": 50, "driven": True, **options},
        size=len(rows),
        houses=0,
        bullies=0,
    )
    view = Milhouse.start(chosen, Rng(1)).view()
    view["town"] = rows
    view["houses"] = [{"pos": pos, "has_pants": True} for pos in find(view, "H")]
    view["phantoms"] = [{"pos": pos} for pos in find(view, "P")]
    view["tailor"] |= {"pos": find(view, "M")[0], "money": money}
    return Milhouse.from_view(chosen, view, 0, Rng(1))


def find(view, letter):
    rows = enumerate(view["town"])
    return [[r, c] for r, row in rows for c, cell in enumerate(row) if cell == letter]


def walk(game, *ways):
    report = Report()
    for way in ways:
        game.act(0, way, report)
    return [event["kind"] for event in report.events]


def test_each_house_next_to_him_trades_once_and_diagonals_do_not():
    game = town(".HH M.H ...")
    assert walk(game, "right", "down", "up") == ["trade", "trade"]
    assert (game.money, game.pants) == (120, 28)
    assert [house["has_pants"] for house in game.view()["houses"]] == [False, True, False]


def test_a_house_that_declined_is_asked_again():
    game = town(".H. M.. ...", trade_chance=0)
    assert walk(game, "right", "down", "up") == ["decline", "decline"]


def test_trading_the_last_pair_ends_the_day_before_any_other_house_or_bully():
    game = town(".H. M.B .H.", pants=1)
    assert walk(game, "right") == ["trade"]
    assert (game.result.reason, game.result.scores, game.turn) == ("out_of_pants", (110,), None)


def test_a_punch_robs_hurts_throws_and_lets_a_phantom_in_and_no_other_bully_acts():
    game = town(".B.. M.B. .... ....", money=25, phantoms=1, phantom_chance=0)
    assert walk(game, "right") == ["punch", "phantom"]
    assert (game.money, game.health, game.pants) == (13, 90, 29)
    assert game.view()["tailor"]["pos"] != [2, 2]
    assert find(game.view(), "P") == [game.view()["phantoms"][0]["pos"]]


def test_nothing_happens_where_he_lands():
    game = town("WBW M.W HWW")
    assert walk(game, "right") == ["punch"]
    assert (game.view()["tailor"]["pos"], game.money) == ([2, 1], 50)


def test_every_bully_who_does_not_punch_taunts():
    game, report = (
        town(".B. M.B ...", punch_chance=0, taunts=("Boo",), bully_names=("A",)),
        Report(),
    )
    game.act(0, "right", report)
    assert [event["text"] for event in report.events] == ['A lets him go: "Boo"'] * 2


@pytest.mark.parametrize(("health", "reason"), [(5, "beaten"), (11, "out_of_pants")])
def test_death_comes_before_dropping_the_last_pair(health, reason):
    game = town(".B. M.. ...", health=health, pants=1)
    walk(game, "right")
    assert (game.result.reason, game.health) == (reason, max(health - 10, 0))


def test_a_phantom_steps_nearer_and_kills_him_from_next_door():
    game = town("M...P WWWWW ..... ..... .....")
    assert walk(game, "right", "right") == ["murder"]
    assert find(game.view(), "P") == [[1, 4]]
    assert (game.result.reason, game.result.outcomes) == ("murdered", ("loss",))
    assert not game.view()["tailor"]["alive"]


def test_a_phantom_that_arrives_next_to_him_has_used_its_turn():
    game = town("M..P .... .... ....")
    assert (walk(game, "right"), find(game.view(), "P")) == ([], [[1, 3]])


def test_a_phantom_with_no_nearer_cell_stays():
    game = town("M.WP .... .... ....")
    walk(game, "right")
    assert find(game.view(), "P") == [[1, 4]]


def test_boxed_in_he_stays_and_the_step_goes_on():
    game = town("MH. W.. ...")
    assert walk(game, game.legal()[0]) == ["trade"]
    assert (game.step, game.view()["tailor"]["pos"]) == (1, [1, 1])


def test_a_blocked_way_is_refused_with_the_free_ones():
    game = town("MH. ... ...")
    with pytest.raises(IllegalAction, match='right is blocked: go "down"'):
        walk(game, "right")
    assert game.step == 0


def test_night_falls_after_max_steps():
    game = town("M.. ... ...", max_steps=2)
    walk(game, "right", "left")
    assert game.result.reason == "out_of_steps"


def test_a_tree_next_to_him_eats_him():
    game = town("M.T ... ...", trees=1)
    walk(game, "right")
    assert (game.result.reason, game.health) == ("eaten", 0)


def test_a_bully_puts_on_a_phantom_and_then_always_punches_twice_as_hard():
    game = town("M...P ...B. ..... ..... .....", villains=True, punch_chance=0)
    assert walk(game, "right") == ["villain"]
    assert (find(game.view(), "V"), find(game.view(), "P")) == ([[2, 4]], [])
    assert walk(game, "down", "right") == ["punch"]
    assert game.health == 80


def test_a_new_town_holds_what_was_asked_for_with_houses_in_pairs():
    view = start(Milhouse, {"trees": 3, "bully_names": ["A", "B", "C"]}, 5).view()
    letters = Counter(cell for row in view["town"] for cell in row)
    assert letters == {"W": 64, "H": 40, "B": 10, "T": 3, "M": 1, " ": 171}
    plots = [house["pos"] for house in view["houses"]]
    for (row, col), (next_row, next_col) in zip(plots[::2], plots[1::2], strict=True):
        assert abs(row - next_row) + abs(col - next_col) == 1
    assert [member["name"] for member in view["gang"]] == ["A", "B", "C", "A"]


def test_starting_money_and_power_cover_their_whole_ranges():
    views = [Milhouse.start(Options(), Rng(seed)).view() for seed in range(300)]
    assert {view["tailor"]["money"] for view in views} == set(range(20, 41))
    assert {member["power"] for view in views for member in view["gang"]} == set(range(30, 51))


def finished(options, seed, report=SILENT):
    game = start(Milhouse, options, seed)
    while game.result is None:
        game.tick(report)
    return game


@pytest.mark.parametrize("seed", range(5))
def test_listening_and_idle_extras_do_not_change_a_day(seed):
    listened = finished({"tree_chance": 100, "villain_factor": 9}, seed, Report())
    assert freeze(listened) == freeze(finished({}, seed))


def test_a_long_story_keeps_its_end_and_watchers_stay_in_step():
    options = {"size": 7, "houses": 0, "bullies": 8, "punch_chance": 0}
    report, mirror = Report(), {"game": start(Milhouse, options, 1).view()}
    game = finished(options, 1, report)
    apply_ops(mirror, unpack(pack(report.ops)))
    story = mirror["game"]["story"]
    assert mirror["game"] == game.view()
    assert len(story) <= MAX_LINES < len(report.events)
    assert [line["text"] for line in story] == [e["text"] for e in report.events[-len(story) :]]


@settings(max_examples=60)
@given(data=st.data(), size=st.integers(5, 8), seed=st.integers(0, 999))
def test_the_fullest_towns_play_to_an_end_and_lose_nobody(data, size, seed):
    phantoms = data.draw(st.integers(0, 4))
    room = (size - 2) ** 2 - phantoms - 2
    houses = data.draw(st.integers(0, room))
    options = {"size": size, "phantoms": phantoms, "houses": houses, "bullies": room - houses}
    view = finished(options | {"villains": seed % 2 == 0, "max_steps": 200}, seed).view()
    assert find(view, "M") == [view["tailor"]["pos"]]
    assert find(view, "P") == sorted(each["pos"] for each in view["phantoms"] if each["pos"])
    assert len(find(view, "B") + find(view, "V")) == room - houses
    with pytest.raises(Refusal, match="too small"):
        start(Milhouse, options | {"trees": 1}, seed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 5}, "a size of 10 or more, or at most 4 houses, bullies and trees"),
        ({"money_min": 50}, r"money_min \(50\) must not be above money_max \(40\)"),
        ({"symbol": "H"}, "other than W, H, B, P, T, V"),
        ({"symbol": " "}, "a visible character"),
        ({"symbol": "\u0301"}, "a visible character"),
        ({"name": "a\x1b[2J"}, r"name must not hold .* U\+001B"),
        ({"taunts": ["fine", "\u202eno"]}, r"taunts\[1\]"),
        ({"bully_names": []}, "bully_names must have 1 to"),
        ({"max_steps": 10**9}, "max_steps must be from 1 to 100000"),
    ],
)
def test_options_that_cannot_work_are_refused_with_the_reason(options, message):
    with pytest.raises(Refusal, match=message):
        start(Milhouse, options, 1)
