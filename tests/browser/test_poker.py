"""OpenSpiel's Leduc poker in two browsers, through the generic view."""

import re

import pytest
from playwright.async_api import expect

from highwater import Client
from tests.browser.steps import button, join, status
from tests.support.browser import hold_tokens

pytestmark = pytest.mark.usefixtures("openspiel")


def record(page):
    """Every frame and every reply of the API that the page gets. Strings show in msgpack too."""
    received = []

    async def keep(route):
        reply = await route.fetch()
        received.append(await reply.body())
        await route.fulfill(response=reply)

    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    return received, page.route("**/v1/**", keep)


def cards_in(received):
    return set(re.findall(r"\[Private: (\d)\]", repr(received)))


async def test_neither_page_ever_receives_the_others_card(live_server, open_page):
    pages, records = [await open_page(), await open_page()], []
    for page in pages:
        received, routing = record(page)
        await routing
        records.append(received)
    async with Client(live_server.url) as client:
        room = await client.create_room("openspiel", name="Ann", seed=3)
        await hold_tokens(pages[0], client.server, room.id, token=room.token)
        await pages[1].goto(room.url)
        await join(pages[1], "Ben")
        for seat, action in [(0, "Raise"), (1, "Call"), (0, "Call"), (1, "Raise"), (0, "Call")]:
            await expect(status(pages[seat])).to_have_text("Your turn")
            await expect(button(pages[1 - seat], "Call")).to_have_count(0)
            await button(pages[seat], action).click()
        for page in pages:
            await expect(button(page, "Rematch")).to_be_visible()
        state = (await client.room(room.id, seat="all")).state

    dealt = [cards_in(own) for own in state["revealed"]]
    assert ([len(cards) for cards in dealt], dealt[0] != dealt[1]) == ([1, 1], True)
    assert [cards_in(received) for received in records] == dealt
    assert "Cards (" not in repr(records)  # as OpenSpiel's text for a whole state has
    gains = [f"{score:+}".replace("+0", "0") for score in state["result"]["scores"]]
    for page, gain in zip(pages, gains, strict=True):
        await expect(page.get_by_label("Result").get_by_text(gain, exact=True)).to_be_visible()
        await expect(page.get_by_label("Events")).to_contain_text("Player 2 plays Raise.")
    for page, [card] in zip(pages, dealt, strict=True):
        await expect(page.get_by_text(f"[Private: {card}]").first).to_be_visible()
