"""Keeping a pet in a browser."""

import pytest
from playwright.async_api import expect

from highwater import Client, Refusal
from highwater_games.pet.body import DAY, MINUTE, SECOND
from tests.browser.steps import KEYS, button, room_of, status
from tests.support.browser import PHONE, assert_accessible, hold_tokens
from tests.support.pets import a_free_step, pet_in, play_fetch, until

NAME = "<b>x</b> [/]"
SENT_BY_SECOND_TAP = """async (button) => {
    const { send } = WebSocket.prototype;
    let sent = 0;
    WebSocket.prototype.send = () => sent++;
    const place = { bubbles: true, clientX: 99, clientY: 99 };
    document.body.dispatchEvent(new MouseEvent("click", place));
    await button.dispatchEvent(new PointerEvent("pointerdown", place));
    WebSocket.prototype.send = send;
    return sent;
}"""


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


async def adopt(page, client, **options):
    room = await client.create_room(
        "pet", name="owner", options={"name": NAME, **options}, password="sesame", seed=1
    )
    await hold_tokens(page, client.server, room.id, token=room.token)
    await expect(choice(page, "Buy food")).to_be_focused()
    return room


def menu(page):
    return page.get_by_role("region", name="Menu")


def choice(page, label):
    return menu(page).get_by_role("button", name=label)


async def press(page, key, then):
    await page.keyboard.press(key)
    await expect(menu(page)).to_contain_text(then)


async def test_the_whole_menu_by_keyboard(page, client):
    room = await adopt(page, client)
    await press(page, "1", "needs 30 cash; you have 0")
    await press(page, "1", f"{NAME} ate the biscuit.")
    await press(page, "Enter", "Birthday cake")  # Cancel: the food menu again
    await press(page, "1", "Cancel")
    await page.keyboard.press("ArrowDown")
    await press(page, "Enter", "Guessing game")  # Go back: the main menu

    await press(page, "3", "30 moves left")
    await press(page, KEYS[a_free_step(await pet_in(client, room))], "29 moves left")
    await press(page, "Escape", "played fetch")
    await press(page, "1", "Guessing game")

    await press(page, "5", "tries left: 6")
    for tries_left in reversed(range(6)):
        if guess := (await pet_in(client, room))["guess"]:
            await page.keyboard.type(str((guess["low"] + guess["high"]) // 2))
            await page.keyboard.press("Enter")
            await expect(menu(page)).not_to_contain_text(f"tries left: {tries_left + 1}")
    await expect(menu(page)).to_contain_text("was thinking of")
    await press(page, "1", "Guessing game")

    await press(page, "6", (await client.info()).creators[0])
    await press(page, "Escape", "Any other key leaves")
    await page.keyboard.press("4")
    await expect(page.get_by_role("dialog")).to_contain_text(f"Self-destruct {NAME}?")
    await page.keyboard.press("Enter")  # the harmless answer has the focus
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert (await pet_in(client, room))["fullness"] == 80
    await page.keyboard.press("4")
    await button(page, "Yes, self-destruct").click()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert (await pet_in(client, room))["fullness"] == 70

    await page.keyboard.press("z")
    await page.get_by_role("link", name=NAME).first.click()
    await expect(choice(page, "Buy food")).to_be_visible()


async def test_the_sleep_warning_ignores_the_browsers_clock_and_leaving_wakes(page, server, client):
    room = await adopt(page, client)
    await page.clock.set_system_time(await page.evaluate("Date.now() / 1000") + 600)
    await press(page, "2", "Not woken within 5 minutes, your pet dies")
    await press(page, "1", "Wake up")
    await server.advance(4 * MINUTE + 10 * SECOND)
    await expect(page).to_have_title(f"⚠ 0:50 WAKE {NAME}! · Highwater")
    await assert_accessible(page)
    await button(page, "Wake up now").click()
    await expect(page).to_have_title(f"{NAME} is happy · Highwater")

    for leave in (page.get_by_role("link", name="Replays").click, lambda: page.goto("about:blank")):
        await page.goto(room.url)
        await choice(page, "Go to sleep").click()
        await press(page, "1", "Wake up")
        await leave()
        await until(client, room, activity="awake")


async def test_coming_back_on_a_phone_to_a_hungry_pet_and_later_a_dead_one(
    open_page, server, client
):
    page = await open_page(**PHONE, color_scheme="dark", reduced_motion="reduce")
    room = await adopt(page, client, species="dragon")
    await page.goto("about:blank")
    await server.advance(4 * DAY)
    await page.goto(room.url)
    await expect(page.locator(".away")).to_contain_text("fullness from 70 to 22")
    await expect(page.get_by_role("img", name="is hungry")).to_be_in_viewport()
    assert await page.evaluate("document.getAnimations().length") == 0
    await assert_accessible(page)
    await choice(page, "Play a game").tap(trial=True)
    await choice(page, "Play a game").dispatch_event("click")  # away from where the pad will be
    await expect(page.locator(".away")).to_be_hidden()
    step = button(page, a_free_step(await until(client, room, activity="fetch")))
    assert await step.evaluate(SENT_BY_SECOND_TAP) == 0
    await step.tap()
    await expect(menu(page)).to_contain_text("29 moves left")
    await server.advance(7 * DAY)
    await expect(status(page)).to_have_text(f"{NAME} starved to death.")
    await expect(menu(page).get_by_role("button")).to_contain_text(["Self-destruct"])
    await expect(menu(page).get_by_role("button")).to_have_count(1)


async def test_replacing_the_token_and_moving_to_another_device(page, open_page, client):
    room = await adopt(page, client)
    await button(page, "Replace token").click()
    await button(page, "Replace it").click()
    await expect(page.locator("#toasts")).to_have_text("Your token is replaced.")
    with pytest.raises(Refusal, match="token"):
        await client.me(room.id, room.token)

    await button(page, "Move to another device").click()
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()
    link = await page.get_by_label("Link", exact=True).input_value()
    phone = await open_page(link, **PHONE)
    await expect(choice(phone, "Buy food")).to_be_visible()
    await expect(menu(page)).to_contain_text("You are visiting")


async def test_a_visitor_becomes_a_carer_and_is_evicted(page, open_page, client):
    room = await adopt(page, client)
    await button(page, "Invite").click()
    await expect(page.get_by_role("dialog")).to_contain_text("only on this machine")
    await page.get_by_label("New password").fill("second")
    await button(page, "Invite a carer").click()
    await expect(page.locator(".seats")).to_contain_text("Free seat")
    friend = await open_page(await page.get_by_label("Invite link").input_value())
    await page.keyboard.press("Escape")
    await expect(menu(friend)).to_contain_text("You are visiting")
    await friend.get_by_label("Name").fill("friend")
    await friend.get_by_label("Password").fill("second")
    await button(friend, "Join").click()
    await expect(choice(friend, "Go to sleep")).to_be_disabled()
    await press(friend, "1", "Biscuit")
    await press(friend, "1", "Cancel")
    await expect(page.locator(".side .diary")).to_contain_text("ate the biscuit with a carer")
    await button(page, "Evict friend").click()
    await button(page, "Yes").click()
    await expect(menu(friend)).to_contain_text("You are visiting")
    with pytest.raises(Refusal, match="takes no guests now"):
        await client.join(room.id, "friend", password="second")


async def test_no_run_of_taps_self_destructs_and_sleep_keeps_the_numbers(page, client):
    room = await adopt(page, client)
    await press(page, "2", "Before it lies down")
    await press(page, "1", "2Wake up4Self-destruct")
    await page.evaluate("""async () => {
        document.querySelector('.entries [value="4"]').click();
        for (let tap = 0; tap < 12; tap++) {
            document.querySelector("dialog .danger").click();
            await new Promise((go) => setTimeout(go, 100));
        }
    }""")
    assert (await pet_in(client, room))["activity"] == "asleep"


async def test_the_alarm_comes_although_the_server_is_gone(page, server, client):
    await page.clock.install()
    await adopt(page, client)
    await press(page, "2", "Before it lies down")
    await press(page, "1", "Wake up")
    await server.stop()
    await page.clock.fast_forward(4 * MINUTE)
    await expect(button(page, "Wake up now")).to_be_visible()
    await server.start()


async def test_the_garden(page, client):
    room = await adopt(page, client)
    await press(page, "g", "Ready to learn: Bow")
    await press(page, "4", "None yet")
    await press(page, "1", "26 moves left")
    await page.goto("about:blank")
    best = (await play_fetch(client, room))["garden"]["daily"]["best"]
    await page.goto(room.url)
    await choice(page, "Garden").click()
    await press(page, "4", f"{NAME} (owner){best}")
    await assert_accessible(page)
    await press(page, "Escape", "Ball is for sale")
    await press(page, "1", "arrives in 24 h")
    await expect(page.locator(".things svg > *")).to_have_count(0)
    await press(page, "1", "got the ball")
    await expect(page.locator(".things svg > *").first).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(375, 667), (667, 375)])
