"""Keeping a pet in the terminal, at 80 by 24."""

import re

import pytest

from highwater import Refusal
from highwater.terminal.entering import find_game, sit_down, watching
from highwater.terminal.games.pet import art, drawing
from highwater.terminal.games.pet.dialogs import AdoptionDialog
from highwater.terminal.games.pet.sleep import SleepClock
from highwater.terminal.plans import Plan
from highwater_games.pet.body import DAY, MINUTE, SECOND
from highwater_games.pet.garden import THINGS, TRICKS
from tests.support.pets import a_free_step
from tests.support.terminal import known_server, start, terminal, visiting

NAME = "[/] [b]a\\"
MOODS = ["happy", "hungry", "drowsy", "asleep", "sick", "dead"]


@pytest.fixture
async def owner(server, tmp_path):
    async with known_server(server.url, tmp_path / "owner") as known:
        yield known


@pytest.fixture
async def friend(server, tmp_path):
    async with known_server(server.url, tmp_path / "friend") as known:
        yield known


@pytest.fixture
async def visit(owner):
    fields = {"options": {"name": NAME, "carers": 1}, "password": "sesame", "seed": 1}
    return await start(owner, "pet", fields=fields)


async def pet_of(owner, visit):
    return (await owner.client.room(visit.room)).state["game"]


async def press(screen, keys, *then):
    for key in keys.split():
        screen.tap(key)
    await screen.sees(*then)


async def test_adopting_shows_the_species_that_is_chosen(owner):
    async def adopt(app):
        dialog = AdoptionDialog(owner, await find_game(owner, "pet"), Plan())
        await app.visit(owner, await app.push_screen_wait(dialog))

    async with terminal(adopt) as screen:
        await screen.sees("Species", "Password", "▀")
        cat = screen.text.splitlines()[:10]
        await screen.press("R", "e", "x", "down", "right")
        await screen.until(lambda: screen.text.splitlines()[:10] != cat)
        await press(screen, "enter", "Rex  baby dog")


async def test_the_whole_menu(owner, visit):
    async with visiting(owner, visit) as screen:
        await screen.sees(f"{NAME} is happy.", "1  Buy food", "6  About")
        await press(screen, "1 2", "Needs 30 cash; you have 0")
        await press(screen, "1", f"{NAME} ate the biscuit.", "1  Cancel", "2  Go back")
        await press(screen, "enter", "Birthday cake")
        await press(screen, "1 down enter", "Fullness  90", "6  About")  # typed ahead

        await press(screen, "3", "moves left: 30")
        await press(screen, a_free_step(await pet_of(owner, visit)), "moves left: 29")
        await press(screen, "escape", "played fetch", "Play again")
        await press(screen, "1 5 0 enter", "Number must be a whole number from 1 to 100")
        await press(screen, "1 0 0 enter", "100? Go lower!", "tries left: 5")
        await press(
            screen, "escape 1 6", "Costs 5 stamina", (await owner.client.info()).creators[0]
        )

        await press(screen, "enter 4", f"Self-destruct {NAME}?")
        await screen.settle()
        await screen.press("enter")
        await screen.stops_seeing("Type yes")  # the menu shows behind the question too
        await screen.sees("Fullness  80", "6  About")
        await press(screen, "4", "Type yes")
        await screen.press(*"yes", "enter")
        await screen.sees("Fullness  70", "6  About")
        screen.tap("z")
        await screen.exits()


@pytest.mark.parametrize("way_out", ["q", "z", "ctrl+c"])
async def test_the_sleep_warning_and_waking_on_the_way_out(server, owner, visit, way_out):
    async with visiting(owner, visit) as screen:
        await screen.sees("Go to sleep")
        await press(screen, "2", "within 5 minutes, your pet dies")
        await press(screen, "1", "Wake it within 5:00")
        await server.advance(4 * MINUTE + 10 * SECOND)
        await screen.sees(f"WAKE {NAME} NOW! 0:50 left", "2  Wake up", "4  Self-destruct")
        screen.tap(way_out)
        await screen.exits()
    assert (await pet_of(owner, visit))["activity"] == "awake"


async def test_coming_back_to_a_hungry_pet_and_later_a_dead_one(server, owner, visit):
    await server.advance(4 * DAY)
    async with visiting(owner, visit) as screen:
        await screen.sees("While you were away", "got hungry", "grew 4 days older")
        await press(screen, "y", "1 d 16 h:", "was born")
        await screen.press("escape")
        await server.advance(7 * DAY)
        await screen.sees("starved to death", "4  Self-destruct")
        assert "Buy food" not in screen.text
        await press(screen, "4", "Type yes")
        await screen.press(*"yes", "enter")
        await screen.sees("is happy", "Buy food")


