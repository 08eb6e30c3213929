"""League bots in rooms: challenges, the ladder and tournaments."""

import asyncio
import io
import zipfile

import pytest

from highwater.league.seats import play_seat, resign
from highwater.runner.online import BotThread
from highwater_games.engine.choices import for_seat
from highwater_protocol.errors import Refusal
from highwater_server.league.runners import LEASE_MS
from tests.support.admin import ADMIN
from tests.support.arena import TINY, next_game, play_out, with_time
from tests.support.league import DUEL, SteppedRunner, league_clients, working
from tests.support.wire import until


async def next_seat(server, runner):
    """It leaves the league's own games unplayed."""
    while (job := (await with_time(server, runner.take()))[0]) is None or job.kind != "seat":
        pass
    return job


async def sit(runner, job):
    player = await runner.player(job, job.bots[0])
    report, lost_seat = await play_seat(runner, job, player, BotThread())
    await runner.report(job, report)
    runner.holding.remove(job.id)
    if lost_seat is not None:
        await resign(runner, job, lost_seat)


async def test_anyone_can_challenge_a_bot_and_another_runner_takes_over(server, wire):
    async with league_clients(server, "ada") as (dead, ada), SteppedRunner(server.url) as other:
        await working(ada, dead, "noting")
        path = f"/v1/league/bots/{ada.id}/challenges"
        made = await wire.post(path, {"name": "guest"})
        room = f"/v1/rooms/{made['room']}"
        assert (await dead.take()).room == made["room"]
        assert await ada.seats() == []

        await server.advance(LEASE_MS)
        assert "no runner" in (await wire.post(path, {"name": "guest"})).message
        playing = asyncio.create_task(sit(other, await other.take()))
        legal = (await wire.get(room))["state"]["legal"]
        await wire.post(f"{room}/actions", {"action": legal[0]}, token=made["token"])
        await wire.get(f"{room}?after=1")
        await wire.delete(f"{room}/seats/0", token=made["token"])
        await playing
        assert (await ada.bot(ada.id, DUEL)).live_games == [made["room"]]
        assert (await ada.notes(ada.id, made["room"])).thoughts[0]["seq"] == 1
        assert (await ada.account()).wins == 0
        assert for_seat(*await server.hub.peek(made["room"]), 0) == []  # no rematch to wait for


async def test_a_lone_player_meets_a_house_bot_whose_fault_is_a_rated_loss(server):
    async with league_clients(server, "ada") as (runner, ada):
        room, job = await with_time(server, next_game(ada), next_seat(server, runner))
        assert (job.room, job.bots[0].version) == (room, None)
        await asyncio.gather(sit(runner, job), play_out(ada, room))
        [rated] = (await ada.player(ada.id)).games
        assert (rated.opponent_name[:6], rated.outcome) == ("House ", "win")
        assert (await ada.player(rated.opponent)).player.losses == 1


async def test_a_ladder_game_whose_runner_died_is_not_rated(server):
    async with league_clients(server, "ada") as (runner, ada):
        room, _ = await with_time(server, next_game(ada), next_seat(server, runner))
        await with_time(server, play_out(ada, room))
        await until(lambda: not server.services.arena.games.stored)
        assert (await ada.room(room)).state["result"]["reason"] == "no_show"
        assert (await ada.leaderboard()).players == []


async def test_a_tournament_plays_the_versions_frozen_at_its_deadline(server, wire):
    entries = server.services.league.entries
    entries.wall_time = lambda: 100
    async with league_clients(server, "ada", "../bob", "cy") as (runner, ada, bob, teacher):
        cup = (await teacher.create_tournament("cup", options=TINY, show_up_s=30)).id
        top = f"/v1/tournaments/{cup}"
        assert (await wire.post(f"{top}/deadline", {"at": 200}, token=ada.key)).status == 401
        await wire.post(f"{top}/deadline", {"at": 200}, token=teacher.key)
        for author in (ada, bob):
            await working(author, runner)
            await author.enter_bot(cup)
        assert (await wire.get(f"{top}/bots.zip", token=teacher.key)).status == 409
        await ada.submit(DUEL, "in time.py", b"greedy")
        entries.wall_time = lambda: 201
        await working(ada, runner, "expert")
        await working(teacher, runner)
        with pytest.raises(Refusal, match="frozen"):
            await teacher.enter_bot(cup)
        assert [each["version"] for each in (await wire.get(f"{top}/bots"))["entries"]] == [2, 1]

        assert (await wire.get(f"{top}/bots.zip", token=ada.key)).status == 401
        for token in (teacher.key, ADMIN):
            data = await teacher._http.request("GET", f"{top}/bots.zip", token=token)
            archive = zipfile.ZipFile(io.BytesIO(data))
            assert {name: archive.read(name) for name in archive.namelist()} == {
                f"ada ({ada.id}) v2/in time.py": b"greedy",
                f"bob ({bob.id}) v1/bot.py": b"random",
            }

        # The first game's runner dies, and the game is played again when there is another.
        await teacher.start_tournament(cup)
        void = (await next_seat(server, runner)).room
        await server.advance(31_000)
        runner.holding.clear()
        while (view := await teacher.tournament(cup)).tournament.status != "finished":
            jobs = [await next_seat(server, runner) for _ in range(2)]
            assert {job.bots[0].version for job in jobs} == {1, 2}
            await asyncio.gather(*(sit(runner, job) for job in jobs))
            await server.advance(500)
        assert void not in view.matches[0].rooms
        assert [(e.wins + e.draws + e.losses, e.forfeits) for e in view.standings] == [(2, 0)] * 2
