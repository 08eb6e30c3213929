"""The menu: food, sleep, the two games and self-destruction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highwater_games import SILENT, IllegalAction, Report, Rng
from highwater_games.directions import STEPS
from highwater_games.pet.body import DAY, HOUR
from highwater_games.pet.diary import MAX_ENTRIES
from highwater_games.pet.fetch import Fetch
from highwater_games.pet.pet import Pet
from highwater_games.running import freeze, start
from highwater_protocol.errors import Refusal

CARER = 1


@pytest.fixture
def pet():
    return start(Pet, {"carers": 1}, 1)


def do(pet, what, seat=0, **fields):
    pet.act(seat, {"do": what, **fields}, report := Report())
    return report.events


def refusal(pet, what, seat=0, **fields):
    before = freeze(pet)
    with pytest.raises(IllegalAction) as raised:
        do(pet, what, seat, **fields)
    assert freeze(pet) == before
    return raised.value.message


def shows(pet, **expected):
    view = pet.view()
    assert {key: view[key] for key in expected} == expected


def test_a_new_pet(pet):
    shows(pet, life=100, stamina=50, fullness=70, cash=0, activity="awake", guess=None)
    assert [entry["label"] for entry in pet.view()["menu"]] == [
        *("Buy food", "Go to sleep", "Play a game", "Self-destruct", "Guessing game", "About")
    ]


@pytest.mark.parametrize(("cash", "count"), [(0, 1), (29, 1), (30, 2), (119, 3), (200, 5)])
def test_a_food_is_enabled_exactly_while_cash_covers_it(pet, cash, count):
    pet.cash = cash
    foods = pet.view()["foods"]
    assert [food["price"] for food in foods] == [0, 30, 70, 120, 200]
    assert [food["enabled"] for food in foods] == [True] * count + [False] * (5 - count)


def test_a_locked_food_says_what_it_needs(pet):
    pet.cash = 15
    assert refusal(pet, "buy", food=2) == "the apple needs 30 cash; you have 15"


def test_each_food_gives_more_than_the_last_and_is_paid_for(pet):
    results = []
    for food in range(1, 6):
        pet.cash, pet.body.life, pet.body.stamina, pet.body.fullness = 200, 10, 0, 0
        do(pet, "buy", food=food)
        results.append((pet.body.fullness, pet.body.life, pet.body.stamina, pet.cash))
    assert results == [
        *((10, 10, 0, 200), (25, 10, 0, 170), (45, 15, 10, 130), (70, 25, 30, 80), (100, 50, 80, 0))
    ]


def test_a_sleeping_pet_can_only_be_woken_or_self_destructed(pet):
    do(pet, "sleep")
    for what in ("sleep", "fetch", "guessing", "stop", "confirm"):
        assert "is asleep" in refusal(pet, what)
    assert "is asleep" in refusal(pet, "buy", food=1)
    do(pet, "destruct")
    do(pet, "stop")
    shows(pet, activity="asleep")
    do(pet, "destruct")
    do(pet, "wake", CARER)
    shows(pet, activity="awake", sleep=None)


def test_carers_may_not_put_it_to_sleep_or_destroy_it(pet):
    assert refusal(pet, "sleep", CARER) == "only the owner may put Pip to sleep"
    assert refusal(pet, "destruct", CARER) == "only the owner may destroy Pip"
    do(pet, "destruct")
    assert refusal(pet, "confirm", CARER) == "only the owner may destroy Pip"


def test_the_owner_reads_what_a_carer_did(pet):
    do(pet, "buy", CARER, food=1)
    owner, carer = pet.view()["meanwhile"]
    assert (owner["unread"], owner["text"]) == (1, "Fullness went from 70 to 80.")
    assert (carer["unread"], carer["text"]) == (0, "")
    assert pet.view()["diary"][-1]["text"] == "Pip ate the biscuit with a carer."


def test_self_destruction_needs_confirming_and_resets_everything(pet):
    fresh = pet.view()
    pet.cash, pet.high_score = 300, 20
    pet.age(3 * DAY, SILENT)
    assert "ask for that first" in refusal(pet, "confirm")
    do(pet, "destruct")
    shows(pet, activity="confirming", cash=300)
    assert [event["kind"] for event in do(pet, "confirm")] == ["self_destructed", "born"]
    assert pet.view() == fresh


def test_a_dead_pet_offers_only_self_destruction(pet):
    do(pet, "guessing")
    pet.age(11 * DAY, SILENT)
    shows(pet, activity="dead", guess=None)
    assert [e["do"] for e in pet.view()["menu"] if not e["refusal"]] == ["destruct", "about"]
    do(pet, "destruct")
    do(pet, "stop")
    shows(pet, activity="dead", cause="starved")
    do(pet, "destruct")
    do(pet, "confirm")
    assert (pet.activity, pet.dormant_ms()) == ("awake", 0)


def test_each_game_says_what_it_costs(pet):
    pet.body.fullness, pet.body.stamina = 9, 4
    assert refusal(pet, "fetch") == "fetch needs 10 fullness; Pip has 9"
    assert refusal(pet, "guessing") == "guessing needs 5 stamina; Pip has 4"


@given(seed=st.integers(0, 2**32))
def test_every_treat_in_a_yard_can_be_reached(seed):
    fetch = Fetch.start(Rng(seed))
    cells = {(r, c): cell for r, row in enumerate(fetch.yard) for c, cell in enumerate(row)}
    reached = [tuple(fetch.pos)]
    for row, col in reached:
        near = [(row + down, col + right) for down, right in STEPS.values()]
        reached += [pos for pos in near if cells.get(pos, "#") != "#" and pos not in reached]
    assert (len(cells), [cells[pos] for pos in reached].count("*")) == (81, 12)


def test_fetch_pays_for_treats_and_ends_after_thirty_moves(pet):
    do(pet, "fetch")
    pet.fetch.yard[:2], pet.fetch.pos = [".**#.....", "........."], [0, 0]
    assert refusal(pet, "step", to="up") == "the fence is in the way"
    do(pet, "step", to="right")
    do(pet, "step", to="right")
    assert refusal(pet, "step", to="right") == "a bush is in the way"
    for to in (["left", "right"] * 14)[:-1]:
        do(pet, "step", to=to)
    shows(pet, activity="fetch", fullness=60, cash=2, stamina=50)
    assert do(pet, "step", to="right")[0]["text"] == "Pip played fetch: 4 points, a new high score."
    shows(pet, activity="awake", fetch=None, stamina=54, high_score=4)
    do(pet, "fetch")
    do(pet, "stop")
    shows(pet, activity="awake", fullness=50, high_score=4)


@pytest.mark.parametrize(("misses", "prize"), [(0, 40), (2, 30), (5, 15), (6, 0)])
def test_guessing_pays_for_unused_tries(pet, misses, prize):
    do(pet, "guessing")
    pet.guessing.secret = 42
    for number in [*[41] * misses, 42][:6]:
        events = do(pet, "guess", number=number)
    shows(pet, activity="awake", guess=None, stamina=45, cash=prize)
    assert (events[0]["number"], events[0]["prize"]) == (42, prize)


def test_hints_point_towards_the_number_and_give_nothing_else_away(pet):
    do(pet, "guessing")
    twin = pet.copy()
    pet.guessing.secret, twin.guessing.secret = 42, 43
    for number, hint in [(20, "higher"), (50, "lower")]:
        assert do(pet, "guess", number=number) == do(twin, "guess", number=number)
        assert pet.view() == twin.view()
        assert pet.view()["guess"]["hint"] == hint
    models = [Pet.from_view(pet.options, pet.view(), None, Rng(seed)) for seed in range(300)]
    assert {model.guessing.secret for model in models} == set(range(21, 50))


@pytest.mark.parametrize(
    ("what", "fields", "message"),
    [
        ("buy", {"food": 6}, "food must be a whole number from 1 to 5, not 6"),
        ("buy", {}, "food must be a whole number from 1 to 5, not null"),
        ("guess", {"number": 7.0}, "number must be a whole number from 1 to 100, not 7.0"),
        ("step", {"to": "north"}, 'to must be "up", "down", "left" or "right", not "north"'),
        ("sleep", {"food": 1}, 'sleep takes no field "food"'),
    ],
)
def test_a_malformed_action_names_its_fault(pet, what, fields, message):
    assert refusal(pet, what, **fields) == message


def test_the_diary_is_bounded(pet):
    for _ in range(3 * MAX_ENTRIES):
        do(pet, "buy", CARER, food=1)
        pet.age(HOUR, SILENT)
    assert len(pet.view()["diary"]) == pet.view()["meanwhile"][0]["unread"] == MAX_ENTRIES


@pytest.mark.parametrize("name", ["", "  ", "x" * 33, "a\x1b[2J", "a\u202eb"])
def test_a_name_that_could_disturb_a_display_is_refused(name):
    with pytest.raises(Refusal, match=r"options\.name"):
        start(Pet, {"name": name}, 1)
