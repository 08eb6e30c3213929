import pytest
from playwright.async_api import expect

from highwater import Client
from tests.browser.steps import KEYS, button, card, room_of, score, status
from tests.support.browser import PHONE, assert_accessible, hold_tokens

MOBBED = {"size": 7, "houses": 0, "bullies": 20, "phantoms": 0}
"""Wherever he stands, a bully is next to him."""


@pytest.fixture
async def client(server):
    async with Client(server.url) as connected:
        yield connected


def town(page):
    return page.get_by_role("img", name="The town")


async def test_a_host_starts_a_day_from_the_form_watches_it_end_and_repeats_it(server, open_page):
    page = await open_page(server.url)
    await card(page, "Milhouse").get_by_role("button", name="Options").click()
    await page.get_by_label("Classic day").check()
    await page.get_by_text("More options").click()
    await page.get_by_role("dialog").get_by_label("Name", exact=True).fill("<b>x</b>")
    await page.get_by_label("Seed").fill("3")
    await button(page, "Start").click()
    first = await room_of(page)
    await expect(status(page)).to_have_text("Step 0")

    await server.advance(60_000)
    await expect(page.locator(".banner")).to_have_text("Murdered by pantsat step 134, with $61")
    await expect(page.locator(".figures")).to_have_text("$61 money9 pants0 health")
    await expect(card(page, "The story so far")).to_contain_text("Kearney punches <b>x</b>")
    await assert_accessible(page)

    await button(page, "The same seed again").click()
    await expect(status(page)).to_have_text("Step 0")
    assert await room_of(page) != first
    await server.advance(60_000)
    await expect(page.locator(".banner")).to_contain_text("at step 134, with $61")

    second = await room_of(page)
    watcher = await open_page(page.url)
    await expect(watcher.locator(".lead")).to_contain_text("Seed 3")
    await button(page, "Another run").click()
    await expect(status(page)).to_have_text("Step 0")
    await expect(status(watcher)).to_have_text("Step 0")
    await button(page, "Pause").click()
    await expect(status(watcher)).to_have_text("Paused · Step 0")
    assert await room_of(page) != second


async def test_a_late_joiner_on_a_phone_gets_the_story_and_then_bubbles(server, client, open_page):
    taunt = "<i>Boo</i> " + "o" * 180
    options = MOBBED | {"punch_chance": 0, "taunts": [taunt]}
    room = await client.create_room("milhouse", seed=1, options=options)
    await server.advance(1000)
    page = await open_page(color_scheme="dark", **PHONE)
    await page.goto(room.url)
    await expect(card(page, "The story so far").locator("li").first).to_contain_text(taunt)
    await expect(page.locator(".bubble")).to_have_count(0)
    await assert_accessible(page)

    await server.advance(250)
    await expect(page.locator(".bubble").first).to_have_text(taunt)
    bubble, board = (
        await page.locator(".bubble").first.bounding_box(),
        await town(page).bounding_box(),
    )
    assert board["x"] <= bubble["x"] <= board["x"] + board["width"] - bubble["width"]


@pytest.mark.parametrize(("motion", "pictures"), [("no-preference", 6), ("reduce", 1)])
async def test_a_punch_throws_him_through_the_air_unless_motion_is_unwanted(
    server, client, open_page, motion, pictures
):
    room = await client.create_room("milhouse", seed=1, options=MOBBED | {"punch_chance": 100})
    page = await open_page(reduced_motion=motion)
    await page.clock.install(time=0)
    await page.goto(room.url)
    await expect(status(page)).to_have_text("Step 0")
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    before = await town(page).get_attribute("aria-label")
    await server.advance(250)
    await expect(town(page)).not_to_have_attribute("aria-label", before)
    seen = set()
    for _ in range(6):
        await page.clock.run_for(150)
        seen.add(await town(page).evaluate("canvas => canvas.toDataURL()"))
    assert len(seen) == pictures


async def test_a_player_drives_him(server, client, open_page):
    options = {"driven": True, "max_steps": 2, "bullies": 0}
    room = await client.create_room("milhouse", name="driver", seed=1, options=options)
    page = await open_page()
    await hold_tokens(page, server.url, room.id, token=room.token)
    for step in range(2):
        await expect(status(page)).to_have_text(f"Your move, step {step} of 2")
        await page.keyboard.press(KEYS[(await client.room(room.id)).state["legal"][0]])
    await expect(page.locator(".banner")).to_contain_text("Nightfall")
    await expect(score(page, 0)).to_have_text(
        f"${(await client.room(room.id)).state['result']['scores'][0]}"
    )


async def test_the_study_leads_to_any_of_its_days(page, server):
    await page.goto(server.url)
    await page.get_by_role("link", name="Study").click()
    await expect(page.get_by_role("heading", name="How 1,000 runs end")).to_be_visible()
    await page.get_by_label("Phantoms", exact=True).fill("0")
    await button(page, "Run").click()
    await expect(page.locator(".share", has_text="Murdered")).to_contain_text("%0.0%")
    await assert_accessible(page)
    await page.locator(".share", has_text="Beaten").click()
    await page.locator(".runs button").first.click()
    await expect(status(page)).to_have_text("Step 0")
    for _ in range(3):  # a longer stretch would be jumped
        await server.advance(90_000)
    await expect(page.locator(".banner")).to_contain_text("Beaten")


async def test_the_town_of_the_day_on_a_phone(open_page, server):
    page = await open_page(server.url, **PHONE)
    await button(page, "Town of the day").tap()
    for part in (".figures", ".board", ".pad"):
        await expect(page.locator(f".stage {part}")).to_be_in_viewport(ratio=1)
    await button(page, "Resign").tap()
    await button(page, "Yes, resign").tap()
    await expect(page.locator(".daily li")).to_have_count(1)
