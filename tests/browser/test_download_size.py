"""What a first visit costs on the wire."""

import base64

from playwright.async_api import expect

BUDGET_BYTES = 150_000


async def first_visit(page, site, room):
    """The bytes received, with headers and socket frames, for the lobby and then that room."""
    sizes = []
    network = await page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(base64.b64decode(event["response"]["payloadData"]))),
    )
    await network.send("Network.enable")
    await page.goto(site)
    await expect(page.locator(".game").first).to_be_visible()
    await page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    await page.evaluate(f"import('./static/kit/router.js').then(({{ go }}) => go('r/{room}'))")
    await expect(page.get_by_text("Connected")).to_be_visible()
    await page.context.close()
    return sum(sizes)


async def test_the_lobby_and_any_one_game_fit_the_budget(open_page, live_server, client):
    for game in ("pacman-duel", "milhouse", "pet"):
        room = await client.create_room(game, listed=False)
        size = await first_visit(await open_page(), live_server.url, room.id)
        print(f"{game}: {size:,} bytes")
        assert 0 < size <= BUDGET_BYTES, game
