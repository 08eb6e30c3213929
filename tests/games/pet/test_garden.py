"""The garden: things, tricks and yards."""

import heapq

import pytest

from highwater_games import SILENT, IllegalAction, Rng
from highwater_games.directions import STEPS
from highwater_games.pet import yards
from highwater_games.pet.body import DAY
from highwater_games.pet.fetch import Fetch
from highwater_games.pet.pet import Pet
from highwater_games.running import start
from tests.benchmarks.pet_month import Keeper, month


def act(pet, do, **argument):
    pet.act(0, {"do": do, **argument}, SILENT)


@pytest.fixture
def pet():
    pet = start(Pet, {}, 1)
    act(pet, "garden")
    return pet


def test_a_pet_has_no_garden_before_it_is_opened_or_after_self_destruction(pet):
    act(pet, "destruct")
    act(pet, "confirm")
    for closed in (pet, start(Pet, {}, 1)):
        assert "garden" not in closed.view() | closed.dump()
        with pytest.raises(IllegalAction, match="not open yet"):
            act(closed, "yard")


def test_only_paid_food_that_would_do_nothing_has_a_warning(pet):
    pet.cash, pet.body.fullness = 200, 100
    assert [food["name"] for food in pet.view()["foods"] if "warning" in food] == ["Apple"]


def test_a_thing_needs_its_day_and_its_price_and_is_sold_once(pet):
    with pytest.raises(IllegalAction, match="the ball needs 20 cash; you have 0"):
        act(pet, "shop", thing="ball")
    pet.cash = 100
    act(pet, "shop", thing="ball")
    for thing, why in (("ball", "is yours already"), ("flowers", "arrives in 24 h")):
        with pytest.raises(IllegalAction, match=why):
            act(pet, "shop", thing=thing)
    pet.age(DAY, SILENT)
    act(pet, "shop", thing="flowers")
    assert (pet.cash, pet.copy().garden.things) == (20, ["ball", "flowers"])


def test_stamina_unlocks_one_lesson_a_day_and_a_trick_earns_one_tip_a_day(pet):
    with pytest.raises(IllegalAction, match="needs 150 stamina; it has 50"):
        act(pet, "trick", trick="spin")
    pet.body.stamina = 999
    for _ in range(3):
        act(pet, "trick", trick="bow")
    with pytest.raises(IllegalAction, match="one lesson a day"):
        act(pet, "trick", trick="spin")
    assert Pet.from_view(pet.options, pet.view(), None, Rng(0)).view() == pet.view()
    pet.age(DAY, SILENT)
    act(pet, "trick", trick="spin")
    act(pet, "trick", trick="bow")
    assert pet.cash == 4 + 6 + 4


def can_be_cleared(fetch):
    """Searches the real rules, trying first where the most is collected in the fewest moves."""
    edge, seen = [(0, 0, fetch)], {}
    while edge:
        *_, at = heapq.heappop(edge)
        if not at.treats_left:
            return True
        for way in () if at.over else STEPS:
            after = Fetch.from_view(at.view())
            try:
                after.step(way)
            except IllegalAction:
                continue
            if seen.get(key := (*after.yard, *after.pos), -1) < after.moves_left:
                seen[key] = after.moves_left
                heapq.heappush(edge, (-after.moves_left - 3 * after.points, id(after), after))
    return False


@pytest.mark.parametrize("number", [1, 3, 4])
def test_a_yard_can_be_cleared_with_none_of_its_spare_moves(number):
    fetch = yards.course_round(number, Rng(number))
    fetch.moves_left -= yards.COURSE[number - 1].spare_moves
    assert can_be_cleared(fetch)


def test_the_yard_of_the_day_is_the_same_for_all_and_pays_only_for_a_better_round():
    keepers = Keeper(1), Keeper(2)
    for keeper in keepers:
        keeper.pet.begin_daily(0, "2030-01-01", Rng("secret"), SILENT)
    assert keepers[0].pet.copy().fetch == keepers[1].pet.fetch
    keeper = keepers[0]
    keeper.play_out()
    first, best = keeper.pet.cash, keeper.pet.daily_score().score
    keeper.pet.begin_daily(0, "2030-01-01", Rng("secret"), SILENT)
    keeper.play_out()
    assert keeper.pet.cash - first == first - best > 0
    assert keeper.pet.high_score == 0


def test_five_minutes_a_day_bring_something_new_on_most_days():
    news, pet = month(1, days=14)
    assert sum(map(bool, news)) >= 12
    assert pet.body.life == 100


def test_a_pet_with_nothing_left_is_not_at_a_dead_end():
    keeper = Keeper(1)
    keeper.wait(9 * DAY)
    assert (keeper.pet.cash, keeper.pet.body.fullness, keeper.pet.body.stamina) == (0, 0, 0)
    assert all(keeper.visit(day) for day in range(3))
