"""With `--survive-power-loss`, the disk holds up what a commit could show, and nothing else."""

import asyncio
import errno
import os
import threading
from pathlib import Path

import pytest

from highwater_server.store.interface import Changes
from highwater_server.store.sqlite.file import FILE_NAME
from highwater_server.store.sqlite.store import SqliteStore
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import PATIENCE_S, until


class Disk:
    def __init__(self):
        self.gate, self.is_syncing, self.broken = threading.Event(), False, False
        self.gate.set()

    def fsync(self, file):
        assert Path(file.name).name == f"{FILE_NAME}-wal"
        self.is_syncing = True
        assert self.gate.wait(PATIENCE_S)
        self.is_syncing = False
        if self.broken:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    async def hold(self, request):
        self.gate.clear()
        task = asyncio.create_task(request)
        await until(lambda: self.is_syncing)
        return task


@pytest.fixture
def disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", (disk := Disk()).fsync)
    return disk


@pytest.fixture
async def server(tmp_path, disk):
    async with LocalServer(tmp_path / "data", ManualClock(), survive_power_loss=True) as running:
        yield running
        disk.gate.set()


async def test_a_move_waits_for_the_disk_and_other_rooms_do_not(server, wire, disk):
    moving, quiet, stored = [await wire.duel() for _ in range(3)]
    server.hub.rooms[stored.id].park()
    await server.hub.settle()
    watcher = await wire.enter(moving.id)
    await watcher.backlog()
    held = [await disk.hold(wire.move(moving)), asyncio.create_task(watcher.next())]
    held += [asyncio.create_task(wire.get(moving.path + end)) for end in ("", "/log")]

    for path in (quiet.path, f"{quiet.path}/replay", stored.path, "/v1/rooms", "/v1/ladder"):
        assert (await wire.get(path)).status == 200
    assert (await wire.enter(quiet.id, quiet.tokens[0])).snapshot["seq"] == 1
    assert not any(task.done() for task in held)

    disk.gate.set()
    move, diff, room, _ = await asyncio.gather(*held)
    assert move["seq"] == diff["seq"] == room["seq"] == 2


@pytest.mark.parametrize("broken", [False, True])
async def test_the_lobby_lists_no_room_that_is_not_on_the_disk(wire, disk, broken):
    making = await disk.hold(wire.create(name="left"))
    lobby = asyncio.create_task(wire.get("/v1/rooms"))
    for _ in range(3):
        assert (await wire.get("/healthz")).status == 200
    assert not lobby.done()
    disk.broken = broken
    disk.gate.set()
    assert [(await each).status for each in (making, lobby)] == (
        [503] * 2 if broken else [201, 200]
    )


async def test_after_a_failed_sync_the_log_is_written_again_and_play_goes_on(server, wire, disk):
    duel = await wire.duel()
    file = server.settings.data / FILE_NAME
    assert duel.id.encode() not in file.read_bytes()
    disk.broken = True
    assert (await wire.move(duel)).refusal == (503, "unavailable")
    assert (await wire.get(duel.path)).status == 503
    disk.broken = False
    await server.advance(300)
    assert duel.id.encode() in file.read_bytes()
    assert (await wire.move(duel))["seq"] == 3


async def test_without_the_option_commits_go_on_while_the_log_is_synced_ahead(tmp_path, disk):
    store = SqliteStore(tmp_path)
    disk.gate.clear()
    for now in range(500):
        await store.commit(Changes(), now)
    await until(lambda: disk.is_syncing)
    disk.broken = True
    disk.gate.set()
    await store.commit(Changes(), 500)
    await store.close()
    assert not disk.is_syncing
    reopened = SqliteStore(tmp_path)
    await reopened.close()
    assert reopened.opened_at == 500
