import contextlib

import pytest

from tests.support.servers import LocalServer
from tests.support.wire import until, wire_to


@pytest.fixture
async def start_node(tmp_path, database, nats):
    """Starts a node in the test's own loop. It has a `wire` to itself."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(**settings):
            usual = {"database": database, "nats": nats.url, "channel": False}
            node = await stack.enter_async_context(LocalServer(tmp_path, **usual | settings))
            node.wire = await stack.enter_async_context(wire_to(node.url))
            return node

        yield start


@pytest.fixture
async def nodes(start_node):
    """Three that know each other. The first holds the arena."""
    started = [await start_node() for _ in range(3)]
    await until(lambda: all(len(node.services.cluster._bus.channels) >= 2 for node in started))
    return started
