import asyncio

import pytest

from highwater_server.cluster.bus import Bus
from highwater_server.cluster.messages import Leaving
from highwater_server.store.interface import StoreError
from tests.support.services import Nats


async def _reset_while_sending(nats, passes_between_items):
    losses = []
    bus = Bus(losses.append)
    await bus.connect(nats.url)
    await bus.listen("this")
    await bus.ping()
    nats.freeze()  # what it leaves unread makes its end a reset
    for loop_pass in range(200):
        if loop_pass % passes_between_items == 0:
            bus.to("other").send(Leaving())
        if loop_pass == 50:
            nats.process.kill()
            nats.process.wait()
        await asyncio.sleep(0)
    assert len(losses) == 1
    with pytest.raises(StoreError):
        await bus.ping()
    await bus.close()


@pytest.mark.parametrize("passes_between_items", [1, 2, 3])
def test_a_reset_is_reported_though_messages_wait_to_be_sent(passes_between_items):
    uvloop = pytest.importorskip("uvloop", reason="only its closed transports raise on a write")
    with Nats() as nats:
        uvloop.run(_reset_while_sending(nats, passes_between_items))
