from playwright.async_api import expect

from highwater_games.registry import game_names
from tests.support.browser import PHONE, assert_accessible


async def test_it_lists_everything_in_groups_and_finds_a_field(outside_games, open_page, wire):
    page = await open_page(f"{wire.url}/api", **PHONE)
    document = (await wire.get("/v1/openapi.json")).body
    entries = page.locator(".card:visible > summary > code")
    await expect(page.locator("h2").first).to_have_text("Rooms")
    everything = {*document["paths"], *document["x-websockets"], *game_names()}
    assert set(await entries.all_inner_texts()) == everything

    await page.get_by_role("searchbox").fill(" IF_SEQ ")
    await expect(entries).to_have_text(["/v1/rooms/{id}/actions", "/v1/rooms/{id}/ws"])
    await expect(page.locator("h2:visible")).to_have_text(["Seats", "Sockets"])
    await entries.first.click()
    await page.locator("summary", has_text="PetAction").last.click()
    await page.locator("summary", has_text="PetBuyAction").last.click()
    await expect(page.get_by_text("integer, 1 to 5, required")).to_be_visible()
    await assert_accessible(page)

    await page.get_by_role("searchbox").fill("if_seq ladder")
    await expect(page.get_by_text("Nothing has all of those words.")).to_be_visible()
    await page.get_by_role("searchbox").fill("")
    # Each is built as it opens, and a fault in that would fail the test.
    await page.evaluate("for (const card of document.querySelectorAll('.card')) card.open = true")
    await expect(page.locator(".card:not(:has(> .stack))")).to_have_count(0)
