import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.steps import button, card, downloaded
from tests.store.changes import run_sql
from tests.support.admin import ADMIN, administered
from tests.support.browser import PHONE, assert_accessible, hold_tokens
from tests.support.wire import SMALL

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
async def site(tmp_path):
    async with administered(tmp_path, clock=None, registration=False) as both:
        yield both


async def test_an_admin_signs_in_and_manages_rooms(page, open_page, site):
    server, wire = site
    oldest = await wire.create(name="left", options=SMALL, listed=False)
    await asyncio.gather(*(wire.create(options=SMALL) for _ in range(19)))
    duel = await wire.duel(("left", MARKUP))
    player = await open_page()
    await hold_tokens(player, server.url, oldest["id"], token=oldest["token"])

    await page.goto(f"{server.url}/admin")
    await page.get_by_label("Admin token").fill("a-wrong-one")
    await button(page, "Sign in").click()
    await expect(page.get_by_role("alert")).to_contain_text("not this server's admin token")
    await assert_accessible(page)
    await page.get_by_label("Admin token").fill(ADMIN)
    await button(page, "Sign in").click()
    rows = card(page, "Rooms").get_by_role("listitem")
    await expect(rows.first).to_contain_text(MARKUP)
    await assert_accessible(page)

    await button(page, f"Remove {MARKUP} from {duel.id}").click()
    await button(page, "Remove").click()
    await expect(rows.first).to_contain_text("finished")
    assert (await wire.state(duel.id))["result"]["winner"] == 0

    await button(page, "Next").click()
    await button(page, f"Close {oldest['id']}").click()
    await page.get_by_label("Reason").fill("Time for lunch")
    await page.keyboard.press("Enter")
    await expect(player.get_by_text("Time for lunch").first).to_be_visible()
    await expect(player.get_by_role("link", name="Watch the replay")).to_be_visible()
    await expect(player.get_by_role("button", name=re.compile("Rematch|Play again"))).to_have_count(
        0
    )

    await button(page, f"Delete {oldest['id']}").click()
    await button(page, "Delete the room").click()
    await expect(rows).to_have_count(20)
    search = page.get_by_label("Code, link or player")
    for typed, found in [
        (f"{server.url}/r/{duel.id}/?a=b", 1),
        ("nobody", 0),
        ("ONERROR", 1),
        ("", 20),
    ]:
        await search.fill(typed)
        await search.press("Enter")
        await expect(rows).to_have_count(found)
    await page.get_by_label("Status").select_option("finished")
    await expect(rows).to_have_count(1)
    backup = await downloaded(page, "Download a backup")
    assert run_sql(backup, "SELECT count(*) FROM rooms") == [(20,)]


async def test_a_link_signs_in_on_a_phone_and_a_key_is_handed_out(open_page, site):
    server, wire = site
    await wire.duel(("W" * 32, "right"))
    page = await open_page(f"{server.url}/admin/#token={ADMIN}", color_scheme="dark", **PHONE)
    await button(page, "New account").click()
    assert ADMIN not in page.url + await page.evaluate("JSON.stringify(localStorage)")
    await page.get_by_label("Name", exact=True).fill("Team 3")
    await page.keyboard.press("Enter")
    lost = await page.get_by_label("Key", exact=True).input_value()
    await page.reload()
    await button(page, "New key for Team 3").wait_for()
    await assert_accessible(page)
    await button(page, "New key for Team 3").click()
    await button(page, "Make a new key").click()
    key = await page.get_by_label("Key", exact=True).input_value()
    assert [(await wire.get("/v1/me", token=each)).status for each in (lost, key)] == [401, 200]
    await page.keyboard.press("Escape")
    await button(page, "Sign out").click()
    await page.reload()
    await expect(page.get_by_label("Admin token")).to_be_visible()


async def test_a_closed_pet_loses_its_menu_and_a_removed_player_is_no_rival(page, site):
    server, wire = site
    pet = await wire.create("pet", name="owner")
    await hold_tokens(page, server.url, pet["id"], token=pet["token"])
    await expect(card(page, "Menu")).to_be_visible()
    await wire.post(f"/v1/admin/rooms/{pet['id']}/close", {}, token=ADMIN)
    await expect(page.get_by_role("link", name="Watch the replay")).to_be_visible()
    for gone in card(page, "Menu"), button(page, "Replace token"), button(page, "Play again"):
        await expect(gone).to_have_count(0)

    duel = await wire.create(name="left", options=SMALL)
    await wire.post(f"/v1/rooms/{duel['id']}/seats", {"name": "right"})
    await hold_tokens(page, server.url, duel["id"], token=duel["token"])
    await wire.post(f"/v1/admin/rooms/{duel['id']}/seats/1/remove", {}, token=ADMIN)
    await expect(page.get_by_role("link", name="Watch the replay")).to_be_visible()
    await expect(button(page, "Rematch")).to_have_count(0)
