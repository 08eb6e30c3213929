"""Finding a game from the home screen, being told of it, and what follows its end."""

import time
from functools import partial

import pytest

from highwater.terminal import flows, own_games
from highwater.terminal.entering import watching
from tests.support.arena import TINY, accounts
from tests.support.terminal import start, terminal, visiting


def home(known):
    return terminal(partial(flows.home, known))


async def test_a_quick_match_of_the_chosen_size_is_one_choice_and_can_be_aborted(known):
    async with home(known) as screen:
        await screen.sees("Lobby")
        await screen.press("enter")
        await screen.sees("Quick: 9 by 9")
        await screen.press("right", "down", "enter")
        await screen.sees("Looking for an opponent", "Medium")
        found = await known.client.quick_match("pacman-duel", "right", preset="medium")
        await screen.sees("Abort")
        assert (screen.room.id, screen.room.options["rows"]) == (found.room, 15)
        await screen.press("u")
        await screen.sees("Same seed")
        await screen.press("escape")
        await screen.sees(f"aborted, {time.localtime().tm_mday} ")


async def test_a_friend_and_a_rematch_are_announced_at_home_and_it_can_be_declined(known):
    async with home(known) as screen:
        await screen.sees("Lobby")
        await screen.press("enter")
        await screen.sees("Play a friend")
        await screen.press("enter")
        await screen.sees("Waiting for a player")
        room = screen.room.id
        assert (await known.client.rooms(game="pacman-duel")).rooms == []
        await screen.press("escape")
        await screen.sees("waiting")
        friend = await known.client.join(room, "right")
        await screen.sees("ready to play", "your game with right")
        await known.client.leave(room, 1, friend.token)
        await screen.sees("won, ")
        await known.client.rematch(room, friend.token, same_seed=True)
        await screen.sees("rematch offered")
        screen.app.clear_notifications()
        await screen.press("right", "enter")
        await screen.sees("right wants the same seed again", "Decline")
        await screen.press("x")
        await screen.sees("Same seed")
        await screen.press("r")
        await screen.sees("Withdraw")
        await screen.press("x")
        await screen.until(lambda: "rematch" not in screen.room.state)


async def test_a_save_has_an_entry_of_its_own(known, tmp_path):
    visit = await start(known, "solo", fields={"options": {"ghosts": 0} | TINY})
    async with visiting(known, visit) as screen:
        await screen.sees("Your turn")
        await screen.room.act(screen.room.state["legal"][0])
    (tmp_path / "save.txt").write_text(await known.client.board(visit.room))
    async with home(known) as screen:
        await screen.sees("Load a save")
        await screen.press("o")
        await screen.fill("file", str(tmp_path / "save.txt"))
        await screen.press("enter")
        await screen.sees("Your turn", "  100")
        assert screen.room.id != visit.room


@pytest.mark.parametrize("place", ["home", "another tournament", "another room"])
async def test_a_tournament_game_opens_by_itself(known, place, monkeypatch):
    monkeypatch.setattr(own_games, "_LEAD_S", 0)
    async with accounts(known.client.server, "one", "two") as (one, two):
        known.keyring.remember(known.account_setting("account"), "one")
        known.keyring.remember(known.account_setting("key", "one"), one.key)
        cup = (await two.create_tournament("Cup", options=TINY)).id
        for player in (one, two):
            await player.enter(cup)
        other = (await known.client.create_room("pacman-duel")).id
        is_watching = place == "another room"
        async with (
            visiting(known, watching(known, other)) if is_watching else home(known) as screen
        ):
            await screen.sees("Waiting for a player" if is_watching else "None yet")
            if place == "another tournament":
                code = (await two.create_tournament("Plate", options=TINY)).id
                await screen.press("c")
                await screen.fill("room", f"{code[:3]} {code[3:]}")
                await screen.press("enter")
                await screen.sees("You are in")
            await two.start_tournament(cup)
            await screen.sees("Resign")
            assert [seat.room for seat in await one.seats()] == [screen.room.id]
            assert "Abort" not in screen.text
