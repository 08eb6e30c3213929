import webbrowser

from click.testing import CliRunner
from playwright.async_api import expect

from highwater import Client, Turn, play_game
from highwater.cli import main
from tests.support.bots import SMALL, write_bot
from tests.support.browser import PHONE, assert_accessible, chromium
from tests.support.terminal import CORRIDOR

PELITA = """
TEAM_NAME = "Painters"
def move(bot, state):
    bot.say(f"<i>round {bot.round}")
    bot.paint_background(bot.position, color="#ff00ff")
    return 1 / 0 if bot.round == 3 else bot.position
"""
BLUE_TEAM = "rgb(108, 186, 255)"
MARKED_CELL = """(canvas, [rows, cols]) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const painted = [...data.keys()].filter((n) => n % 4 === 3 && data[n]).map((n) => n >> 2);
    const mean = (of) => painted.reduce((sum, n) => sum + of(n), 0) / painted.length;
    const [y, x] = [mean((n) => n / width) / height, mean((n) => n % width) / width];
    return [Math.floor(y * rows), Math.floor(x * cols)];
}"""


async def test_a_watched_match_shows_a_pelita_bots_words_and_gives_its_replay(
    tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    bot = write_bot(tmp_path, PELITA)
    command = ["match", str(bot), "--game=capture", "--games=1", "--watch", f"--replays={tmp_path}"]
    assert CliRunner().invoke(main, command).exit_code == 0
    async with chromium() as open_page:
        page = await open_page(opened[0], **PHONE)
        await page.get_by_role("button", name="Fault at 8").click()
        await expect(page.locator(".thought[aria-current=true]")).to_contain_text("Painters")
        await expect(page.locator(".thought .fault")).to_contain_text("ZeroDivisionError")
        await page.keyboard.press("ArrowLeft")
        await expect(page.locator(".said")).to_contain_text("<i>round 2")
        await expect(page.locator("canvas.marks")).to_be_visible()
        token = "getComputedStyle(document.body).getPropertyValue('--capture-food')"
        assert await page.evaluate(token), "the board's colours must reach its canvas"
        await expect(page.locator(".chip").first).to_have_css("background-color", BLUE_TEAM)
        await assert_accessible(page)
        async with page.expect_download() as download:
            await page.get_by_role("button", name="Download").click()
        assert "stay" in Turn.from_replay(await (await download.value).path(), 8).legal


async def test_the_replay_page_draws_marks_and_space_works_on_the_scrubber(live_server, tmp_path):
    def move(turn):
        turn.mark((1, 4), "there")
        return turn.rng.choice(turn.legal)

    (tmp_path / "game.jsonl").write_bytes(play_game(move, move, options=SMALL, record=True).replay)
    async with chromium() as open_page:
        page = await open_page()
        await page.goto(f"{live_server.url}/replay")
        await page.get_by_label("Replay file").set_input_files(tmp_path / "game.jsonl")
        await page.locator(".jumps button").first.click()
        await expect(marks := page.locator("canvas.marks")).to_be_visible()
        assert await marks.evaluate(MARKED_CELL, [6, 6]) == [1, 4]
        await page.get_by_label("Position").click()
        await expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
        await page.keyboard.press("Space")
        await expect(page.get_by_role("button", name="Pause")).to_be_visible()
        await expect(page.get_by_role("button", name="Download the replay")).to_be_visible()


async def test_a_rooms_replay_leads_back_to_it_and_has_a_chart(live_server):
    async with Client(live_server.url) as client, chromium() as open_page:
        made = await client.create_room("pacman-solo", name="left", options={"board": CORRIDOR})
        async with client.connect(made.id, made.token) as room:
            await room.act("right")
        page = await open_page()
        await page.goto(f"{live_server.url}/replay?room={made.id}")
        await expect(page.get_by_role("button", name="+100 at")).to_be_visible()
        await page.get_by_role("link", name="Back to the room").click()
        await expect(page).to_have_url(f"{live_server.url}/r/{made.id}")
