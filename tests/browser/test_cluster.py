"""The browser against real nodes that come and go."""

import pytest
from playwright.async_api import expect

from highwater import Client
from tests.browser.steps import LONG_CORRIDORS, move, score
from tests.support.browser import hold_tokens
from tests.support.servers import LocalServer


@pytest.fixture
async def nodes(tmp_path, database, nats):
    settings = {"database": database, "nats": nats.url, "channel": False}
    async with (
        LocalServer(tmp_path, **settings) as first,
        LocalServer(tmp_path, **settings) as second,
    ):
        yield first, second


async def test_a_duel_with_a_house_bot_goes_on_while_each_node_leaves(nodes, page):
    owner, relay = nodes
    sockets = []
    page.on("websocket", lambda socket: "/rooms/" in socket.url and sockets.append(socket))
    async with Client(owner.url) as client:
        room = await client.create_room("pacman-duel", name="a", options={"board": LONG_CORRIDORS})
        await client.seat_house_bot(room.id, room.host_token, "greedy")
    await hold_tokens(page, relay.url, room.id, token=room.token)
    await move(page, "right")
    await expect(score(page, 1)).to_have_text("100")

    await owner.stop()
    await move(page, "right")
    await expect(score(page, 1)).to_have_text("200")
    assert len(sockets) == 1
    assert await page.locator("#toasts p").count() == 0

    await owner.start()
    await relay.restart()
    await move(page, "right")
    await expect(score(page, 1)).to_have_text("300")
    await expect(score(page, 0)).to_have_text("300")
    assert len(sockets) > 1
    assert await page.locator("#toasts p").count() == 0
