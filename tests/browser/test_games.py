"""Solo, arcade, board files, simulations, replays, the lobby and the API's page."""

import json

from playwright.async_api import expect

from tests.browser.steps import (
    CORRIDOR,
    button,
    card,
    downloaded,
    duel_button,
    duel_in,
    move,
    room_of,
    score,
    status,
)
from tests.support.browser import assert_accessible, hold_tokens


def upload(data):
    return {"name": "file.txt", "mimeType": "text/plain", "buffer": data}


async def start_with_board(page, title, data):
    await card(page, title).get_by_role("button", name="Options").click()
    await page.get_by_label("Board file").set_input_files(upload(data))
    await expect(page.get_by_label("Board", exact=True)).not_to_be_empty()
    await button(page, "Start").click()


async def test_a_board_is_uploaded_adapted_saved_and_continued(open_page, client):
    page = await open_page(client.server)
    await start_with_board(page, "Pac-Man solo", b"3 -1 -1\n-1 7 -1\n")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("ine 2")
    await button(page, "Close").click()

    await start_with_board(page, "Pac-Man solo", "P++X+\r\nXXXXX\r\n".encode("utf-16"))
    await expect(page.get_by_role("dialog", name="Before you begin")).to_contain_text("reach")
    await page.keyboard.press("Escape")
    await move(page, "right")
    await expect(score(page, 0)).to_have_text("100")
    await page.get_by_text("Share and download").click()
    start, save = await downloaded(page, "Starting board"), await downloaded(page, "Save")
    assert start.read_text() == await client.board(await room_of(page), at="start")

    await page.get_by_role("link", name="Highwater").click()
    await start_with_board(page, "Pac-Man solo", save.read_bytes())
    await move(page, "right")
    await expect(status(page)).to_have_text("You win")
    await expect(score(page, 0)).to_have_text("200")


async def test_the_arcade_starts_on_a_key_and_pauses(open_page, client):
    page = await open_page(client.server)
    await card(page, "Pac-Man arcade").get_by_role("button", name="Play").click()
    await expect(status(page)).to_have_text("Steer to start")
    await page.get_by_label("Show the ghosts").check()
    await page.keyboard.press("ArrowLeft")
    await expect(score(page, 0)).to_contain_text("00")
    await page.keyboard.press("p")
    await expect(status(page)).to_have_text("Paused")
    assert (await client.room(await room_of(page))).state["paused"]
    await assert_accessible(page)
    await button(page, "Resume").click()
    await expect(button(page, "Pause")).to_be_visible()


async def test_an_arcade_game_is_lost_and_tried_again_with_its_seed(open_page, client):
    page = await open_page(client.server)
    await card(page, "Pac-Man arcade").get_by_role("button", name="Options").click()
    await page.get_by_label("Board", exact=True).fill("XXXXXXXX\nXP+++G+X\nXXXXXXXX")
    await page.get_by_label("Lives").fill("1")
    await button(page, "Start").click()
    rooms = []
    for _ in range(2):
        await expect(status(page)).to_have_text("Steer to start")
        await page.keyboard.press("ArrowRight")
        await expect(status(page)).to_have_text("Game over")
        await expect(page.locator("#announcer")).to_contain_text("Blinky")
        rooms.append(await client.room(await room_of(page)))
        await button(page, "The same seed again").click()
    assert rooms[0].id != rooms[1].id
    assert (rooms[0].seed, rooms[0].options) == (rooms[1].seed, rooms[1].options)


async def test_the_host_steps_and_speeds_a_simulation(page, client):
    room = await client.create_room("milhouse", seed=1, pace={"paused": True})
    await hold_tokens(page, client.server, room.id, host=room.host_token)
    await button(page, "Step").click()
    assert (await client.room(room.id, after=0)).state["game"]["step"] == 1
    await page.get_by_label("Speed").select_option("1000")
    await button(page, "Resume").click()
    await expect(button(page, "The same seed again")).to_be_visible()


