"""Lost messages, and nodes that leave in good order."""

import asyncio
import contextlib

import pytest

from highwater_server.cluster.messages import Heartbeat
from highwater_server.sockets.conversation import Conversation
from tests.cluster.steps import ROOMY, Mirror, figure, play, seat_both
from tests.support.wire import PATIENCE_S, until


def lose_next(node, containing):
    """Have NATS lose this node's next message of some kind. Returns a list that then holds it."""
    client, lost = node.services.cluster._bus.nats, []
    publish = client.publish

    async def lossy(subject, payload):
        if containing in payload and not lost:
            lost.append(payload)
        else:
            await publish(subject, payload)

    client.publish = lossy
    return lost


@pytest.mark.parametrize(("sender", "kind"), [(1, b"said"), (0, b"frames")])
async def test_a_lost_action_or_diff_is_healed_and_answered_once(nodes, sender, kind):
    duel = await nodes[0].wire.duel(options=ROOMY)
    players = await seat_both(duel, nodes[1].wire, nodes[1].wire)
    lost = lose_next(nodes[sender], kind)
    await play(players, 6)
    assert lost
    assert [player.answers for player in players] == [[1, 2, 3]] * 2
    assert players[0].state == players[1].state == await nodes[0].wire.state(duel.id)
    assert await figure(nodes[1 - sender].wire, "nats_gaps_total") == 1


async def test_a_lost_answer_is_asked_for_again_only_if_that_is_safe(nodes):
    duel = await nodes[0].wire.duel(options=ROOMY)
    lost = lose_next(nodes[0], b"answer")
    body = {"action": (await nodes[1].wire.state(duel.id))["legal"][0], "id": 1}
    assert lost
    lose_next(nodes[0], b"answer")
    path, token = f"{duel.path}/actions", duel.tokens[0]
    assert (await nodes[1].wire.post(path, body, token=token)).refusal == (503, "unavailable")
    assert (await nodes[2].wire.post(path, body, token=token)).body == {"seq": 2, "duplicate": True}


async def test_play_goes_on_over_the_same_sockets_when_the_owner_leaves(nodes):
    owner, second, third = nodes
    duel = await owner.wire.duel(options=ROOMY)
    players = await seat_both(duel, second.wire, third.wire)
    on_owner = await owner.wire.enter(duel.id)
    await play(players, 4)
    poll = asyncio.create_task(second.wire.get(f"{duel.path}?after=5"))
    await until(lambda: owner.hub.rooms[duel.id].audience.pollers)
    ending = asyncio.create_task(on_owner.ending())
    await asyncio.gather(owner.stop(), play(players, 20))
    assert await ending == ("unavailable", 1012)
    assert (await poll)["seq"] > 5
    assert [player.answers for player in players] == [list(range(1, 13))] * 2
    assert sum(duel.id in node.hub.rooms for node in (second, third)) == 1


async def test_a_simulation_that_nobody_watches_runs_on_when_its_node_leaves(nodes):
    room = await nodes[0].wire.create("milhouse", seed=1, pace={"steps_per_s": 5})
    await nodes[0].stop()
    await until(lambda: any(room["id"] in node.hub.rooms for node in nodes[1:]))
    watcher = await Mirror.enter(nodes[1].wire, room["id"])
    await watcher.reach(watcher.seq + 1)


async def test_an_old_socket_that_finds_its_room_again_gives_way_to_a_newer_one(nodes):
    owner, second, third = nodes
    duel = await owner.wire.duel()
    older = await second.wire.enter(duel.id, duel.tokens[0])
    relays, may_look = second.services.cluster._relays, asyncio.Event()
    locate = relays.locate

    async def locate_late(room_id):
        await may_look.wait()
        return await locate(room_id)

    relays.locate = locate_late
    await owner.stop()
    newer = await third.wire.enter(duel.id, duel.tokens[0])
    may_look.set()
    assert await older.ending() == ("replaced", 4409)
    assert (await newer.ask(type="ping"))["type"] == "pong"


@pytest.mark.parametrize("step", ["enter", "receive"])
async def test_a_bug_on_the_rooms_node_does_not_leave_a_socket_hanging(nodes, monkeypatch, step):
    duel = await nodes[0].wire.duel()
    sound = getattr(Conversation, step)

    def fail_once(conversation, *arguments, **options):
        if conversation._hub is nodes[0].hub:
            monkeypatch.undo()
            raise RuntimeError("a bug")
        return sound(conversation, *arguments, **options)

    monkeypatch.setattr(Conversation, step, fail_once)
    socket = await nodes[1].wire.open(duel.id)
    await socket.send(type="hello")
    await socket.send(type="ping")
    while (await socket.next())["type"] != "pong":
        pass
    assert getattr(Conversation, step) is sound


async def test_a_forwarded_address_that_is_not_utf8_crosses_nodes(start_node):
    _, other = [await start_node(trusted_proxies=("127.0.0.1",)) for _ in range(2)]
    reader, writer = await asyncio.open_connection("127.0.0.1", other.port)
    with contextlib.closing(writer):
        writer.write(b"GET /v1/ladder HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: \xe9\r\n\r\n")
        assert b" 200 " in await asyncio.wait_for(reader.readline(), PATIENCE_S)


async def test_a_message_that_cannot_be_packed_counts_as_a_lost_message(nodes):
    duel = await nodes[0].wire.duel(options=ROOMY)
    players = await seat_both(duel, nodes[1].wire, nodes[1].wire)
    nodes[0].services.cluster._bus.broadcast(Heartbeat(object()))
    await play(players, 2)
    assert await figure(nodes[1].wire, "nats_gaps_total") == 1
