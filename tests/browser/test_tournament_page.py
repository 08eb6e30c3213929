"""Running a tournament from the browser, and the words that its forms use."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.steps import CORRIDOR, button
from tests.support.admin import ADMIN, administered
from tests.support.arena import TINY, accounts, next_game, resign
from tests.support.browser import PHONE, assert_accessible

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
LONG = "Wolfeschlegelsteinhausen "
_SIGN_IN = "async (key) => (await import('./static/kit/storage.js')).remember('key', key)"
_CUT_OFF = """() => [...document.querySelectorAll('.entry, .match')].filter((item) => {
    const [own, box] = [item, item.closest('.fitted')].map((each) => each.getBoundingClientRect());
    return own.bottom > Math.min(box.bottom, innerHeight) + 1 || own.right > box.right + 1;
}).length"""


@pytest.fixture
async def url(tmp_path):
    async with administered(tmp_path, clock=None) as (server, _):
        yield server.url


async def test_an_organiser_hosts_from_a_phone_and_is_told_what_is_wrong(open_page, url):
    page = await open_page(f"{url}/arnea", **PHONE)
    await expect(page.get_by_role("heading", name="No such page")).to_be_visible()
    await page.get_by_role("link", name="Arena").click()
    await button(page, "Sign in").click()
    old = page.get_by_label("Or your key")
    await old.fill("letmein")
    await old.press("Enter")
    await expect(old).to_have_accessible_description("That is not a key: keys begin with hw_key")
    assert (await old.bounding_box())["width"] > 300
    await page.get_by_label("Name").fill("teacher")
    await button(page, "Make an account").click()
    key = await page.get_by_role("textbox", name="Your key", exact=True).input_value()
    await button(page, "Later").click()

    await button(page, "Host a tournament").click()
    await page.get_by_label("Name", exact=True).fill("Cup")
    await page.get_by_label("Rounds", exact=True).fill("2")
    await page.get_by_label("Seconds to show up").fill("45")
    move = page.get_by_label("Free seconds a move")
    await move.fill("0")
    await page.get_by_label("Seconds in reserve").fill("0")
    await button(page, "Open the sign-up").click()
    await expect(move).to_have_accessible_description(
        "The clock leaves no time to move: allow some seconds for a move, or in reserve"
    )
    await move.fill("7")
    await page.locator("dialog details").evaluate("(box) => (box.open = true)")
    rows = page.locator("[name='options.rows']")
    await rows.evaluate("(box) => (box.min = '')")
    await rows.fill("0")
    await button(page, "Open the sign-up").click()
    await expect(page.locator(".fault")).to_contain_text("Rows must be from")
    await rows.fill("8")
    await button(page, "Open the sign-up").click()
    await expect(
        page.get_by_text("7 s a move, 0 s in reserve, and 45 s to show up.")
    ).to_be_visible()
    await page.locator(".qr").evaluate("(image) => image.decode()")
    code = page.url[-6:]

    await page.goto(url)
    await page.get_by_label("Room code").fill(f"{code[:3]} {code[3:]}".lower())
    await page.keyboard.press("Enter")
    await button(page, "Delete").click()
    await button(page, "Delete the tournament").click()
    await button(page, "Account").click()
    await button(page, "Sign out").click()
    await expect(page.get_by_text("You have not saved your key.")).to_be_visible()
    await expect(page.get_by_role("textbox", name="Your key")).to_have_value(key)


@pytest.mark.parametrize(("players", "kind"), [(5, "knockout"), (30, "swiss"), (200, "swiss")])
async def test_a_projector_shows_everyone(open_page, url, players, kind):
    names = [f"{LONG if n % 4 == 0 else 'Team '}{n}" for n in range(players)]
    async with accounts(url, *names) as entrants:
        cup = await entrants[0].create_tournament("Winter cup", format=kind, options=TINY)
        await asyncio.gather(*(each.enter(cup.id) for each in entrants))
        page = await open_page(cup.url, **PROJECTOR)
        await expect(page.locator(".entry").first).to_be_visible()
        await entrants[0].start_tournament(cup.id)
    await expect(page.locator(".top .winner")).to_have_text("0 – 0")  # noqa: RUF001
    assert await page.evaluate(_CUT_OFF) == 0
    seen, turn = set(), button(page, "Next page of the standings")
    assert await turn.is_visible() == (players > 30)
    for _ in range(12):
        seen |= set(await page.locator(".entry bdi").all_inner_texts())
        if len(seen) < players:
            await turn.click()
    assert seen == set(names)
    if players == 30:
        await expect(page.locator(".match")).to_have_count(15)


async def test_an_entrant_sits_by_link_goes_out_and_sees_an_outage_and_a_deletion(open_page, url):
    async with accounts(url, f"{LONG}1", "b", "c", "d") as (me, *others):
        cup = await me.create_tournament("Cup", format="knockout", options={"board": CORRIDOR})
        await asyncio.gather(*(each.enter(cup.id) for each in (me, *others)))
        await me.start_tournament(cup.id)
        page = await open_page(f"{url}/api", **PHONE)
        await page.evaluate(_SIGN_IN, me.key)
        await page.goto(f"{url}/r/{(room := await next_game(me, cup.id))}")
        await expect(button(page, "Resign")).to_be_visible()
        await expect(page.locator(".deadline")).to_contain_text("1:")
        await page.goto("about:blank")
        await resign(me, room)
        await resign(me, await next_game(me, cup.id))
    await page.goto(f"{cup.url}/?from=chat")
    await expect(page.locator(".hero")).to_contain_text("You went out in round 1.")
    await assert_accessible(page)

    await page.route("**/v1/tournaments/*", lambda route: route.abort())
    await expect(page.get_by_text("No connection to the server.")).to_be_visible()
    await page.unroute("**/v1/tournaments/*")
    admin = await open_page(f"{url}/admin#token={ADMIN}")
    await button(admin, f"Delete tournament {cup.id}").click()
    await button(admin, "Delete the tournament").click()
    await expect(page.get_by_role("heading", name="Deleted")).to_be_visible()
