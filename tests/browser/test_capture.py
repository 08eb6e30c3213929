"""The capture game, played on a phone and watched on a large screen."""

from playwright.async_api import expect

from highwater import house_bot
from highwater.runner.referee import Referee
from tests.browser.steps import button, status
from tests.support.browser import PHONE, assert_accessible, hold_tokens
from tests.support.capture import GAME, positions

BOARD = "################\n#.     a.   . x#\n#b############y#\n################\n"

TRACK = """async (states) => {
    const { Tracker } = await import("./static/games/pacman/capture/tracker.js");
    const room = { state: states[0], viewer: null };
    const tracker = new Tracker(room);
    return states.map((state) => {
        room.state = state;
        tracker.update(false);
        return tracker.cells;
    });
}"""


async def test_play_on_a_phone_while_someone_watches(open_page, live_server, client):
    room = await client.create_room(GAME, name="<b>left</b>", options={"board": BOARD})
    other = await client.join(room.id, "right")
    phone = await open_page(**PHONE)
    await hold_tokens(phone, live_server.url, room.id, token=room.token)
    watcher = await open_page(f"{live_server.url}/r/{room.id}")
    await expect(watcher.locator(".capture-scores")).to_contain_text("<b>left</b>")
    assert (await watcher.locator(".board").get_attribute("aria-label")).count("unseen") == 4

    async with client.connect(room.id, other.token) as red:
        await expect(status(phone)).to_have_text("Your move: Blue 1")
        await assert_accessible(phone)
        await expect(button(phone, "Stay")).to_be_in_viewport(ratio=1)
        await button(phone, "right").tap()
        await expect(watcher.locator(".blue b")).to_have_text("1")
        await red.wait_for(lambda _: red.my_turn)
        await red.act("stay")
        await expect(status(phone)).to_have_text("Your move: Blue 2")
        await expect(phone.get_by_label("Blue 1 is a Pac-Man at row 1, column 8")).to_be_visible()
        await button(phone, "Stay").tap()
        await expect(status(watcher)).to_have_text("Red 2 to move")
        await assert_accessible(watcher)


async def test_a_click_sends_one_character_on_while_the_other_is_steered(page, client):
    room = await client.create_room(GAME, name="left", options={"board": BOARD})
    other = await client.join(room.id, "right")
    await hold_tokens(page, client.server, room.id, token=room.token)
    await expect(status(page)).to_have_text("Your move: Blue 1")
    unit = (await page.locator(".board").bounding_box())["width"] / 16.3
    await page.locator(".board").click(position={"x": 3.65 * unit, "y": 1.65 * unit})
    async with client.connect(room.id, other.token) as red:
        await red.wait_for(lambda _: red.my_turn)
        await red.act("stay")
        await expect(status(page)).to_have_text("Your move: Blue 2")
        await page.keyboard.press("Space")
        await red.wait_for(lambda _: red.my_turn)
        await red.act("stay")
    await expect(page.get_by_label("Blue 1 is a ghost at row 1, column 5")).to_be_visible()


async def test_the_tinted_cells_always_hold_the_character_and_are_few(open_page, live_server):
    referee, states, truths = Referee(GAME, {}, 2), [], []
    while not referee.is_over:
        states.append(referee.state())
        truths.append(positions(referee.rules))
        turn = referee.turn(referee.rules.turn)
        referee.act(turn.seat, house_bot("greedy", GAME)(turn))
    page = await open_page(f"{live_server.url}/replay")
    tracked = await page.evaluate(TRACK, states)
    pairs = [pair for both in zip(truths, tracked, strict=True) for pair in zip(*both, strict=True)]
    assert all(list(pos) in cells for pos, cells in pairs)
    assert sum(len(cells) for _, cells in pairs) / len(pairs) < 10  # one guess allows about 30
