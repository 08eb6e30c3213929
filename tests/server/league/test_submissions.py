"""Versions, their trials and limits, and who may read them."""

import base64

import pytest

from highwater_protocol.errors import Refusal
from highwater_server.league import bots
from highwater_server.settings import Limits
from tests.support.admin import ADMIN
from tests.support.league import DUEL, RUNNERS, league_clients, working
from tests.support.servers import LocalServer, ManualClock


async def test_a_broken_version_never_replaces_a_working_one(server):
    async with league_clients(server, "ada") as (runner, ada):
        assert (await ada.overview(DUEL)).runners == 0
        first, second = await working(ada, runner), await working(ada, runner, "crashing")
        assert (first.status, second.status) == ("working", "broken")
        assert second.trial.fault == "raised KeyError: 'a private fault'"
        assert (await ada.bot(ada.id, DUEL)).active == 1
        assert "Traceback" in (await ada.notes(ada.id, second.trial.room)).log
        assert "private" not in await ada.replay(second.trial.room)
        await working(ada, runner, "greedy")
        assert (await ada.bot(ada.id, DUEL)).active == 3


async def test_only_the_author_and_the_admin_read_source_and_notes(server, wire):
    async with league_clients(server, "ada", "bob") as (runner, ada, bob):
        room = (await working(ada, runner, "noting")).trial.room
        top = f"/v1/league/bots/{ada.id}"
        for path in (top, f"{top}/file", f"{top}/notes/{room}"):
            for token in (None, bob.key, RUNNERS):
                assert (await wire.get(path, token=token)).refusal == (401, "bad_token")
            for token in (ada.key, ADMIN):
                assert (await wire.get(path, token=token)).status == 200
        assert base64.b64decode((await wire.get(f"{top}/file", token=ADMIN))["base64"]) == b"noting"
        assert (await ada.notes(ada.id, room)).thoughts[0]["note"] == "a private thought"
        assert (await bob.notes(bob.id, room)).thoughts == []
        assert "private" not in await bob.replay(room)
        assert (await wire.delete(top, token=bob.key)).status == 401


async def test_a_runner_reads_only_the_bots_of_jobs_that_are_out(server, wire):
    async with league_clients(server, "ada", "bob") as (runner, ada, bob):
        await ada.submit(DUEL, "bot.py", b"random")
        job = await runner.take()
        await bob.submit(DUEL, "bot.py", b"random")
        files = f"/v1/league/jobs/{job.id}/files"
        assert (await wire.get(f"{files}/{bob.id}", token=RUNNERS)).status == 404
        assert (await wire.get(f"{files}/{ada.id}", token=bob.key)).status == 401
        await runner.do(job)
        assert (await wire.get(f"{files}/{ada.id}", token=RUNNERS)).status == 404
        assert (await wire.get("/v1/admin/rooms", token=RUNNERS)).status == 401


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"file_name": "../bot.py"}, "plain name"),
        ({"file_name": "a\\bot.py"}, "plain name"),
        ({"base64": "not base64"}, "in Base64"),
        ({"base64": ""}, "empty"),
        ({"game": "pet"}, "cannot be played competitively"),
    ],
)
async def test_a_bad_submission_is_refused_with_the_reason(server, wire, fields, said):
    key = (await wire.post("/v1/accounts", {"name": "ada"}))["key"]
    body = {"file_name": "bot.py", "base64": "UCsr"} | fields
    assert said in (await wire.post("/v1/league/versions", body, token=key)).message


async def test_sizes_and_rates_have_limits(tmp_path):
    most = 1024 * 1024
    limits = Limits(
        submission_bytes=most, submissions_per_hour=4, stored_bytes_per_address=most + 9
    )
    async with (
        LocalServer(tmp_path, ManualClock(), limits=limits) as server,
        league_clients(server, "ada") as (_, ada),
    ):
        await ada.submit(DUEL, "bot.zip", bytes(most))
        for size, said in [
            (most + 1, "1,048,576 bytes at most"),
            (2 * most, "bytes at most"),
            (10, "this address has used"),
            (1, "too many submissions"),
        ]:
            with pytest.raises(Refusal, match=said):
                await ada.submit(DUEL, "bot.zip", bytes(size))


async def test_old_versions_go_but_never_the_active_one(server, wire, monkeypatch):
    monkeypatch.setattr(bots, "KEPT_VERSIONS", 2)
    async with league_clients(server, "ada") as (runner, ada):
        made = [await working(ada, runner, bot) for bot in ("random", *["crashing"] * 3)]
        assert [each.number for each in (await ada.bot(ada.id, DUEL)).versions] == [4, 3, 1]
        gone = await wire.get(f"/v1/league/bots/{ada.id}/file?version=2", token=ada.key)
        assert gone.status == 404
        await server.services.arena.games.tournament_rooms.expire()
        statuses = [(await wire.get(f"/v1/rooms/{each.trial.room}")).status for each in made]
        assert statuses == [200, 404, 200, 200]
