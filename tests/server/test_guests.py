"""An owner's invitations, and what the server does for a player whose connection is gone."""

import aiohttp
import pytest

from highwater import Client, Refusal
from highwater_games.pet.body import MINUTE, SECOND
from tests.support.pets import pet_in, until
from tests.support.servers import server_process
from tests.support.wire import until as eventually


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


async def test_a_pet_adopted_alone_gets_a_carer_who_is_then_shut_out(server, client):
    room = await client.create_room("pet", name="owner")
    await client.invite(room.id, room.token, "first")
    carer = await client.join(room.id, "carer", password="first")
    async with client.connect(room.id, carer.token) as live:
        await live.act({"do": "buy", "food": 1})
        assert len(live.state["game"]["meanwhile"]) == len(live.state["seats"]) == 2
    with pytest.raises(Refusal, match="owner"):
        await client.invite(room.id, carer.token, "mine")

    await client.invite(room.id, room.token, None)
    await client.leave(room.id, carer.seat, room.token)
    await server.restart()
    with pytest.raises(Refusal, match="takes no guests now"):
        await client.join(room.id, "carer", password="first")
    await client.invite(room.id, room.token, "second")
    with pytest.raises(Refusal, match="not this room's password"):
        await client.join(room.id, "carer", password="first")
    for seat in (1, 2, 3):
        assert (await client.join(room.id, "friend", password="second")).seat == seat
        await client.invite(room.id, room.token, "second")
    with pytest.raises(Refusal, match="no free seat"):
        await client.join(room.id, "friend", password="second")


async def test_a_game_without_guests_takes_no_invitation(client):
    room = await client.create_room("pacman-solo", name="Ann")
    with pytest.raises(Refusal, match="no seats for guests"):
        await client.invite(room.id, room.host_token, "sesame")


async def test_only_an_owner_who_asked_wakes_the_pet_by_going(server, client):
    room = await client.create_room("pet", name="owner", options={"carers": 1}, password="p")
    carer = await client.join(room.id, "carer", password="p")
    async with client.connect(room.id, room.token, parting=True) as live:
        await live.act({"do": "sleep"})
    await until(client, room, activity="awake")

    async with client.connect(room.id, room.token) as live:
        await live.act({"do": "sleep"})
    async with client.connect(room.id, carer.token, parting=True):
        pass
    async with client.connect(room.id) as live:
        assert (live.online, live.state["game"]["activity"]) == ([False, False], "asleep")


async def test_forgetting_it_while_present_still_kills_it(server, client):
    room = await client.create_room("pet", name="owner", options={"speed": 100})
    async with client.connect(room.id, room.token, parting=True) as live:
        await live.act({"do": "sleep"})
        await server.advance(5 * MINUTE // 100)
        assert (await pet_in(client, room))["cause"] == "brain_dead"


@pytest.mark.parametrize(("answers", "activity"), [(False, "awake"), (True, "dead")])
async def test_a_link_that_falls_silent_in_the_last_seconds_of_sleep_is_noticed(
    server, wire, client, answers, activity
):
    room = await client.create_room("pet", name="owner", options={"speed": 30})
    owner = await wire.open(room.id, autoping=False)
    await owner.send(type="hello", token=room.token, parting=True)
    await owner.next()
    await owner.ask(type="act", id=1, action={"do": "sleep"})
    [peer] = server.services.peers.open
    await server.advance(5 * SECOND)
    for _ in range(5):
        await server.advance(SECOND, heartbeats=True)
        if answers:
            while (await owner.raw.receive()).type is not aiohttp.WSMsgType.PING:
                pass
            await owner.raw.pong()
            await eventually(lambda: peer.unanswered_probes == 0)
        await eventually(lambda: not peer.closed or not server.hub.rooms[room.id].audience.players)
    assert (await pet_in(client, room))["activity"] == activity


async def test_a_killed_server_wakes_the_pet_when_it_is_back(tmp_path):
    with server_process(tmp_path) as process:
        async with Client(process.url) as client:
            room = await client.create_room("pet", name="owner")
            async with client.connect(room.id, room.token, parting=True) as live:
                await live.act({"do": "sleep"})
                process.kill()
                process.wait()
    with server_process(tmp_path) as process:
        async with Client(process.url) as client:
            assert (await pet_in(client, room))["diary"][-1]["kind"] == "wake"
