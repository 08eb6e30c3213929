"""Pet rooms on a real server."""

import asyncio
import json
import time

import pytest

from highwater import Client, Refusal
from highwater_games.pet.body import DAY, HOUR, MINUTE
from highwater_protocol.messages import Diff, to_wire
from highwater_protocol.shapes import write
from tests.support.pets import pet_in
from tests.support.wire import until

FEED = {"do": "buy", "food": 1}


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


async def adopt(client, seed=None, **options):
    password = "open sesame" if options.get("carers") else None
    return await client.create_room(
        "pet", name="owner", options=options, password=password, seed=seed
    )


async def add_carer(client, room):
    return await client.join(room.id, "carer", password="open sesame")


async def test_play_starts_at_once_and_nobody_is_waited_for(client):
    room = await adopt(client, name="Ziggy", species="dragon")
    view = await client.room(room.id)
    assert (room.seat, view.custom, view.state["game"]["name"]) == (0, False, "Ziggy")
    assert [view.state[key] for key in ("status", "turn", "legal")] == ["playing", None, None]


async def test_a_pet_made_without_a_name_is_born_when_its_owner_sits(server, client):
    room = await client.create_room("pet")
    await server.advance(5 * HOUR)
    assert (await client.room(room.id)).state["status"] == "waiting"
    owner = await client.join(room.id, "owner")
    state = (await client.room(room.id)).state
    assert (owner.seat, state["status"], state["game"]["age_h"]) == (0, "playing", 0)


async def test_two_carers_who_act_at_the_same_moment_each_get_an_answer(client):
    room = await adopt(client, carers=2)
    first, second = await add_carer(client, room), await add_carer(client, room)
    async with (
        client.connect(room.id, first.token) as a,
        client.connect(room.id, second.token) as b,
    ):
        assert len(set(await asyncio.gather(a.act(FEED), b.act(FEED)))) == 2
        assert (await pet_in(client, room))["fullness"] == 90
        rivals = (live.act({"do": "fetch"}) for live in (a, b))
        answers = await asyncio.gather(*rivals, return_exceptions=True)
    (refused,) = [answer for answer in answers if isinstance(answer, Refusal)]
    assert (refused.code, "Pip is playing fetch" in refused.message) == ("illegal_action", True)
    assert (await pet_in(client, room))["fullness"] == 80


async def test_on_return_the_snapshot_is_the_rest_state_at_the_same_seq(server, client):
    room = await adopt(client)
    async with client.connect(room.id, room.token) as live:
        await live.act(FEED)
    await until(lambda: not server.hub.rooms[room.id].audience)
    await server.advance(3 * DAY)
    async with client.connect(room.id, room.token) as live:
        view = await client.room(room.id)
        assert (live.seq, live.state) == (view.seq, view.state)
    assert (view.seq, view.state["game"]["fullness"]) == (2, 80 - 36)


async def test_a_watched_pet_and_an_unwatched_one_end_up_the_same(server, client):
    watched, alone = await adopt(client), await adopt(client)
    async with client.connect(watched.id) as live:
        for _ in range(9):
            await server.advance(23 * HOUR + 7 * MINUTE)
        expected = await pet_in(client, alone)
        await live.wait_for(lambda state: state["game"] == expected)
    assert (expected["mood"], live.seq >= 9) == ("sick", True)


async def test_an_unattended_pet_leaves_memory_and_writes_nothing(server, client):
    room = await adopt(client)
    for _ in range(4):
        await server.advance(2 * DAY)
        assert room.id not in server.hub.rooms
    assert await server.hub.store.entries(room.id, 0) == []


async def test_downtime_and_a_date_set_back_make_no_pet_older_or_younger(
    server, client, monkeypatch
):
    room = await adopt(client)
    await server.advance(5 * HOUR)
    before = await pet_in(client, room)
    await server.stop()
    server.clock.jump(30 * DAY)
    date = time.time()
    monkeypatch.setattr(time, "time", lambda: date - 600)
    await server.start()
    assert await pet_in(client, room) == before
    await server.advance(HOUR)
    assert (await pet_in(client, room))["age_h"] == 6


async def test_the_server_counts_down_a_sleep_for_whoever_watches(server, client):
    room = await adopt(client)
    async with client.connect(room.id, room.token) as live:
        await live.act({"do": "sleep"})
        await server.advance(4 * MINUTE)
        await live.wait_for(lambda state: state["game"]["sleep"] == {"left_s": 60, "warning": True})
        await server.advance(MINUTE)
        await live.wait_for(lambda state: state["game"]["cause"] == "brain_dead")
        assert (live.state["status"], live.state["result"]) == ("playing", None)


async def test_a_round_in_progress_survives_a_restart(server, client):
    room = await adopt(client, seed=1)
    async with client.connect(room.id, room.token) as live:
        await live.act({"do": "guessing"})
        await live.act({"do": "guess", "number": 1})
    before = await client.room(room.id)
    await server.restart()
    assert await client.room(room.id) == before


async def test_a_dead_pet_is_kept_for_ninety_days(server, client):
    room = await adopt(client)
    await server.advance(100 * DAY - MINUTE)
    assert (await pet_in(client, room))["cause"] == "starved"
    await server.advance(2 * MINUTE)
    with pytest.raises(Refusal, match="no such room"):
        await client.room(room.id)


async def test_nothing_that_a_visitor_can_get_depends_on_the_number_to_guess(client):
    async def record(seed):
        room, frames = await adopt(client, seed=seed), []
        async with client.connect(room.id, room.token) as owner, client.connect(room.id) as visitor:
            visitor.listen(lambda u: isinstance(u, Diff) and frames.append(to_wire(u)))
            await owner.act({"do": "guessing"})
            seq = await owner.act({"do": "guess", "number": 1})
            await visitor.wait_for(lambda _: visitor.seq == seq)
            refusals = await asyncio.gather(
                owner.act(FEED),
                owner.act({"do": "guess", "number": 0}),
                client.board(room.id),
                return_exceptions=True,
            )
            seen = [
                frames,
                visitor.state,
                [str(refusal) for refusal in refusals],
                write(await client.room(room.id)),
                await client.log(room.id),
                await client.replay(room.id),
            ]
            seen = json.dumps(seen).replace(room.id, "ROOM")
            await owner.act({"do": "stop"})
            return seen, owner.state["game"]["diary"][-1]["text"]

    (first, its_number), (second, another) = await record("one seed"), await record("another")
    assert its_number != another
    assert first == second


async def test_visitors_cannot_act_and_an_evicted_carer_becomes_one(client):
    room = await adopt(client, carers=1)
    carer = await add_carer(client, room)
    await client.leave(room.id, carer.seat, room.token)
    with pytest.raises(Refusal) as evicted:
        await client.me(room.id, carer.token)
    async with client.connect(room.id) as visitor:
        with pytest.raises(Refusal) as watching:
            await visitor.act(FEED)
    assert (evicted.value.code, watching.value.code) == ("bad_token", "spectator")
    assert (visitor.state["status"], visitor.state["seats"][1]) == ("playing", None)
