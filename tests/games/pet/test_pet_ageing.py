"""What time does to a pet."""

import contextlib
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games import SILENT, IllegalAction, Report
from highwater_games.pet.body import DAY, HOUR, MINUTE, SECOND
from highwater_games.pet.pet import Pet
from highwater_games.running import freeze, start

CARE = [{"do": do} for do in ("sleep", "wake", "fetch", "guessing", "destruct", "stop")]
times = st.one_of(*(st.integers(0, top) for top in (3 * SECOND, 6 * MINUTE, 3 * HOUR, 12 * DAY)))


@st.composite
def pets(draw):
    """A pet in any condition, part of the way through its hours and its activities."""
    pet = start(Pet, {"speed": draw(st.sampled_from([1, 1, 7, 100]))}, 1)
    pet.body.life = draw(st.integers(1, 100))
    pet.body.stamina = draw(st.integers(0, 12) | st.integers(0, 999))
    pet.body.fullness = draw(st.integers(0, 2) | st.integers(0, 100))
    for action in draw(st.lists(st.sampled_from([*CARE, {"do": "buy", "food": 1}]), max_size=4)):
        pet.age(draw(st.integers(0, MINUTE) | st.integers(0, HOUR)) // pet.options.speed, SILENT)
        with contextlib.suppress(IllegalAction):
            pet.act(0, action, SILENT)
    return pet


def after(time, *actions, speed=1, **figures):
    pet = start(Pet, {"speed": speed}, 1)
    for figure, value in figures.items():
        setattr(pet.body, figure, value)
    for do in actions:
        pet.act(0, {"do": do}, SILENT)
    pet.age(time, SILENT)
    return pet


def figures(pet):
    view = pet.view()
    return view["life"], view["stamina"], view["fullness"]


@settings(max_examples=300)
@given(pet=pets(), cuts=st.lists(times, max_size=8))
def test_any_way_of_cutting_up_an_absence_gives_the_same_pet(pet, cuts):
    watched, in_pieces, in_one_go = pet.copy(), Report(), Report()
    for cut in cuts:
        watched.age(cut, in_pieces)
    pet.age(sum(cuts), in_one_go)
    assert freeze(watched) == freeze(pet)
    assert watched.view() == pet.view()
    assert in_pieces.events == in_one_go.events


@settings(max_examples=60)
@given(pet=pets())
def test_the_view_changes_exactly_when_it_says_that_it_will(pet):
    for _ in range(12):
        view, due, report = pet.view(), pet.changes_in_ms(), Report()
        pet.age(DAY if due is None else due - 1, report)
        assert (pet.view(), report.events) == (view, [])
        pet.age(1, report)
        assert (pet.view() == view) == (due is None)


@given(
    life=st.integers(1, 100),
    stamina=st.integers(0, 200),
    fullness=st.integers(0, 100),
    hours=st.integers(0, 320),
)
def test_ageing_agrees_with_counting_the_hours_one_by_one(life, stamina, fullness, hours):
    pet = after(hours * HOUR, life=life, stamina=stamina, fullness=fullness)
    for hour in range(1, hours + 1):
        if life:
            life = min(100, life + (-1 if fullness == 0 else 1 if stamina else 0))
            stamina = max(0, stamina - 1)
            fullness = max(0, fullness - (hour % 2 == 0))
    assert figures(pet) == (life, stamina, fullness)


@pytest.mark.parametrize("speed", [1, 100])
def test_a_new_pet_left_alone_lives_ten_days(speed):
    pet = after(10 * DAY // speed - 1, speed=speed)
    assert (pet.view()["life"], pet.dormant_ms()) == (1, 0)
    pet.age(1 + 5000, SILENT)
    assert (pet.view()["activity"], pet.view()["cause"]) == ("dead", "starved")
    assert (pet.dormant_ms(), pet.changes_in_ms(), pet.result) == (5000, None, None)


def test_catching_up_takes_a_few_steps_however_long_the_absence():
    def calls(time):
        pet, seen = after(0), []
        sys.setprofile(lambda *_: seen.append(1))
        try:
            pet.age(time, SILENT)
        finally:
            sys.setprofile(None)
        return len(seen)

    assert calls(100 * 365 * DAY) == calls(365 * DAY) == calls(11 * DAY) < 15 * calls(DAY)


@pytest.mark.parametrize(
    ("hours", "mood"), [(39, "happy"), (40, "drowsy"), (80, "hungry"), (190, "sick"), (240, "dead")]
)
def test_the_mood_shows_what_is_most_pressing(hours, mood):
    assert after(hours * HOUR).view()["mood"] == mood


def test_the_owner_can_read_what_happened_meanwhile():
    view = after(4 * DAY + 2 * HOUR).view()
    assert view["meanwhile"][0]["text"] == (
        "Pip grew 4 days 2 hours older. Stamina went from 50 to 0, fullness from 70 to 21."
    )
    missed = view["diary"][-view["meanwhile"][0]["unread"] :]
    assert [(entry["age_h"], entry["kind"]) for entry in missed] == [
        (24, "young"),
        (40, "drowsy"),
        (50, "worn_out"),
        (80, "hungry"),
    ]


@pytest.mark.parametrize("speed", [1, 10])
def test_sleep_warns_at_four_minutes_and_kills_at_five(speed):
    pet = after(4 * MINUTE // speed - 1, "sleep", speed=speed)
    assert pet.view()["sleep"] == {"left_s": 60 // speed + 1, "warning": False}
    pet.age(1, report := Report())
    assert pet.view()["sleep"] == {"left_s": 60 // speed, "warning": True}
    assert (pet.view()["stamina"], report.events[0]["kind"]) == (50 + 120, "sleep_warning")
    pet.age(MINUTE // speed - 1, SILENT)
    assert pet.view()["activity"] == "asleep"
    pet.age(1, SILENT)
    assert (pet.view()["activity"], pet.view()["cause"]) == ("dead", "brain_dead")


def test_an_open_question_does_not_stop_the_sleep_clock():
    assert after(5 * MINUTE, "sleep", "destruct").view()["cause"] == "brain_dead"


def test_stamina_stops_at_999():
    assert after(4 * MINUTE, "sleep", stamina=990).view()["stamina"] == 999


def test_a_nap_does_not_wipe_out_the_hour_so_far():
    pet = after(59 * MINUTE)
    pet.act(0, {"do": "sleep"}, SILENT)
    pet.act(0, {"do": "wake"}, SILENT)
    pet.age(MINUTE, SILENT)
    assert pet.view()["stamina"] == 49


def test_no_pet_gets_younger():
    pet = after(3 * HOUR)
    pet.age(-2 * HOUR, SILENT)
    assert freeze(pet) == freeze(after(3 * HOUR))