async def test_a_phone_shows_the_yard_and_the_pad_together(open_page, client, width, height):
    page = await open_page(**PHONE | {"viewport": {"width": width, "height": height}})
    await adopt(page, client, name="W" * 32)
    for label in ("Garden", "Yard of the day", "Play"):
        await choice(page, label).evaluate("entry => entry.scrollIntoView()")
        await choice(page, label).click()  # taps this quick in one place would be a double tap
    for then in (("Stop playing", "Play again"), ("Stop playing", "Go back", "Go back")):
        await expect(menu(page)).to_contain_text("26 moves left")
        for part in (".yard", ".pad"):
            await expect(page.locator(part)).to_be_in_viewport(ratio=1)
        for label in then:
            await choice(page, label).click()
    await expect(choice(page, "About")).to_be_visible()
    assert await page.locator(".entries").evaluate("all => all.scrollHeight == all.clientHeight")


async def test_adopting_asks_first_and_a_moved_pet_leaves_the_lobby(page, client):
    await page.goto(client.server)
    await button(page, "Adopt").click()
    form = page.get_by_role("dialog")
    await expect(form.get_by_label("Name")).to_be_focused()
    await form.get_by_label("Name").fill(NAME)
    await form.get_by_label("Species").select_option("dragon")
    await button(form, "Adopt").click()
    await expect(choice(page, "Buy food")).to_be_visible()
    await expect(button(page, "Resign")).to_have_count(0)
    options = (await client.room(await room_of(page))).options
    assert (options["name"], options["species"]) == (NAME, "dragon")

    await button(page, "Move to another device").click()
    await client.claim(await page.locator("dialog .code").inner_text())
    await expect(menu(page)).to_contain_text("You are visiting")
    await page.goto(client.server)
    await expect(page.get_by_role("heading", name="Live now")).to_be_visible()
    await expect(page.get_by_role("heading", name="Your games", exact=True)).to_be_hidden()
