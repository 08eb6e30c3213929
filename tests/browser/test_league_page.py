"""A first bot with only a browser, on a phone."""

import asyncio
import contextlib
import csv
import zipfile

from playwright.async_api import expect

from highwater.client.league import LeagueClient
from highwater.league.worker import Worker
from tests.support.browser import PHONE, assert_accessible
from tests.support.league import DUEL, RUNNERS, league_clients, working
from tests.support.servers import LocalServer

SHORT = 'def move(turn):\n    turn.note("<b>mine</b>")\n    return turn.legal[0]\n'
SIGN_IN = "async (key) => (await import('./static/kit/storage.js')).remember('key', key)"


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
        await page.get_by_role("button", name="I have saved it").click()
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


async def test_another_device_shows_the_newest_version_and_loses_no_changes(open_page, tmp_path):
    async with (
        LocalServer(tmp_path, runner_token=RUNNERS, channel=False) as server,
        league_clients(server, "Ada") as (_, ada),
    ):
        await ada.submit(DUEL, "mine.py", SHORT.encode())
        page = await open_page(f"{server.url}/replay", **PHONE)
        await page.evaluate(SIGN_IN, ada.key)
        await page.goto(f"{server.url}/league")
        await expect(code := page.get_by_label("Your bot's code")).to_have_value(SHORT)
        await code.fill("# changed")
        await page.reload()
        await page.get_by_role("button", name="Edit").click()
        await page.get_by_role("button", name="No", exact=True).click()
        await expect(code).to_have_value("# changed")
        await page.get_by_role("button", name="Submit").dblclick(delay=80)
        await expect(page.get_by_text("Version 2 is waiting")).to_be_visible()
        assert len((await ada.bot((await ada.account()).id, DUEL)).versions) == 2


async def test_a_teacher_sets_a_deadline_and_downloads_everything(open_page, tmp_path):
    async with (
        LocalServer(tmp_path, runner_token=RUNNERS, channel=False) as server,
        league_clients(server, "teacher", '=1+"é"') as (stepped, teacher, student),
    ):
        cup = await teacher.create_tournament("cup")
        await working(teacher, stepped)
        await working(student, stepped)
        await student.enter_bot(cup.id)
        page = await open_page(f"{server.url}/replay")
        await page.evaluate(SIGN_IN, teacher.key)
        await page.goto(cup.url)
        await expect(page.get_by_role("button", name="Enter my bot")).to_be_in_viewport()
        await page.get_by_label("Deadline").fill("2099-01-02T03:04")
        await page.get_by_role("button", name="Set the deadline").click()
        await expect(page.get_by_text("They are frozen on Jan 2")).to_be_visible()
        await page.get_by_role("button", name="Enter my bot").click()
        await page.get_by_role("button", name="Enter it").click()
        await expect(page.get_by_text("Version 1 of your bot plays for you")).to_be_visible()
        await page.get_by_role("button", name="Start").click()

        async def downloaded(what):
            async with page.expect_download() as download:
                await page.get_by_role("button", name=f"Download the {what}").click()
            return await (await download.value).path()

        names = zipfile.ZipFile(await downloaded("submissions")).namelist()
        assert sorted(name.partition(" (")[0] for name in names) == ["1__é", "teacher"]
        rows = csv.DictReader((await downloaded("standings")).read_text("utf-8-sig").splitlines())
        assert {row["name"]: row["version"] for row in rows} == {"teacher": "1", '\'=1+"é"': "1"}
