"""Bad networks, second tabs, hidden tabs and wrong clocks."""

import asyncio
import itertools
import time

from playwright.async_api import expect

from tests.browser.steps import LONG_CORRIDORS, Link, button, duel_in, move, score, status
from tests.support.browser import assert_accessible


async def test_a_second_tab_takes_the_seat_and_the_first_stays_away(page, client):
    await page.clock.install()
    link = await Link().attach(page)
    room, _ = await duel_in(page, client)
    second = await page.context.new_page()
    await second.goto(page.url)
    await expect(page.get_by_role("heading")).to_have_text("Open somewhere else")
    await page.clock.run_for(60_000)
    assert link.sockets == 1
    await page.close()
    await move(second, "right")
    await expect(score(second, 0)).to_have_text("100")
    async with client.connect(room) as watcher:
        assert watcher.online[0]


async def test_a_silent_relay_is_noticed_and_the_move_arrives_once(page, client):
    await page.clock.install()
    link = await Link().attach(page)
    room, _ = await duel_in(page, client)
    link.drops = lambda message: link.sockets == 1 and message["type"] != "act"
    await move(page, "right")
    moved = await client.room(room, after=link.received[0]["seq"])
    for _ in range(45_000 // 250):  # one leap would make the next socket seem silent too
        if link.sockets == 1:
            await page.clock.run_for(250)
    assert link.sockets == 2
    await expect(score(page, 0)).to_have_text("100")
    await expect(page.get_by_text("Connected", exact=True)).to_be_visible()
    assert [act["id"] for act in link.acts()] == [1, 1]
    assert (await client.room(room)).seq == moved.seq


async def test_an_expired_room_is_said_plainly_and_not_retried(page, client):
    await page.clock.install()
    link = await Link().attach(page)
    room = await client.create_room("pacman-duel")
    await client.delete_room(room.id, room.host_token)
    await page.goto(room.url)
    await expect(page.get_by_role("heading")).to_have_text("No such room")
    await page.clock.run_for(60_000)
    assert link.sockets == 1
    await assert_accessible(page)


async def test_passing_faults_back_off_with_jitter(page, client):
    attempts = asyncio.Queue()

    async def refuse(socket):
        attempts.put_nowait(time.monotonic())
        await socket.close(code=1013)

    await page.route_web_socket("**/ws", refuse)
    await page.goto(f"{client.server}/r/ABCDEF")
    await expect(page.get_by_role("status")).to_contain_text("Still trying")
    waits = await page.evaluate("""async () => {
        const { backOff } = await import("./static/net/api.js");
        return [0, 2, 4, 30].map((failures) => Array.from({length: 20}, () => backOff(failures)));
    }""")
    assert all(max(early) < min(late) for early, late in itertools.pairwise(waits[:3]))
    assert max(waits[0]) <= 250
    assert max(waits[3]) <= 5000
    assert all(len(set(each)) > 1 for each in waits)
    first, _, third = [await attempts.get() for _ in range(3)]
    assert third - first >= 0.375  # the least that the first two waits can add up to


async def test_a_repeated_diff_is_ignored_and_a_gap_is_filled(page, client):
    link = await Link().attach(page)
    room, token = await duel_in(page, client, LONG_CORRIDORS)
    start = (await client.room(room)).seq
    link.repeats = lambda message: message.get("seq") == start + 1
    link.drops = lambda message: message.get("seq") == start + 2
    async with client.connect(room, token) as other:
        await move(page, "right")
        await expect(score(page, 0)).to_have_text("100")
        await other.act("right")
        assert {"type": "sync"} not in link.sent
        await client.leave(room, 1, token)
    await expect(status(page)).to_have_text("left wins")
    await expect(score(page, 1)).to_have_text("100")
    assert link.sent.count({"type": "sync"}) == 1


async def test_a_held_key_stops_when_it_is_let_go(page, client):
    link = await Link(delay_s=0.1).attach(page)
    room = await client.create_room("pacman-solo", options={"board": f"P{'+' * 99}", "ghosts": 0})
    await page.goto(room.url)
    await button(page, "Join").click()
    await expect(status(page)).to_have_text("Your turn")
    async with asyncio.timeout(30):
        while len(link.acts()) < 15:  # 3 s of round trips
            await page.keyboard.down("ArrowRight")
            await asyncio.sleep(1 / 30)
    await page.keyboard.up("ArrowRight")
    await page.evaluate("0")  # whatever was sent before the release has reached the relay
    sent = len(link.acts())
    await expect(score(page, 0)).to_have_text(str(100 * sent))
    await page.evaluate("0")
    assert len(link.acts()) == sent
    assert not [message for message in link.received if message["type"] == "error"]


async def test_a_hidden_tab_keeps_its_seat_and_returns_up_to_date(page, client):
    await page.clock.install()
    link = await Link().attach(page)
    room, token = await duel_in(page, client, LONG_CORRIDORS)
    # Headless Chromium hides no tabs, so do as it would: no frames, and timers once a minute.
    await page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true, configurable: true});
        [window.due, window.ask] = [[], requestAnimationFrame];
        window.requestAnimationFrame = (task) => due.push(task);
    }""")
    async with client.connect(room, token) as other:
        for _ in range(5):
            await page.clock.fast_forward(60_000)
            seq = other.seq
            await page.keyboard.press("ArrowRight")
            await client.room(room, after=seq)
            await other.act("right")
            await expect(page).to_have_title("Your turn · Pac-Man duel · Highwater")
    frames_still_wanted = await page.evaluate("""() => {
        for (const task of due.splice(0)) task();
        window.requestAnimationFrame = ask;
        return due.length;
    }""")
    assert frames_still_wanted == 0
    await expect(page.locator(".seat .note")).to_have_text(["500", "500"])
    assert link.sockets == 1


async def test_countdowns_ignore_the_computers_date(page, client):
    await page.clock.install()
    clock = {"move_s": 0, "bank_s": 3650}
    room, token = await duel_in(page, client, LONG_CORRIDORS, clock=clock)
    await move(page, "right")
    await expect(score(page, 0)).to_have_text("100")
    async with client.connect(room, token) as other:
        await other.act("right")
    await expect(status(page)).to_have_text("Your turn")
    await page.clock.set_system_time(await page.evaluate("Date.now()") / 1000 + 600)
    await page.clock.fast_forward(120_000)
    await expect(page.get_by_role("timer").first).to_contain_text("58:")
    await expect(page.get_by_role("timer").last).to_have_text("60:50")


async def test_a_link_moves_a_seat_to_another_browser(open_page, client):
    old = await open_page()
    room, _ = await duel_in(old, client)
    token = await old.evaluate(
        "async (id) => (await import('./static/kit/storage.js')).held(id).token", room
    )
    new = await open_page((await client.transfer(room, token)).url)
    await move(new, "right")
    await expect(score(new, 0)).to_have_text("100")
    assert "#" not in new.url
    await old.reload()
    await expect(status(old)).to_have_text("right to move")
    await expect(button(old, "Resign")).to_have_count(0)


async def test_a_server_that_closes_before_reading_hello_is_tried_again(page, client):
    sockets = []

    async def refuse_the_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()
        else:  # the encoding is not yet known, so this is text
            socket.send('{"type": "error", "code": "unavailable", "message": "restarting"}')
            await socket.close(code=1012)

    await page.route_web_socket("**/ws", refuse_the_first)
    await duel_in(page, client)
    assert len(sockets) == 2
