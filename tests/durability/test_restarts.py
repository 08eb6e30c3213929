"""Stopping a server, kindly or not, and coming back to it."""

import asyncio
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.servers import server_process
from tests.support.wire import until, wire_to

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")


async def test_one_id_by_rest_and_socket_together_and_after_a_restart_has_one_effect(server, wire):
    duel = await wire.duel()
    token, path = duel.tokens[0], f"{duel.path}/actions"
    socket = await wire.enter(duel.id, token)
    act = {"id": 1, "action": socket.snapshot["state"]["legal"][0]}
    reply, _ = await asyncio.gather(
        wire.post(path, act, token=token), socket.send(type="act", **act)
    )
    answers = [m["type"] for m in await socket.backlog() if m["type"] != "presence"]
    assert answers == (["diff"] if reply["duplicate"] else ["diff", "ack"])

    server.hub.store.broken = True  # as in a crash, stopping saves nothing more
    await server.restart()
    assert (await wire.post(path, act, token=token)).body == {"seq": 2, "duplicate": True}
    socket = await wire.enter(duel.id, token)
    assert await socket.ask(type="act", **act) == {"type": "ack", "id": 1, "duplicate": True}
    assert (await wire.get(f"{duel.path}/replay")).body.count(b'"by":') == 1


async def test_a_shown_move_survives_a_kill_and_the_downtime_costs_no_time(tmp_path):
    clock_s = 4
    with server_process(tmp_path) as process:
        async with wire_to(process.url) as wire:
            duel = await wire.duel(clock={"move_s": 0, "bank_s": clock_s})
            await wire.move(duel, id=1)
            player = await wire.enter(duel.id, duel.tokens[1])
            shown = await player.ask(type="act", id=1, action=player.snapshot["state"]["legal"][0])
            process.kill()
    assert shown["clock"]["running"]
    await asyncio.sleep(clock_s + 0.1)  # real time, since that is what must not count
    with server_process(tmp_path) as process:
        async with wire_to(process.url) as wire:
            room = await wire.get(duel.path)
            me = await wire.get(f"{duel.path}/me", token=duel.tokens[1])
    assert (room["seq"], room["state"]["status"]) == (shown["seq"], "playing")
    assert room["clock"]["bank_ms"] == [clock_s * 1000] * 2
    assert me.body == {"seat": 1, "last_id": 1}


async def _stalled_upload(url):
    _, writer = await asyncio.open_connection("127.0.0.1", int(url.rpartition(":")[2]))
    head = "POST /v1/rooms HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    writer.write(f"{head}Content-Length: 100\r\n\r\n{{".encode())
    return writer


async def _last_seq_and_close_code(socket):
    seq = socket.snapshot["seq"]
    while isinstance(message := await socket.next(), dict):
        seq = message.get("seq", seq)
    return seq, message


@posix_only
async def test_sigterm_saves_all_tells_readers_and_waits_for_nobody(tmp_path):
    with server_process(tmp_path, "--log-level", "warning", stderr=subprocess.PIPE) as process:
        async with wire_to(process.url) as wire:
            duel = await wire.duel()
            options = {"max_steps": 100_000, "bullies": 0, "pants": 1000}
            day = await wire.create("milhouse", options=options, pace={"steps_per_s": 200})
            _stalled, _without_hello = await wire.enter(day["id"]), await wire.open(duel.id)
            upload = await _stalled_upload(process.url)
            poll = asyncio.create_task(wire.get(f"{duel.path}?after=99"))
            rooms = [duel.id, duel.id, day["id"]]
            readers = [await wire.enter(duel.id, token) for token in duel.tokens]
            readers.append(await wire.enter(day["id"]))
            await readers[0].send(type="act", id=1, action=readers[0].snapshot["state"]["legal"][0])

            process.send_signal(signal.SIGTERM)
            waited_s = asyncio.create_task(asyncio.to_thread(_seconds_asleep, process))
            endings = await asyncio.gather(*map(_last_seq_and_close_code, readers))
            assert [code for _, code in endings] == [1012] * 3
            assert (await poll).status == 503
            assert await waited_s < 3
            upload.close()
        assert (process.returncode, process.stderr.read()) == (0, "")
    with server_process(tmp_path) as process:
        async with wire_to(process.url) as wire:
            for room, (seq, _) in zip(rooms, endings, strict=True):
                assert (await wire.get(f"/v1/rooms/{room}"))["seq"] >= seq


def _seconds_asleep(process):
    """How long a process waits before it exits. Time in the queue for a busy CPU is left out."""
    watched, asleep_s = psutil.Process(process.pid), 0
    while process.poll() is None:
        asleep_s += 0.01 * (watched.status() == psutil.STATUS_SLEEPING)
        time.sleep(0.01)
    return asleep_s


async def test_a_room_asked_for_while_the_server_stops_gets_503(server, wire):
    duel = await wire.duel()
    _slow_to_hang_up = await wire.enter(duel.id)
    stopping = asyncio.create_task(server.stop())
    await until(lambda: server.hub.journal._writer.done())
    assert (await wire.create()).refusal == (503, "unavailable")
    await stopping
