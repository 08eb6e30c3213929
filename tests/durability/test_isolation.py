"""One bad game, or one bad reader, harms only itself."""

import asyncio

import pytest

from highwater_protocol.replay import read_replay
from tests.durability.metronome import FAULTY_BEAT, UNSENDABLE, Metronome

pytestmark = pytest.mark.usefixtures("metronome")


@pytest.mark.parametrize("fault", ["tick", "view", "rate", *UNSENDABLE])
async def test_a_faulty_game_stops_only_its_own_room_with_a_reason(server, wire, fault):
    sound = (await wire.create("metronome"))["id"]
    seated = {"name": "left"} if fault == "rate" else {}
    faulty = (await wire.create("metronome", options={"fault": fault}, **seated))["id"]
    watcher = await wire.enter(faulty)
    await server.advance(5000)
    assert await watcher.ending() == ("unavailable", 1013)
    assert (await wire.state(sound))["game"]["beats"] == 20

    ended = await wire.state(faulty)
    assert (ended["status"], ended["result"]["reason"]) == ("finished", "error")
    assert "fault" in ended["ending"]
    assert ended["game"]["beats"] == FAULTY_BEAT - 1

    await server.restart()
    await server.hub.settle()
    await server.advance(1000)
    assert (await wire.enter(faulty)).snapshot["state"] == ended
    replay = read_replay((await wire.get(f"/v1/rooms/{faulty}/replay")).body)
    assert replay.state_at(len(replay.steps)) == ended
    assert (await wire.state(sound))["game"]["beats"] == 24


async def test_rules_that_have_changed_end_a_room_as_it_was_last_shown(
    server, wire, monkeypatch, caplog
):
    room = (await wire.create("metronome"))["id"]
    await server.advance(1000)
    server.hub.store.broken = True  # so no snapshot is saved, and the steps must be played again
    await server.stop()
    monkeypatch.setattr(Metronome, "tick", lambda game, report: None)
    await server.start()
    state = await wire.state(room)
    assert (state["game"]["beats"], state["result"]["reason"]) == (4, "error")
    assert [record.room for record in caplog.records if record.name.endswith(".hub")] == [room]


async def test_a_spectator_who_stops_reading_is_closed_and_holds_nobody_up(server, wire):
    ballast, steps = 20_000, 1000
    room = await wire.create("metronome", options={"ballast": ballast}, pace={"steps_per_s": 1000})
    stalled, reader = await wire.enter(room["id"]), await wire.enter(room["id"])

    async def read_every_step():
        return [(await reader.next())["seq"] for _ in range(steps)]

    reading, peers, most_unsent = asyncio.create_task(read_every_step()), server.services.peers, 0
    for _ in range(steps // 4 + 2):
        await server.advance(4)
        most_unsent = max(most_unsent, *(p._transport.get_write_buffer_size() for p in peers.open))
    assert await reading == list(range(1, steps + 1))
    assert peers.dropped["too_slow"] == 1
    assert most_unsent < server.settings.limits.unsent_bytes + 10 * ballast
    assert await stalled.ending() == ("too_slow", 4408)


@pytest.mark.parametrize("by", ["time", "shutdown"])
async def test_a_socket_that_never_reads_its_goodbye_is_cut_off(server, wire, by):
    pace = {"steps_per_s": 1000}
    room = await wire.create("metronome", options={"ballast": 200_000}, pace=pace)
    _stalled = await wire.enter(room["id"])
    while not server.services.peers.dropped["too_slow"]:
        await server.advance(10)
    await wire.post(f"/v1/rooms/{room['id']}/control", {"do": "pause"}, token=room["host_token"])
    await (server.advance(10_000) if by == "time" else server.stop())
    assert not server.services.peers.open


async def test_a_spectator_who_reads_is_kept_at_top_speed(server, wire):
    options = {"max_steps": 2000, "bullies": 0, "pants": 1000}
    room = await wire.create("milhouse", seed=1, options=options, pace={"steps_per_s": 1000})
    reader = await wire.enter(room["id"], binary=False)
    playing, seqs, ended = asyncio.create_task(server.advance(3000)), [], False
    while not ended:
        diff = await reader.next()
        seqs.append(diff["seq"])
        ended = any(event["kind"] == "end" for event in diff.get("events", ()))
    await playing
    assert seqs == list(range(1, 2001))
    assert server.services.peers.dropped["too_slow"] == 0


async def test_games_whose_steps_are_slow_give_way_after_a_moment(server, wire, monkeypatch):
    for _ in range(20):
        await wire.create("metronome")
    monkeypatch.setattr(Metronome, "tick", lambda game, report: server.clock.jump(3))
    steps_at_once, rooms = [], server.hub.rooms.values()
    while sum(steps_at_once) < 20:
        server.clock.fire_next(10_000)
        steps_at_once.append(sum(room.engine.progress.seq for room in rooms) - sum(steps_at_once))
    assert max(steps_at_once) == 2


async def test_a_flood_of_slow_work_from_one_address_delays_another_by_two_jobs(server):
    done, customers = [], ["flood"] * 20 + ["other"]
    await asyncio.gather(
        *(server.hub.blocking_pool.run(each, done.append, each) for each in customers)
    )
    assert done.index("other") == 2
