"""Any node serves any room."""

import asyncio
import json
import random

import pytest

from highwater_server.server import CannotServe
from highwater_server.store.interface import Elsewhere
from tests.cluster.steps import ROOMY, Mirror, eventually, figure, play, seat_both
from tests.support.secrets import leaks
from tests.support.services import lasting_port
from tests.support.wire import SMALL, until


async def test_a_duel_is_played_from_two_nodes_and_read_from_all(nodes):
    owner, second, third = (node.wire for node in nodes)
    duel = await owner.duel(options=ROOMY)
    players = await seat_both(duel, second, third)
    watcher = await Mirror.enter(third, duel.id.lower(), binary=False)
    await play(players, 10)
    assert (await second.move(duel))["seq"] == 12
    await watcher.reach(12)
    assert [duel.id in node.hub.rooms for node in nodes] == [True, False, False]
    for wire in (second, third):
        assert await wire.state(duel.id) == watcher.state
        assert (await wire.get(duel.path))["url"] == f"{wire.url}/r/{duel.id}"
        for file in ("board", "log", "replay"):
            path = f"{duel.path}/{file}"
            assert (await wire.get(path)).body == (await owner.get(path)).body
    replay = (await third.get(f"{duel.path}/replay")).body.splitlines()
    assert (len(replay), "seed" in json.loads(replay[0])) == (13, False)


async def test_refusals_come_back_as_they_would_from_the_owner(nodes):
    owner, other, _ = (node.wire for node in nodes)
    duel = await owner.duel()
    for body, token in [({"id": 9}, duel.tokens[0]), ({}, duel.tokens[1]), ({}, "wrong")]:
        path, body = f"{duel.path}/actions", {"action": "up", **body}
        here, there = [await wire.post(path, body, token=token) for wire in (owner, other)]
        assert here.status >= 400
        assert (there.status, there.body) == (here.status, here.body)
    assert (await other.get("/v1/rooms/BBBBBB")).refusal == (404, "no_such_room")
    socket = await other.open(duel.id)
    await socket.send(type="hello", token="wrong")
    assert await socket.ending() == ("bad_token", 4401)
    watcher = await other.enter(duel.id)
    assert (await watcher.ask(type="act", id=1, action="up"))["code"] == "spectator"
    assert (await other.delete(duel.path, token=duel.host)).status == 204
    assert await watcher.ending() == ("no_such_room", 4404)


async def test_ten_ask_three_nodes_for_two_seats(nodes):
    room = await nodes[0].wire.create(options=SMALL)
    path = f"/v1/rooms/{room['id']}/seats"
    asks = [nodes[n % 3].wire.post(path, {"name": f"player {n}"}) for n in range(10)]
    assert sorted(reply.status for reply in await asyncio.gather(*asks)) == [201] * 2 + [409] * 8


async def test_one_request_repeated_on_every_node_at_once_has_one_effect(nodes):
    async def everywhere(path, body):
        headers = {"Idempotency-Key": "the same"}
        asks = [node.wire.post(path, body, headers=headers) for node in nodes * 2]
        first, *others = await asyncio.gather(*asks)
        assert [other.body for other in others] == [first.body] * 5
        return first

    room = await everywhere("/v1/rooms", {"game": "pacman-duel", "options": SMALL})
    await everywhere(f"/v1/rooms/{room['id']}/seats", {"name": "one"})
    await everywhere("/v1/accounts", {"name": "one"})
    [listed] = (await nodes[1].wire.get("/v1/rooms"))["rooms"]
    assert listed["seats"] == [{"name": "one", "bot": False}, None]


async def test_a_long_poll_and_chat_and_a_newer_socket_cross_nodes(nodes):
    owner, second, third = (node.wire for node in nodes)
    duel = await owner.duel()
    poll = asyncio.create_task(second.get(f"{duel.path}?after=1"))
    await until(lambda: nodes[0].hub.rooms[duel.id].audience.pollers)
    await third.move(duel)
    assert (await poll)["seq"] == 2
    older, watcher = await second.enter(duel.id, duel.tokens[0]), await owner.enter(duel.id)
    newer = await third.enter(duel.id, duel.tokens[0])
    assert await older.ending() == ("replaced", 4409)
    await newer.send(type="chat", text="hello")
    assert (await watcher.next())["text"] == (await newer.next())["text"] == "hello"


