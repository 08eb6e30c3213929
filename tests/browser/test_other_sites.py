"""The JavaScript client in a page of another origin."""

import json
import re
from pathlib import Path

import pytest
from aiohttp import web
from playwright.async_api import expect

from tests.support.relay import Relay
from tests.support.servers import LocalServer
from tests.support.wire import wire_to

MANUAL = (Path(__file__).parents[2] / "docs/javascript-client.md").read_text("utf-8")
PAGE = re.search("```html\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
async def site(aiohttp_server):
    """Serves its `page`."""

    async def serve(request):
        return web.Response(text=site.page, content_type="text/html")

    app = web.Application()
    app.router.add_get("/", serve)
    site = await aiohttp_server(app)
    site.origin, site.page = f"http://127.0.0.1:{site.port}", ""
    return site


async def test_the_manuals_page_follows_a_room_and_moves_across_a_cut(page, site, tmp_path):
    async with (
        LocalServer(tmp_path, allow_origins=[site.origin]) as server,
        Relay(server.port) as relay,
        wire_to(server.url) as wire,
    ):
        made = await wire.create(name="left", options={"board": "XXXXXXXX\nXP++++QX\nXXXXXXXX"})
        path = f"/v1/rooms/{made['id']}"
        site.page = PAGE.replace("http://127.0.0.1:8717", relay.url).replace("K7M2QX", made["id"])
        await page.goto(site.origin)
        await expect(page.locator("pre")).to_contain_text('"playing"')
        moved = await wire.post(f"{path}/actions", {"action": "right"}, token=made["token"])
        await expect(page.locator("pre")).to_contain_text('"turn":1')

        relay.stall(replies_only=True)
        await page.keyboard.press("ArrowLeft")
        await wire.get(f"{path}?after={moved['seq']}")
        await wire.post(f"{path}/actions", {"action": "right"}, token=made["token"])
        relay.cut()
        await expect(page.locator("pre")).to_contain_text('"pos":[1,3]')
        await page.keyboard.press("ArrowLeft")
        await expect(page.locator("pre")).to_contain_text('"pos":[1,4]')
        assert json.loads(await page.locator("pre").inner_text()) == await wire.state(made["id"])
        await page.close()


async def test_a_page_that_is_not_allowed_is_told_the_cure(page, site, live_server):
    await page.goto(site.origin)
    connect = """async (server) => (await import(`${server}/v1/highwater.mjs`))
        .connect(`${server}/r/K7M2QX`).catch((error) => error.message)"""
    assert f"--allow-origin {site.origin}" in await page.evaluate(connect, live_server.url)
    async with wire_to(live_server.url) as wire:
        refused = await wire.get("/v1/rooms", headers={"Origin": site.origin})
        assert refused.refusal == (403, "bad_origin")
