import asyncio
import contextlib
import random

import pytest

from highwater import Refusal
from highwater_server.arena.matchmaking import Seeker, group_off
from highwater_server.store.sqlite.store import SqliteStore
from tests.durability.faulty_store import FaultyStore
from tests.support.arena import accounts, next_game, resign, with_time
from tests.support.servers import LocalServer, ManualClock, server_process
from tests.support.wire import until

YEAR_MS = 365 * 86_400_000


async def paired(server, *players):
    (room,) = set(await with_time(server, *map(next_game, players)))
    return room


def pair_off(seekers):
    return [(low.id, high.id) for low, high in group_off(seekers, 2)]


def test_near_ratings_meet_first_and_far_ones_only_after_a_wait():
    def seekers(waited_ms, **ratings):
        return [Seeker(name, rating, waited_ms, None) for name, rating in ratings.items()]

    assert pair_off(seekers(0, a=1000, x=2000, b=1010, y=2050)) == [("a", "b"), ("x", "y")]
    assert pair_off(seekers(1000, a=1000, x=2000)) == []
    assert pair_off(seekers(9000, a=1000, x=2000)) == [("a", "x")]
    just_met = [Seeker("a", 1500, 500, "b"), Seeker("b", 1501, 500, "a")]
    assert pair_off(just_met) == []
    assert pair_off([*just_met, *seekers(0, c=1600)]) == [("b", "c")]
    assert pair_off([each._replace(waited_ms=3000) for each in just_met]) == [("a", "b")]


async def test_a_board_is_played_from_both_seats_rated_and_kept(server, wire):
    async with accounts(server.url, "strong", "weak") as (strong, weak):
        first = await paired(server, strong, weak)
        seat = (await weak.me(first, weak.key)).seat
        board = await resign(weak, first)
        second = await next_game(weak)
        assert (await weak.me(second, weak.key)).seat == 1 - seat
        assert await resign(weak, second) == board
        await server.advance(YEAR_MS)
        await server.restart()
        await server.advance(YEAR_MS)

        top, bottom = (await strong.leaderboard()).players
        assert (top.id, top.wins, bottom.losses) == (strong.id, 2, 2)
        assert top.rating > 1500 > bottom.rating
        assert top.uncertainty < 500
        games = (await strong.player(strong.id)).games
        assert [(game.room, game.opponent_name) for game in games] == [
            (second, "weak"),
            (first, "weak"),
        ]
        assert (await strong.player(strong.id, before=2)).games == games[1:]
        assert not (await strong.room(first)).custom
        with pytest.raises(Refusal, match="cannot be deleted"):
            await weak.delete_room(first, weak.key)

        for player in (strong, weak):
            friendly = (await player.rematch(second, player.key)).next
        await resign(weak, friendly)
        await server.hub.settle()
        assert await strong.account() == top


async def test_nobody_is_paired_with_themselves_or_with_someone_who_has_left(server, wire):
    async with accounts(server.url, "twice", "gone") as (twice, gone):
        ladder = server.services.arena.ladder
        leaving = asyncio.create_task(next_game(gone))
        await until(ladder.seekers)
        leaving.cancel()
        await until(lambda: not ladder.seekers())
        asks = [wire.post("/v1/ladder/next", token=twice.key) for _ in range(2)]
        assert [reply["room"] for reply in await with_time(server, *asks)] == [None, None]


async def test_a_no_show_loses_once_and_is_not_waited_for_again(server):
    async with accounts(server.url, "a", "b") as players:
        room = await paired(server, *players)
        present, absent = players if (await players[0].seats())[0].seat == 0 else players[::-1]
        await server.advance(50_000)
        async with present.connect(room, present.key) as live:
            await live.act(live.state["legal"][0])
        await server.advance(59_000)
        assert (await present.room(room)).state["status"] == "playing"
        await server.advance(1000)
        (game,) = (await absent.player(absent.id)).games
        assert (game.outcome, game.reason) == ("loss", "no_show")
        assert await present.seats() == []


async def keep_resigning(client, resigned):
    """Notes each room that it may have resigned."""
    async for room in client.arranged_games():
        resigned.add(room)
        with contextlib.suppress(Refusal):
            await resign(client, room)


async def assert_rated_once(client, players, resigned):
    finished = {room for room in resigned if (await client.room(room)).state["result"]}

    async def read_ratings():
        profiles = [await client.player(each.id) for each in players]
        return profiles, sorted(game.room for profile in profiles for game in profile.games)

    async with asyncio.timeout(30):
        while not finished <= set((await read_ratings())[1]):
            pass
    profiles, rated = await read_ratings()  # the last may have been rated between two profiles
    assert rated == sorted([*finished, *finished])
    assert sum(profile.player.wins + profile.player.losses for profile in profiles) == len(rated)
    assert len(finished) >= 6
    # A room that lost its fixture would still be somebody's seat, next to their real game.
    assert max([len(await each.seats()) for each in players]) <= 1


async def test_each_game_is_rated_once_though_commits_fail_or_only_seem_to(tmp_path):
    store, resigned = FaultyStore(SqliteStore(tmp_path), random.Random(1)), set()
    async with (
        LocalServer(tmp_path, ManualClock(), lambda: store, channel=False) as server,
        accounts(server.url, *"abcdef") as players,
    ):
        store.failure_rate = 0.08
        playing = [asyncio.create_task(keep_resigning(each, resigned)) for each in players]
        while len(resigned) < 20 or store.failures < 30:
            await server.advance(250)
            await asyncio.sleep(0.02)
        for task in playing:
            task.cancel()
        store.failure_rate = 0
        await server.advance(5000)
        await assert_rated_once(players[0], players, resigned)


async def test_each_game_is_rated_once_though_the_server_is_killed(tmp_path):
    resigned = set()
    with contextlib.ExitStack() as stack:

        def start(port):
            return stack.enter_context(server_process(tmp_path, "--no-channel", port=port))

        process = start(0)
        async with accounts(process.url, *"abcdefgh") as players:
            playing = [asyncio.create_task(keep_resigning(each, resigned)) for each in players]
            for enough in (3, 7, 12):
                await until(lambda enough=enough: len(resigned) >= enough)
                process.kill()
                process.wait()
                process = start(int(process.url.rpartition(":")[2]))
            for task in playing:
                task.cancel()
            await asyncio.wait(playing)
            await assert_rated_once(players[0], players, resigned)
