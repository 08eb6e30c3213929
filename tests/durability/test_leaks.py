"""What the churn benchmark measures in bytes, checked exactly in objects."""

import gc
import random
from collections import Counter

from highwater_games import Game
from tests.benchmarks.churn import duel, watch_briefly
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import until, wire_to


def _live_objects():
    gc.collect()
    kinds = Counter(map(type, gc.get_objects()))
    return Counter({kind: n for kind, n in kinds.items() if _is_the_servers(kind)})


def _is_the_servers(kind):
    packages = ("highwater_server.", "aiohttp.web")
    return Game in kind.__mro__ or str(kind.__module__).startswith(packages)


async def test_rooms_and_sockets_that_have_come_and_gone_leave_nothing_in_memory(tmp_path):
    rng = random.Random(1)

    async def churn_and_rest():
        async with wire_to(server.url) as wire:
            for visit in (duel, watch_briefly) * 12:
                await visit(wire, rng, Counter())
        await until(lambda: not server.services.peers.open)
        await server.advance(100_000)
        return _live_objects()

    async with LocalServer(tmp_path, ManualClock(), channel=False) as server:
        warm = await churn_and_rest()
        assert await churn_and_rest() - warm == {}
        assert server.hub.rooms == {}
