"""One side of a duel, as a program: `lan_player.py SERVER` hosts and `lan_player.py LINK` joins."""

import asyncio
import json
import random
import sys

from highwater import Client
from highwater.client.rest import split_invite


async def play(address):
    joining = "/r/" in address
    async with Client(split_invite(address)[0] if joining else address) as client:
        if joining:
            link, token = address, (await client.join(address, "guest")).token
        else:
            made = await client.create_room("pacman-duel", name="host", seed=1)
            link, token = made.url, made.token
            print(link, flush=True)
        async with client.connect(link, token) as room:
            dice = random.Random(room.seat)
            while not (await room.wait_for(lambda s: room.my_turn or s["result"]))["result"]:
                await room.act(dice.choice(room.state["legal"]))
            print(json.dumps(room.state))


asyncio.run(asyncio.wait_for(play(sys.argv[1]), 90))
