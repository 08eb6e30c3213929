import asyncio

from playwright.async_api import expect

from tests.browser.steps import CORRIDOR, button, room_of
from tests.support.arena import accounts, next_game, play_out, resign
from tests.support.browser import PHONE, assert_accessible

MARKUP = "<img src=x>"


async def register(page, name):
    await page.get_by_label("Name").fill(name)
    await button(page, "Make an account").click()
    await button(page, "I have saved it").click()


async def test_a_person_signs_up_by_link_and_is_led_through_a_tournament(open_page, live_server):
    async with accounts(live_server.url, "host") as (host,):
        cup = await host.create_tournament(MARKUP, format="knockout", options={"board": CORRIDOR})
        await host.enter(cup.id)
        page, projector = await open_page(cup.url, **PHONE), await open_page(cup.url)
        await button(page, "Sign up").click()
        await register(page, MARKUP)
        await expect(page.get_by_text("You are in.")).to_be_visible()
        await host.start_tournament(cup.id)
        await expect(projector.locator(".top .winner")).to_have_text("0 – 0")  # noqa: RUF001
        await assert_accessible(projector)
        for _ in range(2):
            room = await next_game(host, cup.id)
            await page.wait_for_url(f"**/r/{room}")
            await expect(button(page, "Resign")).to_be_visible()
            await resign(host, room)
            await page.get_by_role("link", name="Continue").click()
        await expect(projector.locator(".top .winner")).to_contain_text(MARKUP)
        await expect(page.locator(".match .win")).to_have_text(f"{MARKUP}2")
        await assert_accessible(page)


async def test_a_person_plays_rated_games_and_sees_their_chart(page, live_server):
    await page.goto(live_server.url)
    await page.get_by_role("link", name="Arena").click()
    await button(page, "Sign in").click()
    await register(page, "person")
    await expect(button(page, "Account")).to_be_visible()
    async with accounts(live_server.url, MARKUP, bot=True) as (bot,):
        await button(page, "Play a rated game").click()
        first = await next_game(bot)
        assert await room_of(page) == first
        await expect(button(page, "Resign")).to_be_visible()
        await resign(bot, first)
        second = await next_game(bot)
        await page.wait_for_url(f"**/r/{second}")  # with no click
        await resign(bot, second)
    await page.get_by_role("link", name="Continue").click()
    await expect(page.get_by_role("row").nth(2)).to_contain_text(MARKUP)
    await assert_accessible(page)
    await page.get_by_role("table").get_by_role("link", name="person").click()
    await expect(page.get_by_role("img", name="Rating from")).to_be_visible()
    await assert_accessible(page)
    await page.set_viewport_size(PHONE["viewport"])
    assert (await page.locator(".ranks bdi").first.bounding_box())["height"] < 50
    await assert_accessible(page)
    await page.get_by_role("link", name="Watch").first.click()
    await page.wait_for_url(f"**/replay?room={second}")


async def test_signing_in_does_not_take_a_seat_from_ones_bot(page, live_server):
    async with accounts(live_server.url, "mine", "other") as (mine, other):
        await asyncio.gather(next_game(mine), next_game(other))
        await page.goto(f"{live_server.url}/arena")
        await button(page, "Sign in").click()
        await page.get_by_label("Or your key").fill(mine.key)
        await page.keyboard.press("Enter")
        await expect(button(page, "Your game is on: play")).to_be_visible()
        await button(page, "Account").click()
        await button(page, "Replace the key").click()
        await button(page, "Yes, replace the key").click()
        mine.key = await page.get_by_role("textbox", name="Your key").input_value()
        assert (await mine.account()).name == "mine"
        assert page.url.endswith("/arena")


async def test_a_person_chooses_another_games_ladder(outside_games, page, live_server):
    await page.goto(f"{live_server.url}/arena")
    await button(page, "Sign in").click()
    await register(page, "person")
    await expect(button(page, "Account")).to_be_visible()
    await page.get_by_label("The ladder's game").select_option("auction")
    await expect(page.locator(".hero")).to_contain_text("in Auction")
    await button(page, "Play a rated game").click()
    await expect(page.get_by_text("Looking for 2 more players")).to_be_visible()
    async with accounts(live_server.url, "a", "b") as bots:
        (room,) = set(await asyncio.gather(*(next_game(bot, game="auction") for bot in bots)))
        assert await room_of(page) == room
        await button(page, "Resign").click()
        await page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        await asyncio.gather(*(play_out(bot, room) for bot in bots))
    await page.get_by_role("link", name="Continue").click()
    await page.locator(".ranks").get_by_role("link", name="person").click()
    await expect(page.locator(".ranks")).to_contain_text("Lost (place 3 of 3)")
    await assert_accessible(page)
