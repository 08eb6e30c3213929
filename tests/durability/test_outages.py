"""Service time stands still whenever the server cannot take a move."""

import asyncio
import time

from highwater_server.clock import MonotonicClock
from tests.support.wire import until

CLOCK = {"move_s": 5, "bank_s": 0}


async def running_duel(wire):
    duel = await wire.duel(clock=CLOCK)
    for _ in range(2):
        await wire.move(duel)
    return duel


async def test_a_full_disk_costs_no_player_a_game_and_ages_no_pet(server, wire):
    duel, pet = await running_duel(wire), await wire.create("pet", name="owner")
    before, began = await wire.state(pet["id"]), server.hub.clock.now()
    server.hub.store.broken = True
    await server.advance(3000)
    assert (await wire.move(duel)).status == 503
    await server.advance(3 * 86_400_000)
    assert server.hub.clock.now() - began <= 2000
    server.hub.store.broken = False
    await server.advance(500)
    assert (await wire.move(duel)).status == 200
    assert (await wire.state(pet["id"]))["game"]["fullness"] == before["game"]["fullness"]
    await server.advance(5001)
    assert server.hub.rooms[duel.id].engine.progress.result["reason"] == "timeout"


async def test_a_commit_that_hangs_costs_the_next_player_next_to_nothing(server, wire):
    duel = await running_duel(wire)
    room = server.hub.rooms[duel.id]
    seq = room.engine.progress.seq
    server.hub.store.gate.clear()
    move = asyncio.create_task(wire.move(duel))
    await until(lambda: room.engine.progress.seq > seq and server.hub.journal._committing)
    end = server.clock.now() + 60_000
    while server.clock.fire_next(end):
        pass
    server.hub.store.gate.set()
    assert (await move).status == 200
    assert (await wire.get(duel.path))["clock"]["elapsed_ms"] == 250


async def test_a_long_poll_ends_on_time_while_nothing_can_be_saved(server, wire):
    duel = await wire.duel()
    poll = asyncio.create_task(wire.get(f"{duel.path}?after=1"))
    await until(lambda: server.hub.rooms[duel.id].audience.pollers)
    server.hub.store.broken = True
    await server.advance(25_000)
    assert (await poll)["seq"] == 1


async def test_a_stopped_process_loses_a_quarter_of_a_second():
    stopped_ns = 0
    with MonotonicClock(lambda: time.monotonic_ns() + stopped_ns).watching_the_loop() as clock:
        began = clock.now()
        stopped_ns = 60 * 10**9
        on_waking = clock.now()
        assert 0 < on_waking - began <= 250
        await until(lambda: clock.now() > on_waking)
        assert clock.now() - on_waking <= 500


async def test_a_node_that_catches_up_with_the_others_charges_nobody(server, wire):
    duel = await running_duel(wire)
    await server.advance(1000)
    server.hub.skip_to(server.hub.clock.now() + 4500)
    assert (await wire.get(duel.path))["clock"]["elapsed_ms"] == 1000
    assert (await wire.move(duel)).status == 200
