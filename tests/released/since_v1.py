"""What a server can store that the first release could not. Every set but v1 has these.

The game with secrets is `auction`, which `outside_games` installs.
"""

import base64

from highwater import Client
from highwater.client.league import LeagueClient
from tests.support.arena import accounts, next_game, with_time
from tests.support.auction import AuctionRoom
from tests.support.league import DUEL, league_clients, working

CAPTURE = "pacman-capture"
_WAITING_BOT = b"greedy"


async def fill(server, wire):
    """Gives the rooms, and under `later` the rest. Its `reads` are paths, each with a token."""
    rooms = {
        "sealed": await _auction(wire, 0, 1, 2, 0),
        "revealed": await _auction(wire, *[0, 1, 2] * 3),
        "garden": await _garden(server),
        "capture": _held(made := await wire.create(CAPTURE, name="left", seed=1)),
    }
    taken = await wire.post(f"/v1/rooms/{made['id']}/seats", {"name": "right"})
    rooms["capture"]["tokens"].append(taken["token"])
    sealed = rooms["sealed"]
    reads = {
        f"sealed for {seat}": (f"/v1/rooms/{sealed['id']}", token)
        for seat, token in enumerate(sealed["tokens"])
    }
    reads["revealed for all"] = (f"/v1/rooms/{rooms['revealed']['id']}?seat=all", None)
    reads |= await _rate_another_game(server)
    author, bots_reads = await _submit(server)
    return {"rooms": rooms, "later": {"reads": reads | bots_reads, "author": author}}


async def use(server, wire, held):
    """The sealed card counts, the garden is open, and the league tries the version that waited."""
    room = AuctionRoom(wire, **held["rooms"]["sealed"])
    sealed = (await room.state(0))["private"]["sealed"]
    assert sealed not in repr(await room.state(1))
    await room.play(1, 2)
    assert sealed in (await room.state())["game"]["shown"]

    pet = held["rooms"]["garden"]
    async with Client(server.url) as client, client.connect(pet["id"], pet["tokens"][0]) as live:
        await live.act({"do": "yard"})
        assert live.state["game"]["activity"] == "fetch"

    player, key = held["later"]["author"]
    async with league_clients(server) as (runner, _), LeagueClient(server.url, key) as author:
        job = await runner.take()
        assert base64.b64decode((await runner.job_file(job, player)).base64) == _WAITING_BOT
        await runner.do(job)
        assert all(version.trial for version in (await author.bot(player, DUEL)).versions)


def _held(made):
    return {"id": made["id"], "host": made["host_token"], "tokens": [made["token"]]}


async def _auction(wire, *movers):
    room = await AuctionRoom.open(wire, {"seats": 3, "rounds": 3}, seed=1)
    await room.play(*movers)
    return {"id": room.id, "host": room.host, "tokens": room.tokens}


async def _garden(server):
    """A pet that has earned a ball."""
    async with Client(server.url) as client:
        room = await client.create_room("pet", name="left", seed=1)
        async with client.connect(room.id, room.token) as live:
            await live.act({"do": "garden"})
            while live.state["game"]["cash"] < 20:
                await live.act({"do": "guessing"})
                while guess := live.state["game"]["guess"]:
                    await live.act({"do": "guess", "number": (guess["low"] + guess["high"]) // 2})
            await live.act({"do": "shop", "thing": "ball"})
    return {"id": room.id, "host": room.host_token, "tokens": [room.token]}


async def _rate_another_game(server):
    async with accounts(server.url, "blue", "red") as (blue, red):
        room, _ = await with_time(server, *(next_game(each, game=CAPTURE) for each in (blue, red)))
        await red.leave(room, (await red.me(room, red.key)).seat, red.key)
        room = await next_game(red, game=CAPTURE)
        await red.leave(room, (await red.me(room, red.key)).seat, red.key)
        assert (await blue.account(game=CAPTURE)).rating > (await blue.account()).rating
    return {
        "capture ladder": (f"/v1/ladder?game={CAPTURE}", None),
        "capture player": (f"/v1/players/{blue.id}?game={CAPTURE}", None),
    }


async def _submit(server):
    """One version that has played, with notes, and another that waits for its trial."""
    async with league_clients(server, "author") as (runner, author):
        await working(author, runner, "noting")
        await runner.do()
        room = (await author.player(author.id)).games[-1].room
        await author.submit(DUEL, "bot.py", _WAITING_BOT)
    bot = f"/v1/league/bots/{author.id}"
    paths = {"bot": bot, "file": f"{bot}/file?version=1", "notes": f"{bot}/notes/{room}"}
    reads = {f"league {name}": (path, author.key) for name, path in paths.items()}
    return (author.id, author.key), reads
