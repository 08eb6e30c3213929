import asyncio
from functools import partial

import pytest

from highwater import ArenaClient
from highwater.cli.common.accounts import Accounts
from highwater.terminal import flows
from highwater.terminal.entering import come_back
from highwater.terminal.screens.waiting import WaitingDialog
from tests.support.arena import TINY, accounts, next_game, resign
from tests.support.terminal import known_server, terminal, visiting


@pytest.fixture
async def known(live_server, tmp_path):
    async with known_server(live_server.url, tmp_path / "config") as found:
        yield found


@pytest.fixture
async def person(known):
    """Signed in, as `highwater login` leaves them."""
    async with ArenaClient(known.client.server) as client:
        accounts = Accounts(known, client)
        await accounts.use_account("person", bot=False, code=None)
        accounts.sign_in("person")
        yield client


@pytest.fixture
async def other(live_server):
    async with accounts(live_server.url, "other") as (client,):
        yield client


async def win_both_games(screen, other, tournament=None):
    for _ in range(2):
        room = await next_game(other, tournament)
        await screen.sees(room, "Resign")
        await resign(other, room)
        await screen.sees("You win!", "Enter continues")
        await screen.press("enter")


async def test_a_person_plays_both_games_of_a_rated_duel(known, person, other):
    async with terminal(partial(flows.home, known)) as screen:
        await screen.sees("r Rated")
        await screen.press("r")
        await screen.sees("Looking for an opponent")
        await win_both_games(screen, other)
        await screen.sees("Your rooms")
        assert "Looking" not in screen.text


async def test_the_rated_game_is_the_highlighted_one(outside_games, known, person, live_server):
    names = [game.name for game in await known.client.games()]
    async with terminal(partial(flows.home, known)) as screen:
        await screen.sees("r Rated")
        await screen.press(*["down"] * names.index("auction"), "r")
        await screen.sees("Looking for 2 more players", "Auction: you play one game.")
        async with accounts(live_server.url, "a", "b") as bots:
            (room,) = set(await asyncio.gather(*(next_game(bot, game="auction") for bot in bots)))
        await screen.sees(room, "Resign")


async def test_a_person_signs_up_by_link_and_is_led_through_a_tournament(known, person, other):
    cup = await other.create_tournament("Cup", format="knockout", options=TINY)
    await other.enter(cup.id)
    async with terminal(partial(flows.home, known)) as screen:
        await screen.sees("Lobby")
        await screen.press("c")
        await screen.fill("room", cup.url)
        await screen.press("enter")
        await screen.sees("You are in")
        await other.start_tournament(cup.id)
        await win_both_games(screen, other, cup.id)
        await screen.sees("no more games")


async def test_joining_finds_the_accounts_seat_unless_its_bot_is_in_it(known, person, other):
    room, _ = await asyncio.gather(next_game(person), next_game(other))
    [ticket] = (await come_back(known, room)).tickets
    async with known.client.connect(room, ticket.token) as live:
        assert live.state["seats"][live.seat]["name"] == "person"
        assert await come_back(known, room) is None
    assert await come_back(known, (await known.client.create_room("pacman-duel")).id) is None


async def test_the_ladder_says_how_to_get_an_account(known):
    async with terminal(partial(flows.home, known)) as screen:
        await screen.sees("Lobby")
        await screen.press("r")
        await screen.sees("highwater login NAME")


async def test_waiting_says_when_one_is_out_and_when_the_tournament_is_gone(known, person, other):
    async with accounts(other.server, "c", "d") as more:
        cup = await other.create_tournament("Cup", options=TINY, format="knockout")
        await asyncio.gather(*(each.enter(cup.id) for each in (person, other, *more)))
        await other.start_tournament(cup.id)
        room = await next_game(person, cup.id)
        async with visiting(known, await come_back(known, room)) as screen:
            await screen.sees("left to move, or forfeit")
        await resign(person, room)
        await resign(person, await next_game(person, cup.id))

    async def wait(app):
        await app.push_screen_wait(WaitingDialog(known, cup.id))

    async with terminal(wait) as screen:
        await screen.sees("You went out in round 1.")
        await other.delete_tournament(cup.id)
        await screen.sees("This tournament has been deleted.")
