"""Counting stored bytes, giving them back, and deleting on a disk that is full."""

import asyncio
import contextlib
import random
import sqlite3
import subprocess
import sys

import psutil
import pytest

from highwater_server.store.interface import Changes
from highwater_server.store.scratch import remove_leftovers, scratch_folder
from highwater_server.store.sqlite.file import FILE_NAME, MIGRATIONS, migrate_file
from tests.store.changes import opening, record, run_sql
from tests.support.programs import lacking
from tests.support.servers import server_process
from tests.support.wire import until, wire_to

ROOMS = [f"ROOM{n}" for n in range(20)]
EMPTY_BYTES = 200_000


def large(*rooms, **fields):
    made = opening(*rooms, **fields)
    made.origins = {room: random.randbytes(100_000) for room in rooms}
    return made


async def test_a_makers_bytes_follow_its_rooms(open_store):
    async with open_store() as store:
        await store.commit(large("A", "B", maker="one"), 1)
        await store.commit(large("C", maker="another"), 1)
        entries = [("A", seq, random.randbytes(10_000)) for seq in range(1, 6)]
        await store.commit(Changes(entries), 2)
        for _ in range(3):
            snapshot = record("A", 5, snapshot=random.randbytes(30_000))
            await store.commit(Changes(records={"A": snapshot}), 3)
    async with open_store() as store:
        assert await store.stored_by("one") == pytest.approx(280_000, rel=0.02)
        assert (await store.space()).used > 380_000
        for room, left in (("A", 100_000), ("B", 0)):
            await store.claim(room)
            await store.commit(Changes(removed=[room]), 4)
            assert await store.stored_by("one") == pytest.approx(left, rel=0.02)


@pytest.mark.parametrize("made_by", ["this release", "the first release"])
async def test_the_file_and_its_backup_shrink_once_rooms_are_removed(
    open_sqlite, data, tmp_path, made_by
):
    if made_by == "the first release":
        data.mkdir()
        with contextlib.closing(sqlite3.connect(data / FILE_NAME)) as db:
            migrate_file(db, MIGRATIONS[:1])
        assert run_sql(data / FILE_NAME, "PRAGMA auto_vacuum") == [(0,)]
    async with open_sqlite() as store:
        await store.commit(kept := large(*ROOMS), 1)
        await store.commit(Changes(removed=ROOMS[:-1]), 2)
        await store.shrink()
        await store.back_up(tmp_path / "backup")
        files = [*data.glob(f"{FILE_NAME}*"), tmp_path / "backup"]
        assert max(file.stat().st_size for file in files) < EMPTY_BYTES + 100_000
        assert (await store.room(ROOMS[-1])).origin == kept.origins[ROOMS[-1]]


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    if not psutil.LINUX or subprocess.run(mount, capture_output=True, check=False).returncode:
        lacking("this needs the right to mount a disk")
    yield folder
    subprocess.run(["umount", folder], check=True)


def fill_up(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(65536))


async def rooms_until_refused(wire):
    made = []
    while True:
        taunts = [random.randbytes(100).hex() for _ in range(200)]
        reply = await wire.create("milhouse", options={"taunts": taunts}, pace={"paused": True})
        if reply.status != 201:
            assert reply.refusal == (503, "unavailable")
            return made
        made.append(reply)


async def delete_and_play_on(wire, rooms, duel):
    for room in rooms:
        reply = await wire.delete(f"/v1/rooms/{room['id']}", token=room["host_token"])
        assert reply.status == 204
    assert (await wire.move(duel)).status == 200


@pytest.mark.parametrize("killed", [False, True], ids=["running", "after a kill"])
async def test_deleting_makes_room_on_a_full_disk(small_disk, killed):
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(server_process(small_disk / "data"))
        async with wire_to(process.url) as wire:
            duel = await wire.duel()
            (small_disk / "spare").write_bytes(bytes(1_000_000))
            fill_up(small_disk)
            (small_disk / "spare").unlink()
            rooms = await rooms_until_refused(wire)
            fill_up(small_disk)
            if killed:
                stack.close()
                wire.url = stack.enter_context(server_process(small_disk / "data")).url
            await delete_and_play_on(wire, rooms, duel)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process's files")
async def test_deleting_makes_room_in_files_that_may_not_grow(data):
    with server_process(data) as process:
        async with wire_to(process.url) as wire:
            duel, server = await wire.duel(), psutil.Process(process.pid)
            server.rlimit(psutil.RLIMIT_FSIZE, (1_000_000, server.rlimit(psutil.RLIMIT_FSIZE)[1]))
            await delete_and_play_on(wire, await rooms_until_refused(wire), duel)


_COPYING = """
import pathlib, sys
from highwater_server.store.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "copy").write_text("seeds")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("with_its_remover", [False, True], ids=["killed", "power cut"])
async def test_a_working_copy_does_not_outlive_its_process(tmp_path, with_its_remover):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    copying = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _COPYING, tmp_path, **pipes
    )
    await copying.stdout.readline()
    remove_leftovers(tmp_path)
    [copy] = tmp_path.glob("*/copy")
    if with_its_remover:
        psutil.Process(copying.pid).children()[0].kill()
    copying.kill()
    await copying.wait()
    if with_its_remover:
        assert copy.exists()
        with scratch_folder(tmp_path):
            pass
    await until(lambda: not any(tmp_path.iterdir()))
