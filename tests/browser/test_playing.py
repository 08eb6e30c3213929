"""How a game feels: routes, moves that show at once, endings, outages, pauses and phones."""

import asyncio

import msgpack
from playwright.async_api import expect

from highwater import Client
from tests.browser.steps import CORRIDOR, button, card, duel_in, move, score, status
from tests.support.browser import PHONE, assert_accessible, hold_tokens

LONG_NAME = "Wolfeschlegelsteinhausenber"
WATCH_FIGURE = """async () => {
    const { Walker } = await import("./static/games/pacman/walker.js");
    const { place } = Walker.prototype;
    let first;
    Walker.prototype.place = function (...given) {
        first ??= this;
        document.body.dataset.drawn = [first.y, first.x];
        return place.apply(this, given);
    };
}"""
ARCADE_AHEAD = """async (tripMs) => {
    const { Prediction } = await import("./static/games/pacman/prediction.js");
    const player = { pos: [0, 0], dir: null, queued: null };
    const game = { board: [Array(9).fill(0), Array(9).fill(0)], players: [player], tick: 0 };
    let [now, isBusy] = [0, false];
    performance.now = () => now;
    const state = { status: "playing", game };
    const options = { ticks_per_s: 8 };
    const prediction = new Prediction({ state, options, busy: () => isBusy }, 0);
    prediction.sending("right");
    [now, player.queued] = [tripMs, "right"];
    prediction.update(false, now);
    while (prediction.shown(now).pos[1] - prediction.shown(now).short < 4) {
        if ((++now - tripMs) % 125) continue;
        Object.assign(player, { pos: [0, ++game.tick], dir: "right", queued: null });
        prediction.update(false, now);
    }
    prediction.sending("down");
    isBusy = true;
    return { pressedAt: now, then: prediction.shown(now + 60).pos };
}"""
TRACE = """async () => {
    const { moveTrace } = await import("./static/games/trace.js");
    const seats = [{ name: "left" }, { name: "right" }];
    const state = { status: "playing", seats, game: { piles: [3, 5] } };
    const room = { state, timing: "turns", waiting: [1], localSeats: [0], busy: () => false };
    const trace = moveTrace(room);
    trace.update({ events: [], jump: true });
    for (const left of [4, 2]) {
        if (room.waiting[0] === 0) trace.sending("take");
        [state.game.piles[1], room.waiting] = [left, [1 - room.waiting[0]]];
        trace.update({ events: [], jump: false });
    }
    return [...trace.element.querySelectorAll("li")].map((line) => line.textContent);
}"""


async def click_cell(page, board, row, col, **how):
    canvas, cols = page.locator("canvas.board"), len(board.split()[0])
    unit = (await canvas.bounding_box())["width"] / (cols + 0.5)
    await canvas.click(position={"x": (col + 0.75) * unit, "y": (row + 0.75) * unit}, **how)


async def alone_in(page, client, game, board):
    room = await client.create_room(game, name="left", options={"board": board})
    await hold_tokens(page, client.server, room.id, token=room.token)
    await expect(button(page, "Resign")).to_be_visible()
    return room.id


async def test_a_click_walks_round_corners_and_the_walk_can_be_stopped(page, client):
    board = "P+++X\nXXX+X\n++++Q"
    room, token = await duel_in(page, client, board)
    async with client.connect(room, token) as other:
        await click_cell(page, board, 2, 0, click_count=2)
        for points, way in enumerate(["left", "right", "left"], 1):
            await expect(score(page, 0)).to_have_text(f"{points}00")
            await other.act(way)
        await expect(score(page, 0)).to_have_text("400")
        await button(page, "Stop").click()
        await other.act("right")
        await expect(status(page)).to_have_text("Your turn")
        await click_cell(page, board, 0, 0)
        await expect(status(page)).to_have_text("right to move")
        await page.keyboard.press("Escape")
        await expect(button(page, "Stop")).to_be_hidden()
        await other.wait_for(lambda _: other.my_turn)
        assert other.state["game"]["players"][0]["pos"] == [0, 3]


async def test_a_walk_stops_short_of_a_ghost(page, client):
    board = "P+++++++G"
    room = await alone_in(page, client, "pacman-solo", board)
    await click_cell(page, board, 0, 7)
    await expect(score(page, 0)).to_have_text("300")
    await expect(button(page, "Stop")).to_be_hidden()
    assert (await client.room(room)).state["status"] == "playing"


async def test_a_move_is_drawn_before_its_answer_and_taken_back_if_refused(page, client):
    ends = []

    def hold_back_moves(page_end):
        ends.append(page_end)
        server_end = page_end.connect_to_server()
        page_end.on_message(
            lambda frame: msgpack.unpackb(frame)["type"] == "act" or server_end.send(frame)
        )

    await page.route_web_socket("**/ws", hold_back_moves)
    await duel_in(page, client, CORRIDOR)
    await page.evaluate(WATCH_FIGURE)
    await move(page, "right")
    await expect(page.locator("body")).to_have_attribute("data-drawn", "1,2")
    refusal = {"type": "error", "id": 1, "code": "illegal_action", "message": "Not now"}
    ends[-1].send(msgpack.packb(refusal))
    await expect(page.locator("body")).to_have_attribute("data-drawn", "1,1")


async def test_an_arcade_key_pressed_at_the_corner_on_screen_arrives_in_time(page, client):
    await page.goto(f"{client.server}/replay")
    for trip_ms in 0, 150, 300:
        seen = await page.evaluate(ARCADE_AHEAD, trip_ms)
        # From when the first key arrives, tick 4 enters column 4, and tick 5 leaves it.
        assert 4 * 125 <= seen["pressedAt"] < 5 * 125
        assert seen["then"] == [1, 4]