async def test_replacing_the_token_and_moving_to_another_device(owner, friend, visit):
    async with visiting(owner, visit) as screen:
        await screen.sees("n Token")
        await press(screen, "n", "Replace your token?")
        await screen.press(*"yes", "enter")
        await screen.until(lambda: owner.tickets()[0].token != visit.tickets[0].token)
        await screen.sees("Your token is replaced.", "online", "Buy food")
        with pytest.raises(Refusal, match="token"):
            await owner.client.me(visit.room, visit.tickets[0].token)
        assert owner.tickets()[0].host_token == owner.tickets()[0].token
        screen.app.clear_notifications()
        await press(screen, "m", "It works once", "#move=", "█")
        assert (await friend.claim(re.search(r"#move=(\S+)", screen.text)[1])).seat == 0
        await press(screen, "escape", "moved to another device")


async def test_a_carer_helps_and_is_evicted(owner, friend, visit):
    async with visiting(friend, await sit_down(friend, visit.room, "friend", "sesame")) as screen:
        await screen.sees("Buy food")
        await press(screen, "2", "Only the owner may do that")
        await press(screen, "1 1", "ate the biscuit with a carer")
    async with visiting(owner, visit) as screen:
        await screen.sees("While you were away", "ate the biscuit with a")
        await press(screen, "c", "Evict friend")
        await screen.press("down", "enter")
        await screen.sees("Type yes")
        await screen.press(*"yes", "enter")
        await screen.stops_seeing("Type yes")
        await screen.until(lambda: not any(screen.room.state["seats"][1:]))
        with pytest.raises(Refusal, match="takes no guests now"):
            await sit_down(friend, visit.room, "friend", "sesame")
        await press(screen, "c", "Invite a carer")
        await screen.press("down", "enter")
        await screen.sees("Password")
        await screen.press(*"new", "enter")
        await screen.sees("this machine only")
    assert (await sit_down(friend, visit.room, "friend", "new")).tickets[0].seat == 1


async def test_the_garden(owner, visit):
    async with visiting(owner, visit) as screen:
        await screen.sees("g  Garden")
        await press(screen, "g 2 1", "took a deep bow")
        await press(screen, "escape 1 1", "Needs 20 cash; you have 4")
        await press(screen, "escape 3", "The lawn.", "moves left")
        await press(screen, "escape", "missed 6 treats")
        await press(screen, "1 4", "People", "None yet")
        await press(screen, "1", "moves left: 26", "o═o")


async def test_a_guess_that_is_ruled_out_must_be_typed_twice(owner, visit):
    async with visiting(owner, visit) as screen:
        await screen.sees("Guessing game")
        await press(screen, "5 1 0 0 enter 1 0 0 enter", "100 is ruled out", "tries left: 5")
        await press(screen, "1 0 0 enter", "tries left: 4")


def test_the_countdown_goes_on_without_the_server():
    seconds, heard = [0], {"left_s": 70, "warning": False}
    clock = SleepClock(1, lambda: seconds[0])
    assert clock.read(heard) == heard
    seconds[0] = 10
    assert clock.read(heard) == {"left_s": 60, "warning": True}


def test_every_thing_and_trick_shows_in_the_picture():
    pictures = [art.picture("cat", "happy", 1, owned=(thing,)) for thing in ("nothing", *THINGS)]
    pictures += [art.picture("cat", "happy", 1, trick=trick) for trick in TRICKS]
    assert len(set(map(str, pictures))) == len(pictures)


async def test_a_visitor_can_only_look(owner, friend, visit):
    async with visiting(friend, watching(friend, visit.room)) as screen:
        await screen.sees("You are visiting", f"{NAME} is happy.")
        assert "n Token" not in screen.text
        await press(screen, "1", "Creators")
    assert (await owner.client.room(visit.room)).seq == 0


@pytest.mark.parametrize("colour", [True, False])
def test_every_species_and_mood_has_a_picture_of_its_own(colour):
    pets = [
        {"species": species, "mood": mood, "fetch": None, "sleep": None}
        for species in ("cat", "dog", "rabbit", "dragon")
        for mood in MOODS
    ]
    assert len({drawing.scene(pet, 0, colour=colour).markup for pet in pets}) == len(pets)


@pytest.mark.parametrize("mood", MOODS)
def test_every_mood_is_animated(mood):
    assert len({str(art.picture("cat", mood, frame)) for frame in range(8)}) > 1
