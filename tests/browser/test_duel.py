"""Two people, a link and a board."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from highwater.terminal.entering import sit_down
from highwater_games.directions import STEPS
from tests.browser.steps import (
    CORRIDOR,
    KEYS,
    LONG_CORRIDORS,
    button,
    card,
    downloaded,
    duel_button,
    duel_in,
    join,
    move,
    room_of,
    score,
    status,
)
from tests.support.browser import PHONE, assert_accessible
from tests.support.terminal import known_server, visiting

HOSTILE_NAMES = ["[/]", "[TAG] x", "a\\", "<b>x</b>", "=1+1", "__proto__"]


async def test_invite_join_watch_chat_finish_and_rematch(open_page, live_server):
    host = await open_page(live_server.url)
    await host.get_by_label("Your name").fill("left")
    await card(host, "Pac-Man duel").get_by_role("button", name="Options").click()
    await host.get_by_label("Board", exact=True).fill(CORRIDOR)
    await host.get_by_label("Password").fill("tide")
    await assert_accessible(host)
    await button(host, "Start").click()
    link = await host.get_by_label("Invite link").input_value()
    await assert_accessible(host)

    guest = await open_page(link, color_scheme="dark")
    await guest.get_by_label("Password").fill("wrong")
    await join(guest, "right")
    await expect(guest.locator(".lead form")).to_contain_text("not this room")
    await guest.get_by_label("Password").fill("tide")
    await join(guest, "right")
    await expect(status(guest)).to_have_text("left to move")
    watcher = await open_page(link)
    await expect(status(watcher)).to_have_text("left to move")
    await expect(button(watcher, "Join")).to_have_count(0)

    await guest.get_by_label("Message").fill("<i>good luck</i>")
    await guest.keyboard.press("Enter")
    await expect(watcher.get_by_role("log")).to_have_text("right <i>good luck</i>")
    await move(host, "right")
    await guest.reload()
    await move(guest, "left")
    await assert_accessible(guest)
    await move(host, "right")
    await move(guest, "left")
    for page in host, guest, watcher:
        await expect(status(page)).to_have_text("A draw")

    await button(host, "Rematch").click()
    await button(guest, "Accept the rematch").click()
    await expect(status(guest)).to_have_text("Your turn")
    await expect(status(watcher)).to_have_text("right to move")
    await button(host, "Resign").click()
    await button(host, "Yes, resign").click()
    await expect(status(watcher)).to_have_text("right wins")


async def test_the_latest_key_waits_for_the_turn(page, client):
    room, token = await duel_in(page, client, LONG_CORRIDORS)
    async with client.connect(room, token) as other:
        await move(page, "up")  # off the board, so it is not even sent
        await move(page, "right")
        await expect(status(page)).to_have_text("right to move")
        await page.keyboard.press("ArrowLeft")
        await page.keyboard.press("d")
        await other.act("right")
        await expect(score(page, 0)).to_have_text("200")
    await expect(page.locator("#toasts")).to_be_empty()


async def test_two_players_share_a_keyboard(open_page, client):
    page = await open_page(client.server)
    await duel_button(page, "One keyboard").click()
    room = await room_of(page)
    await expect(status(page)).to_contain_text("to move")
    letters = {"up": "w", "down": "s", "left": "a", "right": "d"}
    for turn in range(4):
        before = await client.room(room)
        way = before.state["legal"][0]
        await page.keyboard.press(f"Arrow{way.title()}" if turn % 2 else letters[way])
        assert (await client.room(room, after=before.seq)).state["turn"] == 1 - turn % 2


async def test_a_house_bot_is_one_click_away(open_page, client):
    page = await open_page(client.server)
    await duel_button(page, "Play a bot").click()
    await expect(page.locator(".seat .tag").last).to_have_text("bot")
    await move(page, (await client.room(await room_of(page))).state["legal"][0])
    await expect(score(page, 1)).to_have_text("100")


async def test_a_phone_plays_by_pad_and_swipe(open_page, client):
    page = await open_page(client.server, **PHONE)
    await expect(duel_button(page, "Play a friend")).to_be_visible()
    await assert_accessible(page)
    room, token = await duel_in(page, client, LONG_CORRIDORS)
    await button(page, "right").tap()
    await expect(score(page, 0)).to_have_text("100")
    async with client.connect(room, token) as other:
        await other.act("right")
    box = await page.locator("canvas.board").bounding_box()
    touch = await page.context.new_cdp_session(page)
    for kind, xs in ("Start", [100]), ("Move", [140]), ("Move", [200]), ("End", []):
        points = [{"x": x, "y": box["y"] + box["height"] / 2} for x in xs]
        await touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
        )
    await expect(score(page, 0)).to_have_text("200")
    await assert_accessible(page)


async def test_names_stay_text_everywhere(page, client):
    for left, right in zip(HOSTILE_NAMES[::2], HOSTILE_NAMES[1::2], strict=True):
        room = await client.create_room("pacman-duel", name=left)
        async with client.connect(room.id, room.token):
            await page.goto(client.server)
            await page.get_by_role("link", name=left).filter(has_text="duel").last.click()
        await join(page, right)
        await expect(page.locator(".seat bdi")).to_have_text([left, right])
        await expect(page).to_have_title(re.compile(f"^{re.escape(left)} to move"))
        await client.leave(room.id, 0, room.token)
        await expect(status(page)).to_have_text(f"{right} wins")
        await page.get_by_text("Share and download").click()
        assert left in (await downloaded(page, "Log")).read_text(encoding="utf-8")
        await page.get_by_role("link", name="Highwater").click()
        await expect(page.locator(f"a[href='r/{room.id}'] bdi")).to_have_text([left])


def towards_food(state):
    """The first step of a shortest way to an unvisited cell."""
    game = state["game"]
    ways = {tuple(game["players"][state["turn"]]["pos"]): None}
    for row, col in (frontier := list(ways)):
        if game["board"][row][col] == -1:
            return ways[row, col]
        for way, (down, right) in STEPS.items():
            y, x = row + down, col + right
            if 0 <= y < 30 and 0 <= x < 20 and game["board"][y][x] != 2 and (y, x) not in ways:
                ways[y, x] = ways[row, col] or way
                frontier.append((y, x))
    raise AssertionError("nothing is left to visit")


@pytest.mark.timeout(600)
async def test_a_whole_duel_between_browser_and_terminal(open_page, client, tmp_path):
    room = await client.create_room("pacman-duel", seed=1, clock=None)
    page = await open_page(room.url, reduced_motion="reduce")
    await join(page, "left")
    await expect(button(page, "Leave")).to_be_visible()
    async with (
        known_server(client.server, tmp_path) as server,
        visiting(server, await sit_down(server, room.id, "right", None)) as terminal,
        client.connect(room.id) as watcher,
    ):
        await terminal.sees("left")
        await expect(status(page)).to_have_text("Your turn")
        while watcher.state["status"] == "playing":
            seq, way = watcher.seq, towards_food(watcher.state)
            if seq == 300:
                await page.goto("about:blank")
                await watcher.wait_for(lambda _: not watcher.online[0])
                await page.goto(room.url)
                await expect(status(page)).to_have_text(re.compile("Your turn|right to move"))
            if watcher.state["turn"] == 0:
                await page.keyboard.press(KEYS[way])
            else:
                terminal.tap(way)
            async with asyncio.timeout(20):
                await watcher.wait_for(lambda _, seq=seq: watcher.seq > seq)
        result = watcher.state["result"]
        assert result["reason"] == "board_covered"
        await terminal.until(lambda: terminal.room.state == watcher.state)
        await expect(page.locator(".seat .note")).to_have_text([str(n) for n in result["scores"]])


async def test_moving_by_key_draws_no_focus_ring_round_the_page(page, client):
    await page.goto(client.server)
    await duel_button(page, "Play a bot").click()
    await move(page, "up")
    await expect(page.locator("main")).to_be_focused()
    await expect(page.locator("main")).to_have_css("outline-style", "none")
