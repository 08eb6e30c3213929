"""The example package, installed by pip, and what happens when a package's view is broken."""

import asyncio
import functools
import importlib
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from highwater.terminal import flows
from highwater.terminal.entering import sit_down
from tests.browser.steps import button, card, room_of, status
from tests.support.browser import PHONE, assert_accessible, hold_tokens
from tests.support.terminal import known_server, run_command, start, terminal, visiting

pytestmark = pytest.mark.usefixtures("light_cycles")

SOURCE = Path(__file__).parents[2] / "examples/light-cycles"
FAILED = "This game's own view failed"


@pytest.fixture
async def known(live_server, tmp_path):
    async with known_server(live_server.url, tmp_path / "config") as found:
        yield found


def test_it_imports_only_public_names():
    text = "\n".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    imports = re.findall(r"from (highwater(?!_light)\S*) import (\([^)]*|.*)", text)
    assert {module for module, _ in imports} == {"highwater_games", "highwater.terminal.kit"}
    for module, names in imports:
        assert set(re.findall(r"\w+", names)) <= set(importlib.import_module(module).__all__)


async def test_a_browser_and_a_terminal_ride_against_each_other(open_page, known):
    page = await open_page(known.client.server)
    art = card(page, "Light cycles").locator("img")
    await expect(art).to_have_attribute("src", re.compile("packages/light-cycles/art.svg"))
    await art.evaluate("(image) => image.decode()")
    await button(card(page, "Light cycles"), "More options").click()
    await page.get_by_role("radio", name="Step by step").check()
    await assert_accessible(page)
    await button(page.get_by_role("dialog"), "Start").click()
    room = await room_of(page)
    about = await known.client.room(room)
    assert (about.options["rows"], about.clock) == (10, None)

    ways = [cycle["heading"] for cycle in about.state["game"]["cycles"]]
    async with visiting(known, await sit_down(known, room, "tim", None)) as screen:
        await expect(status(page)).to_have_text("Steer to start")
        await screen.sees("Steer to start")
        while not screen.room.state["result"]:
            step = screen.room.state["game"]["step"]
            await page.keyboard.press(f"Arrow{ways[0].title()}")
            await expect(status(page)).to_have_text("tim to move")
            await screen.press(ways[1])
            await screen.until(lambda step=step: screen.room.state["game"]["step"] > step)
        # They start opposite each other, so riding straight on ends at the walls together.
        await screen.sees("A draw.", "✕")
    await expect(status(page)).to_have_text("A draw")
    await expect(page.locator("canvas.board")).to_be_visible()


async def test_eight_riders_fit_a_phone_and_ride_on_by_themselves(open_page, known):
    page = await open_page(known.client.server, **PHONE)
    eight = await page.get_by_role("option", name="Eight riders").get_attribute("value")
    await page.get_by_label("Kind of Light cycles").select_option(eight)
    await button(card(page, "Light cycles"), "Play a bot").click()
    await expect(status(page)).to_have_text("Steer to start")
    await assert_accessible(page)
    pad = await page.locator(".pad").bounding_box()
    assert pad["y"] + pad["height"] <= PHONE["viewport"]["height"]
    colours = "(chips) => chips.map((chip) => getComputedStyle(chip).backgroundColor)"
    assert len(set(await page.locator(".chip").evaluate_all(colours))) == 8
    state = (await known.client.room(await room_of(page))).state
    await button(page, state["game"]["cycles"][0]["heading"]).tap()
    await expect(page.locator(".note").first).to_have_text(re.compile("[2-9]"))


async def test_the_terminal_offers_presets_first(known):
    async with terminal(functools.partial(flows.home, known)) as screen:
        await screen.sees("Light cycles")
        await screen.press("end", "enter")
        await screen.sees("◂ Duel ▸")
        await screen.press("right", "right")
        await screen.sees("Eight riders, 8 seats")
        await screen.press("end", "up", "up", "enter")
        await screen.sees("Steer to start", "8 expert")
        assert screen.room.options["cruise_ms"]


async def test_a_preset_is_played_from_a_pipe(tmp_path):
    play = ("play", "light-cycles", "--preset", "slow", "--set", "players=3", "--bot", "careful")
    done = await asyncio.to_thread(run_command, tmp_path, *play, typed="/resign\n/show\n")
    assert done.returncode == 0, done.stderr
    assert len(re.search(r"^[.1-3]+$", done.stdout, re.M)[0]) == 10
    assert "3 is careful (3)" in done.stdout


async def test_a_broken_browser_view_gives_way_to_the_generic_one(page, known):
    [ticket] = (await start(known, "light-cycles", bot="random")).tickets
    for broken in (
        "syntax error",
        "export const mount = () => ({ update() { null.x } })",
        "export const mount = () => ({ update() { requestAnimationFrame(() => null.x) } })",
    ):
        answer = {"body": broken, "content_type": "text/javascript"}
        await page.route("**/light-cycles/view.js", lambda route, _, a=answer: route.fulfill(**a))
        await hold_tokens(page, known.client.server, ticket.room, token=ticket.token)
        await expect(page.locator(".stage")).to_contain_text(FAILED)
        await expect(page.locator(".choices button")).to_have_count(3)


@pytest.mark.parametrize("method", ["__init__", "show", "render"])
async def test_a_broken_terminal_view_gives_way_to_the_generic_one(known, monkeypatch, method):
    monkeypatch.setattr(f"highwater_light_cycles.terminal.CyclesView.{method}", lambda *_: 1 / 0)
    async with visiting(known, await start(known, "light-cycles", bot="random")) as screen:
        await screen.sees("own view failed", "step: 0")
        await screen.press("enter")
        await screen.sees("step: 1")
