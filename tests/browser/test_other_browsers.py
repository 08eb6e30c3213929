"""Browsers other than today's Chromium."""

import shutil
import subprocess
from pathlib import Path

from playwright.async_api import expect

from tests.browser.steps import CORRIDOR
from tests.support.firefox import firefox
from tests.support.programs import lacking

ROOT = Path(__file__).parents[2]
ENTER, LEFT = "\ue007", "\ue012"


def lacked_in(folder):
    if not (shutil.which("node") and (ROOT / "node_modules/@mdn").exists()):
        lacking("MDN's compatibility data is not installed: run `npm ci`")
    script = ROOT / "scripts/oldest-browsers.mjs"
    return subprocess.run(["node", script], cwd=folder, capture_output=True, text=True).stderr


def test_nothing_is_used_that_the_oldest_browsers_lack():
    assert lacked_in(ROOT) == ""


def test_what_they_lack_is_found(tmp_path):
    for folder in ("clients/highwater", "examples"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "examples/a.js").write_text("AbortSignal.any(a.toSorted(), b.showPopover())")
    (tmp_path / "examples/a.css").write_text("a { b { color: light-dark(red, tan) } }")
    found = {line.split()[1] for line in lacked_in(tmp_path).splitlines()}
    assert found == {"AbortSignal.any", ".showPopover", "nesting", "light-dark"}


async def test_only_an_older_browser_is_told_what_it_needs(page, live_server):
    notice = page.get_by_text("It needs Safari 16.4")
    await page.goto(f"{live_server.url}/replay")
    await expect(notice).to_have_count(0)
    await page.add_init_script("delete window.DecompressionStream")
    await page.route("**/main.js", lambda route: route.abort())
    for path in ("replay", "admin"):
        await page.goto(f"{live_server.url}/{path}")
        await expect(notice).to_be_visible()


async def test_a_message_is_seen_over_a_dialog_and_outlives_it(page, live_server):
    await page.goto(f"{live_server.url}/replay")
    await page.evaluate(
        "import('./static/kit/dom.js').then((m) => [m.dialog('Over'), m.toast('Seen '.repeat(99))])"
    )
    await expect(page.locator("dialog #toasts p")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(page.locator("body > #toasts p")).to_be_visible()


async def test_a_duel_in_firefox(live_server, client, tmp_path_factory):
    room = await client.create_room("pacman-duel", name="left", options={"board": CORRIDOR})
    status = "document.querySelector('.status')?.textContent"
    async with (
        firefox(tmp_path_factory.mktemp("firefox")) as tab,
        client.connect(room.id, room.token) as other,
    ):
        await tab.go(f"{live_server.url}/r/{room.id}")
        await tab.until("document.activeElement.matches('input')")
        await tab.press(ENTER)
        for moves in (1, 2):
            await other.wait_for(lambda _: other.my_turn)
            await other.act("right")
            await tab.until(f"{status} === 'Your turn'")
            await tab.press(LEFT)
            await other.wait_for(
                lambda state, n=moves: state["game"]["players"][1]["pos"][1] == 6 - n
            )
        await tab.until(f"/draw/i.test({status})")
        board = "document.querySelector('canvas.board').getContext('2d')"
        await tab.until(f"{board}.getImageData(0, 0, 99, 99).data.some((byte) => byte)")
        assert other.state["result"]["outcomes"] == ["draw", "draw"]
