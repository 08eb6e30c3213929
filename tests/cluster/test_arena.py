"""One node holds the arena, and every node serves it."""

import asyncio
import contextlib

from highwater_server.store.interface import StoreError
from tests.cluster.steps import eventually, figure
from tests.support.arena import TINY, accounts, next_game, play_tournament, resign
from tests.support.wire import until


@contextlib.asynccontextmanager
async def spread(nodes, *names):
    """Accounts that take turns at these nodes."""
    async with contextlib.AsyncExitStack() as stack:
        made = [accounts(nodes[n % len(nodes)].url, name) for n, name in enumerate(names)]
        yield [(await stack.enter_async_context(each))[0] for each in made]


async def move_room(room, holder, other):
    while room not in other.hub.rooms:  # the arena may look in again, and so take it back
        (await holder.hub.find(room)).park()
        await holder.hub.settle()
        other.services.cluster._leases.forget_holder(room)
        await other.hub.locate(room)


async def test_a_game_is_rated_once_though_the_arena_moves_while_it_is_played(nodes):
    async with spread(nodes[1:], "one", "two") as (one, two):
        room, same = await asyncio.gather(next_game(one), next_game(two))
        assert room == same
        await nodes[0].stop()
        await eventually(
            lambda: asyncio.gather(*(figure(node.wire, "holds_arena") for node in nodes[1:])), any
        )
        await until(lambda: any(room in node.hub.rooms for node in nodes[1:]))
        holder, other = sorted(
            nodes[1:], key=lambda node: not node.services.arena.documents.is_ours
        )
        await move_room(room, holder, other)
        [seat] = (await other.wire.get("/v1/me/seats", token=one.key))["seats"]
        assert seat["room"] == room
        await resign(one, room)
        profile = await other.wire.get(f"/v1/players/{two.id}")
        assert [(game["room"], game["outcome"]) for game in profile["games"]] == [(room, "win")]
        assert await next_game(one) == await next_game(two) != room


async def test_a_game_is_rated_though_the_commit_that_ended_it_seemed_to_fail(nodes):
    holder, other, _ = nodes
    store = other.hub.store
    commit = store.commit

    async def lose_the_reply(changes, now):
        await commit(changes, now)
        if any(record.status == "finished" for record in changes.records.values()):
            store.commit = commit
            raise StoreError("the connection was lost")

    await until(lambda: len(holder.services.cluster._watched) == 2)
    async with spread(nodes, "one", "two") as (one, two):
        room, _ = await asyncio.gather(next_game(one), next_game(two))
        await move_room(room, holder, other)
        store.commit = lose_the_reply
        seat = (await one.me(room, one.key)).seat
        reply = await other.wire.delete(f"/v1/rooms/{room}/seats/{seat}", token=one.key)
        assert reply.refusal == (503, "unavailable")
        await eventually(lambda: other.wire.get(f"/v1/players/{two.id}"), lambda r: r["games"])


async def test_someone_who_hangs_up_on_another_node_leaves_the_queue(nodes):
    ladder = nodes[0].services.arena.ladder
    async with accounts(nodes[1].url, "one") as [one]:
        waiting = asyncio.create_task(next_game(one))
        await until(ladder.seekers)
        waiting.cancel()
        await until(lambda: not ladder.seekers())


async def test_a_replaced_key_stops_working_on_every_node(nodes):
    holder, owner, relay = (node.wire for node in nodes)
    key = (await relay.post("/v1/accounts", {"name": "one"}))["key"]
    room = await owner.post("/v1/rooms", {"game": "pet", "name": "one"}, token=key)
    socket = await relay.enter(room["id"], key)
    new_key = (await holder.post("/v1/me/key", token=key))["key"]
    assert await socket.ending() == ("bad_token", 4401)
    assert (await owner.get(f"/v1/rooms/{room['id']}/me", token=key)).refusal == (401, "bad_token")
    assert (await relay.enter(room["id"], new_key)).snapshot["seat"] == 0


async def test_a_tournament_is_played_to_its_end_across_the_loss_of_its_node(nodes):
    wire = nodes[1].wire
    async with spread(nodes[1:], "one", "two", "three", "four") as players:
        asked = {"name": "Cup", "format": "round-robin", "options": TINY}
        cup = (await wire.post("/v1/tournaments", asked, token=players[0].key))["id"]
        path = f"/v1/tournaments/{cup}"
        for player in players:
            await wire.post(f"{path}/entries", token=player.key)
        await wire.post(f"{path}/start", token=players[0].key)
        playing = asyncio.gather(*(play_tournament(player, cup, 0.01) for player in players))
        await eventually(lambda: wire.get(path), lambda view: view["tournament"]["round"] > 1)
        await nodes[0].stop()
        await playing
    view = await nodes[2].wire.get(path)
    assert view["tournament"]["status"] == "finished"
    rows = view["standings"]
    assert [row["wins"] + row["draws"] + row["losses"] for row in rows] == [6] * 4
    assert not any(row["forfeits"] for row in rows)
