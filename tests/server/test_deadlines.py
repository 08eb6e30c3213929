"""Clocks, expiry, and rooms leaving memory."""

import time

import pytest

from tests.support.wire import wire_to

DAY_MS = 86_400_000


async def begun(wire, **fields):
    duel = await wire.duel(**fields)
    await wire.move(duel)
    await wire.move(duel)
    return duel


async def test_the_clock_starts_once_each_seat_has_moved(server, wire):
    duel = await wire.duel(clock={"move_s": 1, "bank_s": 2})
    watcher = await wire.enter(duel.id)
    for _ in range(2):
        await server.advance(60_000)
        await wire.move(duel)
    assert "clock" not in await watcher.next()
    started = {"move_ms": 1000, "bank_ms": [2000, 2000], "elapsed_ms": 0, "running": True}
    assert (await watcher.next())["clock"] == started


async def test_only_time_beyond_the_free_part_comes_out_of_the_bank(server, wire):
    duel = await begun(wire)
    watcher = await wire.enter(duel.id)
    await server.advance(5000)
    assert (await wire.get(duel.path))["clock"]["elapsed_ms"] == 5000
    await wire.move(duel)
    assert "clock" not in await watcher.next()
    await server.advance(7500)
    await wire.move(duel)
    assert (await watcher.next())["clock"]["bank_ms"] == [300_000, 297_500]


async def test_an_empty_bank_loses(server, wire):
    duel = await begun(wire, clock={"move_s": 1, "bank_s": 2})
    watcher = await wire.enter(duel.id)
    await server.advance(2999)
    assert (await wire.get(duel.path))["state"]["status"] == "playing"
    await server.advance(1)
    assert (await watcher.next())["clock"]["bank_ms"] == [0, 2000]
    result = (await wire.state(duel.id))["result"]
    assert (result["reason"], result["winner"]) == ("timeout", 1)


async def test_a_move_after_the_time_is_up_is_too_late_even_before_the_timer_fires(server, wire):
    duel = await begun(wire, clock={"move_s": 1, "bank_s": 0})
    left = await wire.enter(duel.id, duel.tokens[0])
    server.clock.jump(1000)
    await left.send(type="act", id=1, action=left.snapshot["state"]["legal"][0])
    assert (await left.next())["events"] == [{"kind": "end", "text": "left ran out of time."}]
    assert (await left.next())["code"] == "not_playing"


async def test_a_clock_runs_out_in_a_room_that_has_left_memory(server, wire):
    duel = await begun(wire)
    await server.advance(40_000)
    assert duel.id not in server.hub.rooms
    await server.advance(265_000)
    assert [room["id"] for room in (await wire.get("/v1/rooms?status=finished"))["rooms"]] == [
        duel.id
    ]


@pytest.mark.parametrize(("clock", "patience_ms"), [({}, 15 * 60_000), (None, 7 * DAY_MS)])
async def test_a_game_left_alone_is_aborted(server, wire, clock, patience_ms):
    duel = await wire.duel(clock=clock)
    await wire.move(duel)
    await server.advance(patience_ms - 1)
    assert (await wire.state(duel.id))["status"] == "playing"
    await server.advance(1)
    result = (await wire.state(duel.id))["result"]
    assert (result["reason"], result["winner"], result["outcomes"]) == ("aborted", None, [None] * 2)


async def test_rooms_are_removed_in_their_time_without_being_asked_for(server, wire):
    waiting = (await wire.create(name="gone"))["id"]
    day = (await wire.create("milhouse", options={"max_steps": 1}))["id"]
    finished = await wire.duel()
    await wire.delete(f"{finished.path}/seats/0", token=finished.tokens[0])
    await server.advance(1000)

    async def left_after(ms):
        await server.advance(ms)
        return {
            room["id"] for room in (await wire.get("/v1/rooms"))["rooms"] if not room["channel"]
        }

    assert await left_after(DAY_MS - 2000) == {waiting, day, finished.id}
    assert await left_after(2000) == {finished.id}
    assert await left_after(29 * DAY_MS - 2000) == {finished.id}
    assert await left_after(2000) == set()
    assert (await wire.get(f"/v1/rooms/{waiting}")).refusal == (404, "no_such_room")


async def test_a_room_comes_back_into_memory_as_it_left(server, wire):
    duel = await begun(wire, clock=None)
    await wire.move(duel, id=1)
    before = await wire.get(duel.path)
    await server.advance(40_000)
    assert server.hub.rooms == {}
    assert (await wire.get(duel.path)).body == before.body
    assert (await wire.get(f"{duel.path}/me", token=duel.tokens[0]))["last_id"] == 1


async def test_the_time_that_a_restart_takes_to_import_games_is_nobodys(server, wire, monkeypatch):
    duel = await begun(wire)
    monkeypatch.setattr("highwater_server.server.describe_game", lambda _: server.clock.jump(1000))
    await server.restart()
    clock = (await wire.get(duel.path))["clock"]
    assert (clock["running"], clock["elapsed_ms"]) == (True, 0)


@pytest.mark.parametrize("step_s", [-600, 600])
async def test_the_real_clock_ignores_a_change_of_the_date(live_server, monkeypatch, step_s):
    async with wire_to(live_server.url) as wire:
        duel = await begun(wire)
        before = (await wire.get(duel.path))["clock"]
        seconds, nanoseconds = time.time, time.time_ns
        monkeypatch.setattr(time, "time", lambda: seconds() + step_s)
        monkeypatch.setattr(time, "time_ns", lambda: nanoseconds() + step_s * 10**9)
        after = await wire.get(duel.path)
    assert after["state"]["status"] == "playing"
    assert after["clock"]["elapsed_ms"] >= before["elapsed_ms"]
    assert 0 <= live_server.hub.clock.now() < abs(step_s) * 1000
