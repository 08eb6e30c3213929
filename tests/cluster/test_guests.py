"""A pet's owner and carers may be on any node."""

import pytest

from highwater import Client, Refusal
from tests.support.pets import until


async def test_a_carer_is_invited_and_shut_out_through_other_nodes(nodes):
    async with Client(nodes[0].url) as home:
        room = await home.create_room("pet", name="owner")
    async with Client(nodes[1].url) as owner, Client(nodes[2].url) as friend:
        await owner.invite(room.id, room.token, "sesame")
        carer = await friend.join(room.id, "carer", password="sesame")
        with pytest.raises(Refusal, match="owner"):
            await friend.invite(room.id, carer.token, "mine")
        await owner.invite(room.id, room.token, None)
        await owner.leave(room.id, carer.seat, room.token)
        with pytest.raises(Refusal, match="takes no guests now"):
            await friend.join(room.id, "carer", password="sesame")


async def test_an_owner_who_goes_or_falls_silent_on_another_node_wakes_the_pet(nodes):
    async with Client(nodes[0].url) as home, Client(nodes[1].url) as away:
        room = await home.create_room("pet", name="owner")
        async with away.connect(room.id, room.token, parting=True) as live:
            await live.act({"do": "sleep"})
        await until(home, room, activity="awake")

        silent = await nodes[1].wire.open(room.id, autoping=False)
        await silent.send(type="hello", token=room.token, parting=True)
        await silent.next()
        await silent.ask(type="act", id=2, action={"do": "sleep"})
        pet = await until(home, room, activity="awake")
    assert nodes[1].services.peers.dropped["silent"] == 1
    assert pet["stamina"] <= 55  # a point for each two seconds of sleep
