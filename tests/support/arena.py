"""Accounts and arranged games, played through the SDK."""

import asyncio
import contextlib

from highwater import ArenaClient

TINY = {"rows": 5, "cols": 6, "stall_limit": 8}


@contextlib.asynccontextmanager
async def accounts(url, *names, **more):
    """A client for each new account. Each has its account's `id` and `name`."""
    async with contextlib.AsyncExitStack() as stack:
        clients = []
        for name in names:
            clients.append(client := await stack.enter_async_context(ArenaClient(url)))
            client.id, client.name = (await client.register(name, **more)).player.id, name
        yield clients


async def resign(client, room):
    """Give up an arranged game, and return its starting board."""
    seat = (await client.me(room, client.key)).seat
    await client.leave(room, seat, client.key)
    return await client.board(room, at="start")


async def play_out(client, room_id, pause_s=0):
    """Make the first legal move until the game ends."""
    async with client.connect(room_id, client.key) as room:
        while True:
            await room.wait_for(lambda state: room.my_turn or state["result"])
            if room.state["result"]:
                return
            await asyncio.sleep(pause_s)
            await room.act(room.state["legal"][room.seq // 2 % len(room.state["legal"])])


async def play_tournament(client, tournament, pause_s=0):
    async for room in client.arranged_games(tournament):
        await play_out(client, room, pause_s)


async def with_time(server, *work):
    """Wait for some work while a manual clock runs, a tenth of a second at a time."""
    tasks = [asyncio.ensure_future(each) for each in work]
    while (await asyncio.wait(tasks, timeout=0.01))[1]:
        await server.advance(100)
    return [task.result() for task in tasks]


async def next_game(client, tournament=None, game=None):
    async with contextlib.aclosing(client.arranged_games(tournament, game=game)) as games:
        return await anext(games, None)
