"""The ladder and hosted tournaments, with a game that has secrets, teams and leavers."""

import asyncio

import aiohttp
import pytest

from highwater import Refusal
from highwater_games.tournaments import Lineup
from highwater_protocol.shapes import write
from highwater_server.arena.accounts import Account, Record
from highwater_server.arena.matchmaking import Seeker, group_off, seating
from highwater_server.arena.ratings import Rating, rate
from tests.support.arena import accounts, next_game, play_out, play_tournament, with_time

pytestmark = pytest.mark.usefixtures("outside_games")


async def give_up(client, room):
    await client.leave(room, (await client.me(room, client.key)).seat, client.key)


async def begin(host, players, kind="swiss", **options):
    options = {"rounds": 1} | options
    cup = await host.create_tournament("Cup", game="auction", format=kind, options=options)
    for player in players:
        await player.enter(cup.id)
    return await host.start_tournament(cup.id)


async def test_a_game_for_three_has_its_own_ladder_on_which_a_leaver_is_last(server):
    async with accounts(server.url, "a", "b", "leaver") as players:
        a, b, leaver = players
        (room,) = set(
            await with_time(server, *(next_game(each, game="auction") for each in players))
        )
        await give_up(leaver, room)
        await asyncio.gather(play_out(a, room), play_out(b, room))
        await server.restart()
        board = await a.leaderboard(game="auction")
        assert (board.total, board.seats, board.players[-1].id) == (3, 3, leaver.id)
        assert board.players[0].rating > 1500 > board.players[-1].rating
        assert {"auction", "pacman-duel"} <= set(board.games)
        assert not {"pet", "pacman-solo", "milhouse"} & set(board.games)
        profile = await a.player(leaver.id, game="auction")
        [game] = profile.games
        assert (game.rank, game.outcome, profile.ladders) == (3, "loss", ["auction"])
        assert {other.name for other in game.others} == {"a", "b"}
        assert await leaver.account(game="auction") == board.players[-1]
        assert ((await a.leaderboard()).total, (await leaver.account()).rating) == (0, 1500)
        assert (await a.player(a.id)).games == await a.seats() == []


@pytest.mark.parametrize("read", ["account", "player", "leaderboard"])
async def test_a_rating_read_after_a_games_end_is_the_new_one(server, monkeypatch, read):
    async with accounts(server.url, "a", "b") as (a, b):
        (room,) = set(await with_time(server, next_game(a), next_game(b)))
        await server.hub.settle()
        monkeypatch.setattr(server.services.arena, "work_now", lambda: None)  # however late it is
        await give_up(b, room)
        match read:
            case "account":
                seen = await a.account()
            case "player":
                seen = (await b.player(a.id)).player
            case _:
                a.key = None
                seen = (await a.leaderboard()).players[0]
        assert (seen.id, seen.wins) == (a.id, 1)
        assert seen.rating > 1500


@pytest.mark.parametrize(
    ("game", "why"),
    [("pacman-solo", "no opponents"), ("pet", "not played in turns"), ("chess", "must be one of")],
)
async def test_a_game_that_cannot_be_competed_in_is_refused(server, game, why):
    async with accounts(server.url, "a") as (a,):
        for asking in (
            next_game(a, game=game),
            a.leaderboard(game=game),
            a.create_tournament("Cup", game=game),
        ):
            with pytest.raises(Refusal, match=why):
                await asking


@pytest.mark.parametrize(
    ("kind", "options", "games"),
    [
        ("knockout", {}, 3),
        ("round-robin", {"seats": 2}, 2),
        ("swiss", {"seats": 4, "pairs": True}, 4),
    ],
)
async def test_a_tournament_rotates_its_seats_and_never_repeats_a_seed(
    server, kind, options, games
):
    async with accounts(server.url, *"abcd") as players:
        host, cup = players[0], await begin(players[0], players, kind, **options)
        await asyncio.gather(*(play_tournament(each, cup.id) for each in players))
        await server.restart()
        views = [await host.tournament(cup.id, round=n + 1) for n in range(cup.rounds)]
        assert (views[0].tournament.status, cup.match_games) == ("finished", games)
        seeds = []
        for match in (match for view in views for match in view.matches if match.rooms):
            rooms = [await host.room(room) for room in match.rooms]
            assert len({room.state["seats"][0]["name"] for room in rooms}) == len(rooms) == games
            assert sum(match.points) == games * {2: 1, 3: 3, 4: 4}[cup.seats]
            seeds += [room.seed for room in rooms]
        assert len(set(seeds)) == len(seeds) > games


@pytest.mark.parametrize("has_entered", [False, True])
async def test_only_an_organiser_who_does_not_play_sees_everything(server, has_entered):
    async with accounts(server.url, "host", "a", "b", "c", "stranger") as (host, *players, other):
        cup = await begin(host, [*players, host] if has_entered else players)
        await server.hub.settle()
        [room] = (await host.tournament(cup.id)).matches[0].rooms
        for client in (host, *players, other):
            url = f"{server.url}/v1/rooms/{room}?seat=all"
            bearer = {"Authorization": f"Bearer {client.key}"}
            async with aiohttp.request("GET", url, headers=bearer) as reply:
                seen = await reply.json()
            if client is host and not has_entered:
                assert [len(own["hand"]) for own in seen["state"]["revealed"]] == [1] * 3
            else:
                assert "only once it is over" in str(seen)
                assert "card-" not in str(seen)


def test_whoever_leaves_a_winning_team_loses_rating():
    after = rate([Rating()] * 4, [1, 2, 4, 2], teams=[0, 1, 0, 1], left=[2])
    assert after[0].mean > 1500 > after[1].mean == after[2].mean == after[3].mean


def test_a_table_is_filled_from_near_ratings_and_its_teams_are_even():
    ratings = {"a": 1500, "b": 1520, "far": 2500, "c": 1540, "d": 1560}
    [group] = group_off([Seeker(name, each, 0, None) for name, each in ratings.items()], 4)
    seated = seating(group, Lineup(4, (0, 1, 0, 1)))
    assert sorted([sorted(seated[::2]), sorted(seated[1::2])]) == [["a", "d"], ["b", "c"]]


def test_an_account_that_plays_only_the_default_game_is_stored_as_in_version_1():
    account = Account("ID", "a", bot=False).with_record("pacman-duel", Record(wins=2))
    assert set(write(account)) == {"id", "name", "bot", "key", "rating", "wins", "draws", "losses"}
    both = account.with_record("auction", Record(losses=1))
    assert both.records() == {"pacman-duel": Record(wins=2), "auction": Record(losses=1)}