async def test_a_finished_room_and_its_file_are_replayed(page, client):
    room, token = await duel_in(page, client, CORRIDOR)
    async with client.connect(room, token) as other:
        for points in "100", "200":
            await move(page, "right")
            await expect(score(page, 0)).to_have_text(points)
            await other.act("left")
            await expect(score(page, 1)).to_have_text(points)
    await page.get_by_role("link", name="Watch the replay").click()
    await expect(button(page, "Back")).to_be_visible()
    await expect(status(page)).to_have_text("A draw")
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(".seat .note")).to_have_text(["200", "100"])
    await page.get_by_label("Position").fill("0")
    await expect(page.locator(".seat .note")).to_have_text(["0", "0"])
    await assert_accessible(page)

    lines = (await client.replay(room)).splitlines()
    await page.get_by_role("link", name="Replays").click()
    for text, reason in [
        ("P++", "not a Highwater replay"),
        (json.dumps({**json.loads(lines[0]), "version": 2}), "version 2"),
        ("\n".join(lines[:1] + lines[2:]), "Line 2"),
        (lines[0].replace('"board"', '"bored"'), "does not hold a game"),
    ]:
        await page.get_by_label("Replay file").set_input_files(upload(text.encode()))
        await expect(page.locator("#toasts")).to_contain_text(reason)
    await drop(page, "\ufeff" + "\r\n\r\n".join(lines))
    await page.get_by_label("Speed").select_option("16")
    await expect(status(page)).to_have_text("A draw")


async def drop(page, text):
    await page.evaluate(
        """(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "game.jsonl"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        text,
    )


async def test_a_game_without_a_view_is_played_through_the_generic_one(page, client):
    no_views = "export const lookOf = () => ({view: () => import('./generic.js'), art: ''});"
    await page.route(
        "**/games/index.js",
        lambda route: route.fulfill(body=no_views, content_type="text/javascript"),
    )
    await duel_in(page, client)
    await expect(page.locator("dd", has_text="100")).to_have_count(0)
    await assert_accessible(page)
    await page.locator(".stage").get_by_role("button", name="right").click()
    await expect(page.locator("dd", has_text="100").last).to_have_text("100")

    await page.goto(client.server)
    await duel_button(page, "One keyboard").click()
    await expect(status(page)).to_contain_text("to move")
    await page.locator(".stage button").first.click()
    await expect(status(page)).to_have_text("Guest to move")
    await page.locator(".stage button").first.click()
    await expect(page.locator(".seat").first).to_have_attribute("aria-current", "true")


async def test_the_lobby_shows_games_live_and_opens_a_code(open_page, client):
    room = await client.create_room("pacman-duel", name="left", options={"board": CORRIDOR})
    await client.join(room.id, "right")
    page = await open_page(client.server, color_scheme="dark", reduced_motion="reduce")
    thumbnail = page.locator(f".thumb[href='r/{room.id}']")
    await thumbnail.scroll_into_view_if_needed()
    canvas = await thumbnail.locator("canvas").element_handle()
    await page.wait_for_function("(canvas) => canvas.width !== 300", arg=canvas)
    async with client.connect(room.id) as watcher:
        assert watcher.watchers == 1
    before = await canvas.evaluate("(canvas) => canvas.toDataURL()")
    async with client.connect(room.id, room.token) as player:
        await player.act("right")
    await page.wait_for_function("([c, old]) => c.toDataURL() !== old", arg=[canvas, before])
    await assert_accessible(page)
    await page.get_by_label("Room code").fill(room.id.lower())
    await page.keyboard.press("Enter")
    await expect(status(page)).to_have_text("right to move")


async def test_sound_and_theme_are_switched_and_remembered(page, client):
    await page.add_init_script(
        "window.notes = 0; const voice = OscillatorNode.prototype;"
        "voice.start = voice.stop = () => window.notes++"
    )
    room, token = await duel_in(page, client)
    await button(page, "Dark theme").click()
    await move(page, "right")
    await expect(score(page, 0)).to_have_text("100")
    assert await page.evaluate("notes") > 0
    await button(page, "Sound").click()
    await page.reload()
    await expect(page.locator("html")).to_have_css("color-scheme", "dark")
    async with client.connect(room, token) as other:
        await other.act("left")
    await move(page, "right")
    await expect(score(page, 0)).to_have_text("200")
    assert await page.evaluate("notes") == 0