async def test_a_diff_crosses_once_for_each_node_however_many_watch(nodes):
    owner, relay, _ = (node.wire for node in nodes)
    duel = await owner.duel(options=ROOMY)
    players, watchers = await seat_both(duel, owner, owner), []

    async def bytes_for_ten_moves(more_watchers):
        watchers.extend([await Mirror.enter(relay, duel.id) for _ in range(more_watchers)])
        before = await figure(owner, "nats_sent_bytes_total")
        await play(players, 10)
        for watcher in watchers:
            await watcher.reach(players[0].seq)
            assert watcher.state == players[0].state
        return await figure(owner, "nats_sent_bytes_total") - before

    assert 2 * await bytes_for_ten_moves(1) > await bytes_for_ten_moves(49) > 0
    assert await figure(owner, "guest_sockets") == await figure(relay, "relayed_sockets") == 50
    await eventually(
        lambda: nodes[2].wire.get("/v1/rooms"), lambda r: r["rooms"][0]["watchers"] == 50
    )
    for watcher in watchers:
        await watcher.socket.raw.close()
    await until(lambda: len(nodes[0].hub.rooms[duel.id].audience.readers) == 2)
    assert await figure(owner, "guest_sockets") == 0


async def test_a_burst_through_a_relay_is_answered_whole_and_in_order(nodes):
    duel = await nodes[0].wire.duel()
    socket = await nodes[1].wire.enter(duel.id, duel.tokens[0])
    for number in range(2, 302):
        await socket.send(type="act", id=number, action="up")
    assert [(await socket.next())["id"] for _ in range(300)] == list(range(2, 302))


async def test_what_is_larger_than_a_nats_message_goes_in_parts(nodes, monkeypatch):
    monkeypatch.setattr(nodes[0].services.cluster._bus.nats, "_max_payload", 300)
    duel = await nodes[0].wire.duel(options={})
    socket = await nodes[1].wire.enter(duel.id)
    assert socket.snapshot["state"] == await nodes[0].wire.state(duel.id)


async def test_a_pet_moves_to_a_device_on_another_node(nodes):
    owner, second, third = (node.wire for node in nodes)
    pet = await owner.create("pet", name="owner")
    path = f"/v1/rooms/{pet['id']}"
    old_device = await second.enter(pet["id"], pet["token"])
    code = (await second.post(f"{path}/transfer", token=pet["token"]))["code"]
    token = (await third.post(f"{path}/claim", {"code": code}))["token"]
    assert await old_device.ending() == ("bad_token", 4401)
    await second.post(f"{path}/actions", {"action": {"do": "fetch"}}, token=token)
    assert (await third.state(pet["id"]))["game"]["activity"] == "fetch"


async def test_a_room_that_is_put_away_goes_to_whichever_node_next_needs_it(nodes):
    duel = await nodes[0].wire.duel()
    nodes[0].hub.rooms[duel.id].park()
    await nodes[0].hub.settle()
    assert (await nodes[1].wire.move(duel))["seq"] == 2
    assert (await nodes[0].wire.move(duel))["seq"] == 3
    assert [duel.id in node.hub.rooms for node in nodes] == [False, True, False]


async def test_nodes_that_start_together_open_one_channel(start_node):
    started = await asyncio.gather(*(start_node(channel=True) for _ in range(3)))
    assert len((await started[0].wire.get("/v1/rooms?channel=true"))["rooms"]) == 1


@pytest.mark.parametrize(("setting", "scheme"), [("nats", "nats"), ("database", "postgresql")])
async def test_a_service_that_is_missing_at_the_start_is_named(start_node, setting, scheme):
    place = f"127.0.0.1:{lasting_port()}"
    with pytest.raises(CannotServe) as error:
        await start_node(**{setting: f"{scheme}://user:hunter2@{place}"})
    assert error.value.message == f"cannot use {scheme}://{place}: nothing is listening there"


@pytest.mark.parametrize("game", ["milhouse", "pacman-solo"])
async def test_a_request_that_is_passed_on_leaves_out_what_its_client_did(nodes, monkeypatch, game):
    first, second, _ = nodes

    async def held_by_first(name):
        return Elsewhere(name, first.hub.store.leases.node)

    monkeypatch.setattr(second.hub.store, "lease", held_by_first)
    made = await second.wire.post("/v1/rooms", {"game": game}, headers={"Idempotency-Key": "k"})
    assert made.status == 201
    assert made["id"] in first.hub.rooms
    assert (await second.wire.get(f"/v1/rooms/{made['id']}"))["clock"] is None


async def test_secrets_are_kept_across_nodes(outside_games, nodes):
    assert await leaks([node.wire for node in nodes], random.Random(5)) == set()
