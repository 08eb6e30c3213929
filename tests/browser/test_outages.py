"""The browser against mock servers that move rooms, restart and answer 503."""

import asyncio

from playwright.async_api import expect

from tests.browser.steps import button, duel_button, room_of
from tests.clients.moving_room import SCRIPTS, End, snapshot
from tests.support.arena import accounts, next_game

OPEN_ROOM = """async () => {
    const { LiveRoom } = await import("./static/net/live-room.js");
    window.leaving?.abort();
    [window.leaving, window.told] = [new AbortController(), []];
    window.room = new LiveRoom("R", "token", leaving.signal, ({ type }) => told.push(type));
}"""
ACT = "(action) => room.act(action).then(() => 'applied', ({ code }) => code)"
BUSY = {"status": 503, "json": {"error": {"code": "unavailable", "message": "moving"}}}


async def test_each_action_gets_its_own_answer_when_the_room_moves(page, client):
    def accept(socket):
        async def write(frame):
            socket.send(frame)

        end.write, end.close = write, lambda code: socket.close(code=code)
        socket.on_message(end.receive)

    end = End()
    await page.route_web_socket("**/ws", accept)
    await page.goto(f"{client.server}/replay")
    for script in SCRIPTS:
        await page.evaluate(OPEN_ROOM)
        await end.greet(0, 0)
        async with asyncio.timeout(20):
            await script(end, lambda action: asyncio.create_task(page.evaluate(ACT, action)))
        assert await page.evaluate("room.state.count === room.seq && !told.includes('error')")
    await page.evaluate("told.length = 0")
    await end.send(snapshot(2, 2, elapsed_ms=500_000))
    async with asyncio.timeout(20):
        while not (told := await page.evaluate("told")):
            pass
    assert told == ["snapshot"]
    assert await page.evaluate("performance.now() - room.turnBegan") >= 500_000


async def outage(page, route, seconds):
    """Refuse and answer 503 by turns, while the page's waits add up. Gives the requests' keys."""
    keys = []

    async def fail(call):
        keys.append(call.request.headers["idempotency-key"])
        if await page.evaluate("waited") > seconds * 1000:
            await call.fallback()
        else:
            await (call.fulfill(**BUSY) if len(keys) % 2 else call.abort("connectionrefused"))

    await page.route(route, fail)
    await page.evaluate("""() => {
        const later = setTimeout;
        window.waited = 0;
        // Retries' waits have jitter, and so are told from the page's other timers.
        window.setTimeout = (task, ms) => later(task, ms % 1 ? void (waited += ms) : ms);
    }""")
    return keys


async def test_a_request_rides_out_an_outage_under_one_key_but_not_for_ever(open_page, client):
    page = await open_page(client.server)
    await expect(duel_button(page, "Play a friend")).to_be_visible()
    keys = await outage(page, "**/v1/rooms", seconds=35)
    await duel_button(page, "Play a friend").click()
    await expect(page.locator("#toasts p")).to_have_count(1)
    assert 20_000 < await page.evaluate("waited") <= 25_000
    assert len(set(keys)) == 1
    await duel_button(page, "Play a friend").click()
    await room_of(page)
    assert len(set(keys)) == 2


async def test_the_ladders_queue_rides_out_an_outage(page, live_server):
    async with accounts(live_server.url, "person", "other") as (person, other):
        await page.goto(f"{live_server.url}/replay")
        keep = "async (key) => (await import('./static/kit/storage.js')).remember('key', key)"
        await page.evaluate(keep, person.key)
        await page.get_by_role("link", name="Arena").click()
        await outage(page, "**/v1/ladder/next", seconds=15)
        await button(page, "Play a rated game").click()
        assert await next_game(other) == await room_of(page)
