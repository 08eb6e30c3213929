"""Real nodes behind the Caddyfile that Compose uses."""

import asyncio
import contextlib

import pytest

from highwater import Client
from tests.cluster.processes import node_processes
from tests.cluster.steps import ROOMY, eventually
from tests.support.services import Caddy
from tests.support.wire import wire_to

pytestmark = pytest.mark.timeout(300)


async def _move(players):
    mover = players[players[0].state["turn"]]
    seq = await mover.act(mover.state["legal"][0])
    for player in players:
        await player.wait_for(lambda _, player=player: player.seq == seq)


async def test_games_go_on_through_a_rolling_restart(tmp_path, database, nats):
    async with contextlib.AsyncExitStack() as stack:
        nodes = await stack.enter_async_context(node_processes(2, tmp_path, database, nats.url))
        caddy = stack.enter_context(Caddy(tmp_path, [node.url for node in nodes]))
        client = await stack.enter_async_context(Client(caddy.url))
        duels = []
        for _ in range(4):
            made = await client.create_room("pacman-duel", name="a", options=ROOMY, clock=None)
            tokens = made.token, (await client.join(made.id, "b")).token
            sockets = [client.connect(made.id, token) for token in tokens]
            duels.append([await stack.enter_async_context(socket) for socket in sockets])
        first_seq, moves = duels[0][0].seq, 0

        for node in nodes:
            stopping = asyncio.create_task(node.terminate())
            while not stopping.done():
                await asyncio.gather(*map(_move, duels), asyncio.sleep(0.05))
                moves += 1
            assert stopping.result() == 0
            await node.start()

        await asyncio.gather(*map(_move, duels))
        for first, second in duels:
            stored = await client.room(first.id)
            assert stored.seq == first_seq + moves + 1
            assert stored.state == first.state == second.state
        wire = await stack.enter_async_context(wire_to(caddy.url))
        await eventually(lambda: wire.get("/readyz"), lambda reply: reply.status == 200)
        assert (await wire.get("/metrics")).status == 404
