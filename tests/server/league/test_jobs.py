"""Leases, counting each result once, resting, and what is kept."""

import asyncio

import attrs
import pytest

from highwater_protocol.errors import Refusal
from highwater_protocol.league import Step
from highwater_server.league import bots, results
from highwater_server.league.runners import LEASE_MS
from highwater_server.store.interface import StoreError
from tests.support.admin import ADMIN
from tests.support.arena import with_time
from tests.support.league import DUEL, SteppedRunner, league_clients, working


async def games_of(client, game=DUEL):
    player = await client.account(game=game)
    return player.wins + player.draws + player.losses


async def test_a_result_counts_once_however_often_it_is_reported(server):
    async with league_clients(server, "ada") as (runner, ada):
        await working(ada, runner)
        job = await runner.take()
        report = await runner.play(job)
        tries = (runner.report(job, report) for _ in range(3))
        outcomes = await asyncio.gather(*tries, return_exceptions=True)
        assert sorted(str(getattr(each, "code", "")) for each in outcomes) == [
            "",
            "not_found",
            "not_found",
        ]
        await server.restart()
        with pytest.raises(Refusal, match="not out"):
            await runner.report(job, report)
        [rated] = (await ada.player(ada.id)).games
        assert await games_of(ada) == (await ada.bot(ada.id, DUEL)).versions[0].games == 1
        assert (await ada.replay(rated.room)).count("\n") == len(report.steps) + 1


async def test_a_commit_that_seems_to_fail_counts_once_too(server, monkeypatch):
    async with league_clients(server, "ada") as (runner, ada):
        await working(ada, runner)
        job, commit = await runner.take(), server.hub.store.commit

        async def stored_but_failing(changes, now):
            await commit(changes, now)
            if changes.origins:
                raise StoreError("the reply was lost")

        monkeypatch.setattr(server.hub.store, "commit", stored_but_failing)
        with pytest.raises(Refusal, match="not out"):  # the client has tried again
            await runner.do(job)
        assert await games_of(ada) == 1


async def test_a_dead_runners_trial_goes_to_another(server):
    async with league_clients(server, "ada") as (dead, ada), SteppedRunner(server.url) as other:
        await ada.submit(DUEL, "bot.py", b"random")
        lost = await dead.take()
        report = await dead.play(lost)
        await server.advance(LEASE_MS)
        again = await other.take()
        assert (again.kind, again.bots) == ("trial", lost.bots)
        with pytest.raises(Refusal, match="lease lapsed"):
            await dead.report(lost, report)
        await other.do(again)
        assert ((await ada.bot(ada.id, DUEL)).active, await games_of(ada)) == (1, 0)


async def test_the_server_checks_a_reported_game_against_its_rules(server):
    async with league_clients(server, "ada") as (runner, ada):
        await working(ada, runner)
        job = await runner.take()
        report = await runner.play(job)
        for steps, said in [
            (report.steps[:-1], "not over"),
            ([Step([0], "sideways")], "step 1 breaks"),
            ([Step([5], forfeit="timeout")], "step 1 breaks"),
        ]:
            with pytest.raises(Refusal, match=said):
                await runner.report(job, attrs.evolve(report, steps=steps))
        assert await games_of(ada) == 0


async def test_a_new_version_goes_first_and_the_old_ones_game_is_dropped(server):
    async with league_clients(server, "ada") as (runner, ada):
        await working(ada, runner)
        under_way = await runner.take()
        await ada.submit(DUEL, "bot.py", b"greedy")
        assert (await runner.do()).kind == "trial"
        await runner.do(under_way)
        assert await games_of(ada) == 0
        assert (ada.id, 2) in [(bot.player, bot.version) for bot in (await runner.do()).bots]


async def test_it_rests_once_ratings_are_settled_and_keeps_only_so_much(server, wire, monkeypatch):
    monkeypatch.setattr(bots, "_MOST_GAMES", 3)
    monkeypatch.setattr(results, "KEPT_GAMES", 2)
    async with league_clients(server, "ada") as (runner, ada):
        await working(ada, runner, "noting")
        while not all(each.settled for each in (await ada.overview(DUEL)).bots):
            await runner.do()
        assert await with_time(server, runner.take()) == [None]

        await server.services.arena.games.tournament_rooms.expire()
        members = (await ada.overview(DUEL)).bots
        kept = {g.room for each in members for g in (await ada.player(each.player.id)).games}
        listed = {room["id"] for room in (await wire.get("/v1/admin/rooms", token=ADMIN))["rooms"]}
        assert listed == kept | {(await ada.bot(ada.id, DUEL)).versions[0].trial.room}
        assert len((await ada.player(ada.id)).games) == 2 < await games_of(ada)
        assert len(await server.hub.store.documents("league-notes/", "league-notes/~", 99)) == 3

        anchors = {each.player.id: each.player.rating for each in members if not each.version}
        before = await ada.account()
        await working(ada, runner, "greedy")
        reopened = await ada.account()
        assert (reopened.rating, reopened.uncertainty) == (before.rating, 500)
        await runner.do()
        now = (await ada.overview(DUEL)).bots
        assert {each.player.id: each.player.rating for each in now if not each.version} == anchors
        assert 1000 in anchors.values()


async def test_a_table_of_more_than_two_with_secrets_and_a_bot_that_drops_out(
    outside_games, server
):
    async with league_clients(server, "ada") as (runner, ada):
        assert (await working(ada, runner, "crashing", "auction")).status == "broken"
        assert (await working(ada, runner, "noting", "auction")).status == "working"
        job = await runner.do()
        assert len({bot.player for bot in job.bots}) == len(job.bots) > 2
        assert len((await ada.bot(ada.id, "auction")).opponents) == len(job.bots) - 1
