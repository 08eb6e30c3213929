"""Nothing is shown before it is stored, and nobody is left waiting when it is not."""

import asyncio

import pytest

from tests.support.wire import PATIENCE_S, until

BUSY = ("unavailable", 1013)


async def held_move(server, wire, duel):
    """Start a move whose commit waits until the store's gate is opened."""
    action, room = (await wire.state(duel.id))["legal"][0], server.hub.rooms[duel.id]
    server.hub.store.gate.clear()
    body = {"id": 1, "action": action}
    move = asyncio.create_task(wire.post(f"{duel.path}/actions", body, token=duel.tokens[0]))
    await until(lambda: room.engine.progress.seq == 2)
    return move, body


@pytest.mark.parametrize("stored", [True, False])
async def test_no_route_shows_a_move_before_its_commit_has_ended(server, wire, stored):
    duel = await wire.duel()
    watcher, latecomer = await wire.enter(duel.id), await wire.open(duel.id)
    await watcher.backlog()
    move, body = await held_move(server, wire, duel)
    await latecomer.send(type="hello")
    room, token = server.hub.rooms[duel.id], duel.tokens[0]
    requests = [
        *(wire.get(duel.path + end) for end in ("", "?after=1", "/board", "/log", "/replay")),
        wire.get(f"{duel.path}/me", token=token),
        wire.post(f"{duel.path}/actions", body, token=token),  # would be told "duplicate"
        wire.post(f"{duel.path}/actions", body | {"id": 2}, token=token),  # "not your turn"
    ]
    replies = [move, *map(asyncio.create_task, requests)]
    frames = [asyncio.create_task(socket.next()) for socket in (watcher, latecomer)]
    await until(lambda: len(room.outbox._batch._waiters) == len(replies) + 1)
    assert (await wire.get("/healthz")).status == 200
    assert not any(task.done() for task in replies + frames)

    server.hub.store.broken = not stored
    server.hub.store.gate.set()
    statuses = [reply.status for reply in await asyncio.gather(*replies)]
    kinds = [frame["type"] for frame in await asyncio.gather(*frames)]
    assert statuses == ([200] * 8 + [409] if stored else [503] * 9)
    assert kinds == (["diff", "snapshot"] if stored else ["error", "error"])
    assert (await wire.get(duel.path))["seq"] == 1 + stored


async def test_what_was_built_on_a_lost_commit_is_lost_with_it(server, wire):
    duel = await wire.duel()
    first, _ = await held_move(server, wire, duel)
    engine = server.hub.rooms[duel.id].engine
    body = {"action": engine.game.legal()[0]}
    second = asyncio.create_task(wire.post(f"{duel.path}/actions", body, token=duel.tokens[1]))
    await until(lambda: engine.progress.seq == 3)
    server.hub.store.broken = True
    server.hub.store.gate.set()
    assert [(await move).status for move in (first, second)] == [503, 503]
    server.hub.store.broken = False
    assert (await wire.move(duel))["seq"] == 2


async def test_sockets_are_sent_away_when_a_deletion_cannot_be_saved(server, wire):
    duel = await wire.duel()
    watcher = await wire.enter(duel.id)
    server.hub.store.broken = True
    assert (await wire.delete(duel.path, token=duel.host)).status == 503
    assert await watcher.ending() == BUSY
    assert (await wire.state(duel.id))["status"] == "playing"


async def test_a_room_that_must_save_as_it_loads_answers_503_on_a_full_disk(server, wire):
    room = await wire.create("pacman-arcade", name="left")
    player = await wire.enter(room["id"], room["token"])
    await player.ask(type="act", id=1, action="left")
    server.hub.store.broken = True
    await server.advance(1000)
    assert await player.ending() == BUSY
    async with asyncio.timeout(PATIENCE_S):
        assert (await wire.get(f"/v1/rooms/{room['id']}")).refusal == (503, "unavailable")
    server.hub.store.broken = False
    assert (await wire.state(room["id"]))["paused"]


async def test_an_unwatched_simulation_goes_on_once_saving_works_again(server, wire):
    room = await wire.create("milhouse", seed=1)
    server.hub.store.broken = True
    await server.advance(5000)
    assert (await wire.get("/readyz")).status == 503
    server.hub.store.broken = False
    await server.advance(5000)
    assert (await wire.get("/readyz")).status == 200
    assert (await wire.state(room["id"]))["game"]["step"] > 0
