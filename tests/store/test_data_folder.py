"""A whole server on a disk that is full, damaged, in use, or read by someone else."""

import asyncio
import subprocess
import sys
import zlib

import psutil
import pytest

from highwater_server.store.sqlite.file import FILE_NAME
from tests.store.changes import run_sql
from tests.support.servers import server_process
from tests.support.wire import wire_to


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process's files")
async def test_a_disk_that_takes_no_more_gives_503_and_recovers_without_a_restart(data):
    with server_process(data, stderr=subprocess.PIPE) as process:
        async with wire_to(process.url) as wire:
            duel = await wire.duel()
            watcher, server = await wire.enter(duel.id), psutil.Process(process.pid)
            _, hard = usual = server.rlimit(psutil.RLIMIT_FSIZE)
            # Not at a page's end, so that the write that fails is left half done.
            size = (data / f"{FILE_NAME}-wal").stat().st_size + 1000
            server.rlimit(psutil.RLIMIT_FSIZE, (size, hard))

            refused = await wire.move(duel, id=1)
            assert (refused.refusal, refused.headers["Retry-After"]) == ((503, "unavailable"), "1")
            assert (await watcher.next())["type"] == "error"
            assert await watcher.next() == 1013
            assert (await wire.create()).status == (await wire.get("/readyz")).status == 503
            assert (await wire.get(duel.path))["seq"] == 1

            server.rlimit(psutil.RLIMIT_FSIZE, usual)
            assert (await wire.move(duel, id=1)).body == {"seq": 2, "duplicate": False}
            assert (await wire.get("/readyz")).status == 200
            shown = await wire.state(duel.id)
        process.kill()
        log = process.stderr.read()
    assert (log.count("cannot save"), log.count("saving works again")) == (1, 1)
    with server_process(data) as process:
        async with wire_to(process.url) as wire:
            assert await wire.state(duel.id) == shown


async def test_a_database_that_cannot_grow_keeps_just_the_rooms_that_it_gave_out(server, wire):
    db = server.hub.store._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 12}")
    replies = [await wire.create() for _ in range(20)]
    assert {reply.status for reply in replies} == {201, 503}
    await server.restart()
    lobby = await wire.get("/v1/rooms?game=pacman-duel&limit=200")
    given = {reply["id"] for reply in replies if reply.status == 201}
    assert {room["id"] for room in lobby["rooms"]} == given


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE rooms SET snapshot = x'c1' WHERE id = ?",
        "UPDATE rooms SET snapshot = x'80' WHERE id = ?",
        "UPDATE origins SET origin = x'80' WHERE room = ?",
    ],
)
async def test_a_damaged_room_alone_is_unavailable(server, wire, data, damage, caplog):
    damaged, sound = await wire.duel(), await wire.duel()
    await server.stop()
    run_sql(data / FILE_NAME, damage, damaged.id)
    await server.start()
    await server.advance(5000)
    assert (await wire.get(damaged.path)).refusal == (503, "unavailable")
    assert (await wire.move(sound))["seq"] == 2
    assert {record.room for record in caplog.records if record.name.endswith(".hub")} == {
        damaged.id
    }


async def test_a_second_server_is_refused_in_one_sentence_and_the_first_plays_on(
    server, wire, data
):
    duel = await wire.duel()
    command = [sys.executable, "-m", "highwater", "serve", "--port", "0", "--data", data]
    second = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, text=True, timeout=60
    )
    assert second.returncode == 1
    assert "another server is using" in second.stderr
    assert second.stderr.count("\n") == 1
    assert (await wire.move(duel))["seq"] == 2


async def _use_every_secret(wire):
    def once(number):
        return {"Idempotency-Key": f"{key} {number}"}

    password, wrong, key = "open sesame", "open barley", "a key of my own"
    body = {"game": "pacman-duel", "name": "left", "password": password}
    room = await wire.post("/v1/rooms", body, headers=once(1))
    path = f"/v1/rooms/{room['id']}"
    assert (await wire.post(f"{path}/seats", {"name": "x", "password": wrong})).status == 403
    seat = await wire.post(f"{path}/seats", {"name": "x", "password": password}, headers=once(2))
    offer = await wire.post(f"{path}/transfer", token=seat["token"], headers=once(3))
    moved = await wire.post(f"{path}/claim", {"code": offer["code"]}, headers=once(4))
    renewed = await wire.post(f"{path}/token", token=moved["token"], headers=once(5))
    await wire.enter(room["id"], renewed["token"])

    assert (await wire.get(f"{path}?token={room['token']}")).status == 400
    reader, writer = await asyncio.open_connection("127.0.0.1", wire.url.rpartition(":")[2])
    writer.write(f"GET / HTTP/1.1\r\nAuthorization Bearer {room['token']}\r\n\r\n".encode())
    assert b" 400 " in await reader.readline()
    writer.close()
    tokens = [room["host_token"], *(reply["token"] for reply in (room, seat, moved, renewed))]
    return [password, wrong, key, offer["code"], *tokens]


async def test_neither_the_log_nor_the_data_folder_holds_a_secret(data):
    with server_process(data, stderr=subprocess.STDOUT) as process:
        async with wire_to(process.url) as wire:
            secrets = await _use_every_secret(wire)
        process.kill()
        written = (process.banner + process.stdout.read()).encode()
    written += b"".join(file.read_bytes() for file in data.iterdir())
    written += b"".join(
        zlib.decompress(r) for (r,) in run_sql(data / FILE_NAME, "SELECT entries FROM history")
    )
    assert b"left" in written
    assert [secret for secret in secrets if secret.encode() in written] == []
    if psutil.POSIX:
        assert data.stat().st_mode & 0o077 == 0
