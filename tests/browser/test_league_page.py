"""A first bot with only a browser, on a phone."""

import asyncio
import contextlib

from playwright.async_api import expect

from highwater.client.league import LeagueClient
from highwater.league.worker import Worker
from tests.support.browser import PHONE, assert_accessible
from tests.support.league import RUNNERS
from tests.support.servers import LocalServer

SHORT = 'def move(turn):\n    turn.note("<b>mine</b>")\n    return turn.legal[0]\n'


@contextlib.asynccontextmanager
async def runner(url):
    async with LeagueClient(url, RUNNERS) as client:
        working = asyncio.create_task(Worker(client, None).run())
        yield
        working.cancel()
        await asyncio.wait([working])


async def test_write_submit_watch_mend_and_challenge(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("highwater_server.league.bots._MOST_GAMES", 0)  # so only trials are played
    async with LocalServer(tmp_path, runner_token=RUNNERS, channel=False) as server:
        page = await open_page(f"{server.url}/league", **PHONE)
        await expect(page.get_by_text("No runner is connected")).to_be_visible()
        await page.get_by_label("Your bot's code").fill(SHORT)
        await page.get_by_role("button", name="Submit").click()
        await page.get_by_label("Name").fill("Ada")
        await page.get_by_role("button", name="Make an account").click()
        await expect(page.get_by_text("It will be tried when a runner connects")).to_be_visible()
        await expect(page.get_by_label("Your bot's code")).to_have_value(SHORT)

        async with runner(server.url):
            await expect(page.get_by_text("Version 1 works")).to_be_visible()
            await expect(page.locator(".latest canvas").first).to_be_visible()
            await assert_accessible(page)
            broken = {"name": "v2.py", "mimeType": "text/plain", "buffer": b"def move(turn) oops"}
            await page.locator("[type=file]").set_input_files(broken)
            await expect(page.locator(".log")).to_contain_text("SyntaxError")
            await expect(page.get_by_text("Version 1 plays on")).to_be_visible()

            await page.get_by_role("link", name="playing").click()
            await expect(page.get_by_text("<b>mine</b>")).to_be_visible()
            await page.go_back()
            await page.get_by_role("button", name="Challenge Ada").click()
            await expect(page.get_by_text("Your turn").first).to_be_visible()
