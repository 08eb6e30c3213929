"""Rooms that run by themselves."""

import asyncio
import json
import os
import random

import pytest

from highwater_games import SILENT
from highwater_games.registry import find_game
from highwater_games.running import start
from highwater_protocol.ops import apply_ops
from highwater_server.settings import Limits
from tests.support.servers import LocalServer, ManualClock, server_process
from tests.support.wire import until, wire_to

ENDLESS = {"phantoms": 0, "bullies": 0, "houses": 0}


async def steps(wire, room):
    return (await wire.state(room["id"]))["game"]["step"]


async def test_the_host_pauses_steps_and_changes_speed(server, wire):
    room = await wire.create("milhouse", options=ENDLESS)

    async def steps_after(do=None, **more):
        if do is not None:
            path, token = f"/v1/rooms/{room['id']}/control", room["host_token"]
            assert (await wire.post(path, {"do": do, **more}, token=token)).status == 200
        before = await steps(wire, room)
        await server.advance(1000)
        return await steps(wire, room) - before

    assert await steps_after() == 4
    assert await steps_after("pause") == 0
    assert (await steps_after("step"), await steps(wire, room)) == (0, 5)
    assert await steps_after("speed", value=50) == 0
    assert await steps_after("resume") == 50
    assert 490 <= await steps_after("speed", value=500) <= 500


async def test_controls_are_refused_to_others_and_where_they_mean_nothing(wire):
    room, duel = await wire.create("milhouse"), await wire.duel()
    path = f"/v1/rooms/{room['id']}/control"
    assert (await wire.post(path, {"do": "pause"})).refusal == (401, "bad_token")
    for body in ({"do": "speed"}, {"do": "pause", "value": 1}, {"do": "speed", "value": 0}):
        assert (await wire.post(path, body, token=room["host_token"])).status == 400
    assert (await wire.post(f"{duel.path}/control", {"do": "pause"}, token=duel.host)).status == 400


async def test_a_day_repeats_only_while_someone_watches(server, wire):
    room = await wire.create("milhouse", options={"max_steps": 2}, pace={"repeat": True}, seed=1)
    await server.advance(60_000)
    state = await wire.state(room["id"])
    assert (state["status"], state["next"]) == ("finished", None)
    watcher = await wire.enter(room["id"])
    await server.advance(1)
    [[path, sequel]] = (await watcher.next())["ops"]
    assert (path, (await wire.state(sequel))["pace"]["repeat"]) == (["next"], True)


async def test_the_channel_costs_nothing_unwatched_and_always_has_a_day_on(server, wire):
    async def channel():
        [room] = (await wire.get("/v1/rooms?channel=true&status=playing"))["rooms"]
        return room

    first = await channel()
    await server.advance(40 * 86_400_000)
    assert server.hub.rooms == {}
    await server.restart()
    assert (await channel(), await steps(wire, first)) == (first, 0)
    await wire.enter(first["id"])
    for _ in range(3):
        await server.advance(100_000)  # the longest day takes 250 s
    assert (await channel())["id"] == (await wire.state(first["id"]))["next"]
    assert await steps(wire, await channel()) == 0


async def test_fast_rooms_share_one_budget_and_a_played_game_goes_first(tmp_path):
    limits = Limits(steps_per_s=1000)
    async with LocalServer(tmp_path, ManualClock(), limits=limits) as server:
        async with wire_to(server.url) as wire:
            pace = {"steps_per_s": 1000}
            flood = [await wire.create("milhouse", options=ENDLESS, pace=pace) for _ in range(20)]
            arcade = await wire.create("pacman-arcade", name="me")
            move = {"action": "left"}
            await wire.post(f"/v1/rooms/{arcade['id']}/actions", move, token=arcade["token"])
            await server.advance(1010)
            taken = [await steps(wire, room) for room in flood]
            assert (await wire.state(arcade["id"]))["game"]["tick"] == 8
        assert 950 <= sum(taken) <= 1010
        assert max(taken) - min(taken) <= 1


async def test_spectators_who_join_at_random_moments_all_see_the_same_day(live_server):
    async with wire_to(live_server.url) as wire:
        options = ENDLESS | {"max_steps": 1000}
        room = await wire.create("milhouse", options=options, pace={"steps_per_s": 1000})
        engine = live_server.hub.rooms[room["id"]].engine

        async def watch(from_seq, binary):
            await until(lambda: engine.progress.seq >= from_seq)
            socket = await wire.enter(room["id"], binary=binary)
            seq, state = socket.snapshot["seq"], socket.snapshot["state"]
            while state["status"] != "finished":
                diff = await socket.next()
                assert diff["seq"] == (seq := seq + 1)
                apply_ops(state, diff["ops"])
            return state

        moments = random.Random(1).sample(range(900), 50)
        endings = await asyncio.gather(*(watch(seq, seq % 2 == 0) for seq in moments))
        assert endings == [await wire.state(room["id"])] * 50


@pytest.mark.parametrize("hash_seeds", [("1", "2"), ("3", "random")])
async def test_a_seed_gives_one_game_under_any_hash_seed_watched_or_restarted(tmp_path, hash_seeds):
    options = {"trees": 5, "villains": True}
    day, duel = start(find_game("milhouse"), options, 7), start(find_game("pacman-duel"), {}, 7)
    rooms = None
    for hash_seed in hash_seeds:
        with server_process(tmp_path, env=os.environ | {"PYTHONHASHSEED": hash_seed}) as process:
            async with wire_to(process.url) as wire:
                rooms = rooms or (
                    await wire.create("milhouse", options=options, seed=7, pace={"paused": True}),
                    await wire.duel(options={}, seed=7),
                )
                path = f"/v1/rooms/{rooms[0]['id']}"
                await wire.enter(rooms[0]["id"])
                for _ in range(15):
                    if day.result is None:
                        day.tick(SILENT)
                        step, host = {"do": "step"}, rooms[0]["host_token"]
                        await wire.post(f"{path}/control", step, token=host)
                    duel.act(duel.turn, duel.legal()[0], SILENT)
                    await wire.move(rooms[1])
                shown = [(await wire.state(id_))["game"] for id_ in (rooms[0]["id"], rooms[1].id)]
        assert shown == json.loads(json.dumps([day.view(), duel.view()]))