async def test_a_game_without_events_leaves_a_trace(page, client):
    await page.goto(f"{client.server}/replay")
    assert await page.evaluate(TRACE) == ["right moved piles 2: 4", "You played take piles 2: 2"]


async def test_the_board_says_who_won(page, client):
    room, token = await duel_in(page, client)
    await move(page, "right")
    await expect(score(page, 0)).to_have_text("100")
    await client.leave(room, 1, token)
    await expect(card(page, "Result").get_by_role("heading")).to_have_text("You win")
    await expect(card(page, "Result").get_by_role("listitem")).to_have_text(["left100", "right0"])
    await assert_accessible(page)
    await button(page, "Hide the result").click()
    await expect(card(page, "Result")).to_have_count(0)
    await hold_tokens(page, client.server, room, token=token)
    await expect(card(page, "Result").get_by_role("heading")).to_have_text("You lose")
    await expect(card(page, "Scores").get_by_role("img")).to_be_visible()


async def test_a_page_opened_in_mid_game_charts_nothing_until_a_score_changes(page, client):
    room, token = await duel_in(page, client)
    await move(page, "right")
    await expect(card(page, "Scores")).to_be_visible()
    await page.reload()
    await expect(score(page, 0)).to_have_text("100")
    async with client.connect(room, token) as other:
        await other.wait_for(lambda _: other.my_turn)
        await other.say("hello")
        await expect(page.get_by_text("right hello", exact=True)).to_be_visible()
        await expect(card(page, "Scores")).to_be_hidden()
        await other.act("left")
    await expect(card(page, "Scores")).to_be_visible()


async def test_an_outage_is_announced_and_stops_the_clock(page, client, live_server):
    await page.clock.install()
    room, token = await duel_in(page, client, clock={"move_s": 0, "bank_s": 300})
    await move(page, "right")
    async with client.connect(room, token) as other:
        await other.wait_for(lambda _: other.my_turn)
        await other.act("left")
    await expect(status(page)).to_have_text("Your turn")
    await live_server.stop()
    await expect(page.get_by_role("main").get_by_role("alert")).to_contain_text(
        "Clocks stop while the server is down"
    )
    clock = page.get_by_role("timer").first
    await page.clock.fast_forward(1000)
    shown = await clock.text_content()
    await page.clock.fast_forward(400_000)
    assert await clock.text_content() == shown != "0:00"
    await live_server.start()
    await expect(page.get_by_role("main").get_by_role("alert")).to_have_count(0)


async def test_the_arcade_waits_behind_a_dialog_and_after_a_reload(page, server):
    async with Client(server.url) as client:
        room = await alone_in(page, client, "pacman-arcade", "P++++\nXXXXX\nXXGXX")
        await page.keyboard.press("ArrowRight")
        await expect(status(page)).to_have_text("Live")
        await button(page, "Resign").click()
        await expect(status(page)).to_have_text("Paused")
        await button(page, "No").click()
        await button(page, "Resume").click()
        await expect(status(page)).to_have_text("Live")
        await page.reload()
        await expect(button(page, "Resume")).to_be_visible()
        await server.advance(1000)
        assert (await client.room(room)).state["game"]["tick"] == 0


async def test_a_phone_keeps_board_and_pad_still_and_in_sight(open_page, client):
    page = await open_page(**PHONE)
    room = await client.create_room("pacman-duel", name=LONG_NAME, seed=1)
    taken = await client.join(room.id, LONG_NAME.upper())
    await hold_tokens(page, client.server, room.id, token=room.token)
    parts = page.locator("canvas.board"), page.locator(".pad")
    async with client.connect(room.id, taken.token) as other:
        for width, height in (667, 375), (375, 667):
            await page.set_viewport_size({"width": width, "height": height})
            await page.wait_for_function("(width) => innerWidth === width", arg=width)
            await expect(status(page)).to_have_text("Your turn")
            boxes = [await part.bounding_box() for part in parts]
            await button(page, (await client.room(room.id)).state["legal"][0]).tap()
            await expect(status(page)).to_contain_text("to move")
            assert [await part.bounding_box() for part in parts] == boxes
            for box in boxes:
                assert 0 <= box["x"] <= width - box["width"]
                assert 0 <= box["y"] <= height - box["height"]
            await other.wait_for(lambda _: other.my_turn)
            await other.act(other.state["legal"][0])
        await other.say("Good luck")
        sign = page.get_by_role("button", name="Good luck")
        await expect(sign).to_be_in_viewport()
        await assert_accessible(page)
        await sign.tap()
        await expect(page.get_by_role("log")).to_be_in_viewport()
        await expect(sign).to_be_hidden()


async def test_neither_a_deadline_nor_a_call_covers_or_moves_a_phones_board(open_page, client):
    page = await open_page(**PHONE)
    friends = await client.create_room("pacman-duel", name="me")
    await hold_tokens(page, client.server, friends.id, token=friends.token)
    mine, _ = await asyncio.gather(*(client.quick_match("pacman-duel", LONG_NAME) for _ in "ab"))
    await hold_tokens(page, client.server, mine.room, token=mine.token)
    await expect(page.locator(".deadline")).to_be_in_viewport()
    board = page.locator("canvas.board")
    before = await board.bounding_box()
    await client.join(friends.id, LONG_NAME)
    await expect(page.locator(".calls")).to_contain_text("The game has begun")
    assert await board.bounding_box() == before
    for size in {"width": 667, "height": 375}, PHONE["viewport"]:
        await page.set_viewport_size(size)
        await expect(page.locator(".pad")).to_be_in_viewport(ratio=1)
        await board.click(position={"x": 20, "y": 8}, trial=True)
