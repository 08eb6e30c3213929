"""Quick match and feeds work from any node."""

import asyncio

from tests.cluster.steps import eventually
from tests.support.arena import accounts
from tests.support.wire import SMALL, Duel


async def test_strangers_on_two_nodes_are_paired_and_told_of_their_turns(nodes):
    holder, second, third = nodes
    found = await asyncio.gather(second.wire.seek("one"), third.wire.seek("two"))
    tokens = [each["token"] for each in sorted(found, key=lambda each: each["seat"])]
    duel = Duel(found[0]["room"], None, tokens)
    feed = await third.wire.feed(**{duel.id: tokens[0]})
    for call in ("begin", None, "move", None):
        await feed.shows("games", {"call": call})
        await second.wire.move(duel)
    await holder.stop()
    assert (await third.wire.seek("one")).body == found[0].body
    await second.wire.delete(f"{duel.path}/seats/1", token=tokens[1])
    await feed.shows("games", {"status": "finished"})


async def test_an_account_and_the_lobby_hear_from_other_nodes(nodes):
    first, second, third = nodes
    async with accounts(second.url, "one") as (one,):
        feed = await third.wire.feed(one.key)
        await one.enter((await one.create_tournament("cup")).id)
        await feed.shows("tournaments", {"stage": "waiting"})
        room = await one.create_room("pacman-duel", name="one", options=SMALL)
        await feed.shows("games", {"room": room.id})
        await eventually(
            lambda: first.wire.get("/v1/rooms?attended=true"), lambda lobby: lobby["rooms"]
        )
