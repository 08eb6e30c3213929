"""Games with a state for each seat, through the generic view."""

import asyncio
import functools

import pytest

from highwater.terminal import flows
from highwater.terminal.entering import Visit, watching
from highwater_protocol.replay import read_replay
from tests.support.terminal import opponent, run_command, start, terminal, visiting

pytestmark = pytest.mark.usefixtures("outside_games")


def auction(known, seats, fields=None, rounds=2, **company):
    fields = {"options": {"seats": seats, "rounds": rounds}, **(fields or {})}
    return start(known, "auction", name="ann", fields=fields, **company)


async def hands_of(known, visit: Visit):
    views = [await known.client.room(visit.room, token=each.token) for each in visit.tickets]
    return [view.state["private"]["hand"] for view in views]


async def test_a_player_sees_one_hand_leaves_and_then_replays_from_any_seat(known):
    visit = await auction(known, 3)
    async with (
        opponent(known, visit.room, "bo") as bo,
        opponent(known, visit.room, "cy") as cy,
        visiting(known, visit) as screen,
    ):
        [own], secret = await hands_of(known, visit), cy.state["private"]["hand"][1]
        await screen.sees("Only you see:", own[1], "Your turn")
        await screen.press("enter")
        await screen.sees("bo and cy to move")
        saved = await screen.room.download("replay")
        assert (own[1] in saved, secret in saved, secret in screen.text) == (True, False, False)

        await screen.press("x")
        await screen.sees("Type yes")
        await screen.press(*"yes", "enter")
        await screen.sees("You have left. Play goes on")
        await screen.until(lambda: "Resign" not in screen.text)
        for live in (bo, cy, bo, cy):
            await live.wait_for(lambda state: state["legal"])
            await live.act(live.state["legal"][0])
        await screen.sees("No card is left.")
        whole = read_replay((await screen.room.download("replay")).encode())
        await screen.press("y")
        await screen.sees("Replay of auction")

    async with terminal(functools.partial(flows.replay, whole), size=(100, 40)) as screen:
        await screen.press("space", "home", "right", "right", "right")
        await screen.sees("Only ann sees", "Only cy sees", secret)
        await screen.press("o", "end", "enter")
        await screen.stops_seeing("Only ann sees")
        await screen.sees(secret)
        assert own[0] not in screen.text


async def test_two_at_one_keyboard_never_see_each_others_hand(known):
    visit = await auction(known, 2, one_keyboard=True)
    first, second = await hands_of(known, visit)
    async with visiting(known, visit) as screen:
        await screen.sees("Pass the keyboard to ann")
        assert "card-" not in screen.text
        await screen.press("n")
        await screen.sees(*first)
        await screen.press("enter")
        await screen.sees("Pass the keyboard to Player 2")
        await screen.stops_seeing("card-")
        await screen.press("n")
        await screen.sees(*second)
        assert first[0] not in screen.text
        await screen.press("enter")
        await screen.sees("round: 1")


async def test_open_viewing_is_told_and_lets_a_watcher_choose(known):
    visit = await auction(known, 8, {"open_viewing": True})
    async with visiting(known, visit) as screen:
        await screen.sees("Waiting for 7 players", "Open viewing")
        await screen.press("b", "enter")
        await screen.sees("Waiting for 6 players")
        await screen.press("b", "down", "enter")
        await screen.sees("Your turn", "8 random")
    [own] = await hands_of(known, visit)
    async with visiting(known, watching(known, visit.room)) as screen:
        await screen.sees("ann to move")
        assert own[0] not in screen.text
        await screen.press("o", "down", "down", "enter")
        await screen.sees("Only ann sees", own[0])


async def test_one_of_many_actions_is_found_by_typing(known):
    visit = await auction(known, 2, rounds=20, bot="random")
    [own] = await hands_of(known, visit)
    async with visiting(known, visit) as screen:
        await screen.sees("finds one of 20 actions")
        await screen.press("/", *own[17][5:11], "enter")
        await screen.sees("finds one of 19 actions")
    assert own[17] not in (await hands_of(known, visit))[0]


async def test_plain_mode_shows_secrets_only_to_those_who_may_see_them(known, tmp_path):
    async def run(*arguments):
        command = (*arguments, "--server", known.client.server)
        return await asyncio.to_thread(run_command, tmp_path / "other", *command)

    visit = await auction(known, 3, bot="random")
    [own] = await hands_of(known, visit)
    refused = await run("watch", visit.room, "--see", "all")
    assert (refused.returncode, "only once it is over" in refused.stderr) == (1, True)
    await known.client.leave(visit.room, 0, visit.tickets[0].token)
    async with known.client.connect(visit.room) as live:
        await live.wait_for(lambda state: state["result"])
    seen = (await run("replay", "--room", visit.room, "--see", "1")).stdout
    assert f"Only ann sees:\n  hand: {', '.join(own)}" in seen
    assert "Only random" not in seen
