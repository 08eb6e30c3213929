"""Whose work is done next, and what is built only once."""

import asyncio
import gc
import json
from collections import Counter

import msgpack
import pytest

from highwater_protocol.codec import Encoding
from highwater_server import work_queue
from highwater_server.http.call import Call
from highwater_server.rooms.blocking_pool import BlockingPool
from highwater_server.rooms.recent_states import SharedState, encode_with_state
from highwater_server.rooms.room import Room
from highwater_server.shares import Lane, Shares
from highwater_server.sockets.conversation import Conversation
from highwater_server.sockets.write_queue import WriteQueue
from highwater_server.work_queue import WorkQueue
from tests.support.wire import until


def test_addresses_get_equal_time_however_many_lanes_they_use_and_whatever_each_job_costs():
    shares, used = Shares(), Counter()
    for lane, cost in [*((Lane("many", n), 7) for n in range(50)), (Lane("one", 0), 1)]:
        for _ in range(1000):
            shares.add(lane, cost)
    while used.total() < 1400:
        lane, cost = shares.take()
        shares.charge(lane, cost)
        used[lane.owner] += cost
    assert abs(used["many"] - used["one"]) <= 7


@pytest.fixture
def spend(monkeypatch):
    """Makes work seem to take some seconds."""
    spent = []
    monkeypatch.setattr(work_queue, "perf_counter", lambda: sum(spent))
    return spent.append


async def test_a_read_waits_for_one_costly_job_and_not_for_its_addresses_backlog(spend):
    queue, done = WorkQueue(), []

    async def job(name, seconds):
        spend(seconds)
        done.append(name)

    flood = [asyncio.create_task(queue.run(Lane("a", 1), job("flood", 0.05))) for _ in range(100)]
    while len(done) < 5:  # noqa: ASYNC110
        await asyncio.sleep(0)
    before = len(done)
    await queue.run(Lane("a", 2), job("read", 0))
    assert done.index("read") - before <= 1
    await asyncio.gather(*flood)


async def test_a_pause_in_one_players_move_does_not_put_it_behind_everyone_for_long(spend):
    queue, moves, most = WorkQueue(), Counter(), 2000

    def move(player, seconds=0.0001):
        spend(seconds)
        moves[player] += 1
        if moves[player] < most and moves["paused"] < 2:
            queue.add(Lane("a", player), lambda: move(player))

    queue.add(Lane("a", "paused"), lambda: move("paused", 1))
    for player in range(20):
        queue.add(Lane("a", player), lambda player=player: move(player))
    await until(lambda: moves["paused"] == 2)
    assert moves[0] < most


async def test_work_that_is_cancelled_while_it_waits_for_a_turn_cleans_up(spend):
    queue, news, cleaned = WorkQueue(), asyncio.Event(), []

    async def job():
        try:
            await news.wait()
        finally:
            cleaned.append(True)

    task = asyncio.create_task(queue.run(Lane("a", 1), job()))
    await asyncio.sleep(0)
    queue.left_s = 0
    news.set()
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert cleaned == [True]


async def test_a_state_is_built_once_for_all_its_polls_reads_and_syncs(server, wire, monkeypatch):
    duel, built, build = await wire.duel(), [], Room.state
    action = (await wire.state(duel.id))["legal"][0]
    sockets = [await wire.enter(duel.id, binary=binary) for binary in (True, False)]
    polls = [asyncio.create_task(wire.get(f"{duel.path}?after=1")) for _ in range(20)]
    await until(lambda: len(server.hub.rooms[duel.id].audience.pollers) == 20)
    monkeypatch.setattr(Room, "state", lambda *given: built.append(1) or build(*given))
    await wire.post(f"{duel.path}/actions", {"action": action}, token=duel.tokens[0])
    states = [(await poll)["state"] for poll in polls]
    for socket in sockets:
        await socket.backlog()
        states.append((await socket.ask(type="sync"))["state"])
    assert (len(built), states) == (1, [states[0]] * 22)
    assert states[0]["turn"] == 1


def test_a_shared_state_is_encoded_like_any_other():
    fields = {str(n): "é" * n for n in range(20)} | {"state": SharedState({"a": [1, None]})}
    assert encode_with_state(fields, Encoding.MSGPACK) == msgpack.packb(fields)
    assert json.loads(encode_with_state(fields, Encoding.JSON)) == fields


async def test_a_socket_whose_work_is_all_queued_gets_everything_in_order(wire, monkeypatch):
    duel = await wire.duel()
    watcher = await wire.enter(duel.id)
    await watcher.backlog()
    monkeypatch.setattr(WorkQueue, "is_free", False)
    monkeypatch.setattr(WriteQueue, "take_spare", lambda _: False)
    await wire.move(duel)
    for kind in ("sync", "ping") * 5:
        await watcher.send(type=kind)
    kinds = [(await watcher.next())["type"] for _ in range(11)]
    assert kinds == ["diff", *("snapshot", "pong") * 5]
    await wire.delete(duel.path, token=duel.host)
    assert await watcher.ending() == ("no_such_room", 4404)


async def test_a_pass_of_the_loop_makes_only_so_many_writes_and_the_rest_follow_in_order():
    queue, written = WriteQueue(), []
    at_once = sum(queue.take_spare() for _ in range(5000))
    for number in range(50):
        queue.add(lambda number=number: written.append(number))
    assert (at_once, written) == (1000, [])
    await until(lambda: len(written) == 50)
    assert written == list(range(50))
    assert queue.take_spare()


@pytest.mark.parametrize("body", [{"options": {"a": [[]] * 9000}}, {"seed": [[]] * 9000}])
async def test_a_refused_request_is_freed_without_the_collector(wire, body):
    """Or a flood of large ones would pile up, and collecting them would stall every room."""

    def calls():
        return sum(type(each) is Call for each in gc.get_objects())

    gc.disable()
    try:
        before = calls()
        for _ in range(5):
            assert (await wire.create("pet", **body)).status == 400
        assert calls() <= before + 1  # the last may still be on its way out
    finally:
        gc.enable()


async def test_decoded_bodies_do_not_pile_up_while_they_wait_to_be_used():
    decoded, counts = [], []

    async def request(pool):
        await pool.run_decoding("address", decoded.append, "body")
        counts.append(len(decoded))
        await pool.run("address", decoded.pop)

    with BlockingPool() as pool:
        await asyncio.gather(*(request(pool) for _ in range(50)))
    assert max(counts) <= 2


async def test_rooms_and_conversations_are_freed_without_waiting_for_a_collection(server, wire):
    def left():
        return Counter(type(each) for each in gc.get_objects() if type(each) in kinds)

    kinds = Room, Conversation
    gc.disable()
    try:
        before, duel = left(), await wire.duel()
        socket = await wire.enter(duel.id, duel.tokens[0])
        await wire.move(duel)
        await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
        await socket.raw.close()
        await until(lambda: not server.services.peers.open)
        await server.advance(120_000)
        assert duel.id not in server.hub.rooms
        assert not left() - before
    finally:
        gc.enable()
