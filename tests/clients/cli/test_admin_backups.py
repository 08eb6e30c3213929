"""Backing up real games during play, and playing on from the backup with the same tokens."""

import asyncio
import errno
import importlib.util

import pytest

from highwater_server.store.interface import StoreError
from tests.support.admin import administered, run_admin
from tests.support.servers import server_process
from tests.support.wire import wire_to

LONG_GAME = {"options": {"rows": 20, "cols": 20, "stall_limit": 1000}, "clock": None}


@pytest.fixture
def place(request, tmp_path):
    """Makes somewhere to keep rooms: a server's settings, and the flags that name it."""

    def make(kind, name):
        if kind == "sqlite":
            return {"data": tmp_path / name}, ["--data", tmp_path / name]
        database, nats = request.getfixturevalue("database"), request.getfixturevalue("nats")
        cluster = {"database": database, "nats": nats.url, "clock": None}
        return {"data": tmp_path / name, **cluster}, ["--database", database]

    return make


@pytest.mark.parametrize(
    ("source", "target"), [("sqlite", "sqlite"), ("sqlite", "postgres"), ("postgres", "sqlite")]
)
async def test_games_go_on_from_a_backup_made_during_play(tmp_path, place, source, target):
    file = tmp_path / "backup.sqlite3"
    async with administered(**place(source, "old")[0]) as (server, wire):
        duel, account = await wire.duel(**LONG_GAME), await wire.post("/v1/accounts", {"name": "a"})
        seq_before = (await wire.move(duel))["seq"]
        backing_up = asyncio.create_task(run_admin("backup", file, server=server))
        while not (await asyncio.wait([backing_up], timeout=0.005))[0]:
            assert (await wire.move(duel)).status == 200
        assert backing_up.result().exit_code == 0
        played = (await wire.get(f"{duel.path}/replay")).body
    assert file.stat().st_mode & 0o077 == 0

    settings, flags = place(target, "new")
    assert (await run_admin("restore", file, *flags)).exit_code == 0
    async with administered(**settings) as (server, wire):
        seq = (await wire.get(duel.path))["seq"]
        assert seq >= seq_before
        assert played.startswith((await wire.get(f"{duel.path}/replay")).body)
        assert [(await wire.move(duel))["seq"] for _ in range(2)] == [seq + 1, seq + 2]
        assert (await wire.get("/v1/me", token=account["key"]))["name"] == "a"


async def test_a_killed_servers_folder_is_copied_with_its_last_moves(tmp_path, place):
    with server_process(data := tmp_path / "old") as process:
        async with wire_to(process.url) as wire:
            duel = await wire.duel()
            seq = [(await wire.move(duel))["seq"] for _ in range(3)][-1]
        settings, flags = place("postgres", "new")
        assert "Stop it first" in (await run_admin("copy", "--data", data, *flags)).stderr
    before = {file: file.read_bytes() for file in data.glob("*") if "-shm" not in file.name}
    assert (await run_admin("copy", "--data", data, *flags)).exit_code == 0
    assert {file: file.read_bytes() for file in before} == before
    async with administered(**settings) as (_, wire):
        assert (await wire.move(duel))["seq"] == seq + 1


async def test_a_backup_that_fails_leaves_the_old_one_and_no_other_file(tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    (file := folder / "backup").write_text("last week's")
    async with administered(tmp_path / "data") as (server, _):
        assert "--replace" in (await run_admin("backup", file, server=server)).stderr
        live = tmp_path / "data/highwater.sqlite3"
        assert "in use" in (await run_admin("backup", live, "--replace", server=server)).stderr
        back_up, to_thread = server.hub.store.back_up, asyncio.to_thread

        async def no_space(path):
            raise StoreError("the disk is full")

        async def half(path):
            await back_up(path)
            path.write_bytes(path.read_bytes()[:8192])

        async def broken_off(path):
            async def failing_to_read(call, *arguments):
                if call.__name__ == "read":
                    raise ConnectionResetError(errno.ECONNRESET, "reset")
                return await to_thread(call, *arguments)

            await back_up(path)
            monkeypatch.setattr(asyncio, "to_thread", failing_to_read)

        for fault, said in ((no_space, "disk is full"), (half, "damaged"), (broken_off, "broke")):
            server.hub.store.back_up = fault
            ran = await run_admin("backup", file, "--replace", server=server)
            assert (ran.exit_code, said in ran.stderr) == (1, True)
            assert [path.read_text() for path in folder.iterdir()] == ["last week's"]


async def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    ran = await run_admin("restore", __file__, "--database", "postgresql://127.0.0.1:1/none")
    assert (ran.exit_code, "[cluster]" in ran.stderr) == (1, True)
