from types import SimpleNamespace

import pytest

from highwater.terminal.entering import Visit
from highwater.terminal.games.pacman.capture.field import figures_of, tiles_of
from highwater.terminal.games.pacman.capture.plain import PlainCapture
from tests.support.capture import GAME, capture
from tests.support.terminal import start, visiting

BOARD = "####################\n#a.       b     . x#\n#                 y#\n####################\n"


async def test_the_usual_board_is_whole_in_80_by_24_and_both_characters_move(known):
    visit = await start(known, "capture", bot="random", fields={"seed": 1})
    async with visiting(known, visit) as screen:
        for text in ("Your move: Blue 1", " Blue 0 ", "Round 1/300", "M1", "M2", "?1", "5:00"):
            await screen.sees(text)
        assert screen.app.screen.view.board.window.size == (32, 16)
        await screen.pilot.press("space")
        await screen.sees("Your move: Blue 2")
        await screen.pilot.press("right")
        await screen.sees("Round 2/300")
        await screen.pilot.resize_terminal(100, 24)
        await screen.sees("Blue has 30 left to eat")


async def test_a_spectator_has_only_guesses(known):
    room = await known.client.create_room(GAME, name="left")
    await known.client.seat_house_bot(room.id, room.host_token, "random")
    async with visiting(known, Visit(room.id)) as screen:
        await screen.sees("Blue 1 to move")
        assert {each.kind for each in figures_of(screen.app.screen.room.state)} == {"guess"}


@pytest.mark.parametrize(
    ("seats", "glyphs"), [([0], {"MA", "Cb", "?x", "?y"}), ([0, 1], {"MA", "Cb", "Mx", "My"})]
)
def test_without_colour_the_glyphs_say_who_is_what_and_who_moves(seats, glyphs):
    game = capture(BOARD)
    revealed = [game.private_view(seat) for seat in seats]
    state = {"status": "playing", "game": game.view(), "revealed": revealed}
    tiles = [tile for row in tiles_of(state, {}, colour=False) for tile in row]
    assert {tile.glyph for tile in tiles if tile.kind != "dot"} - {None} == glyphs


def test_plain_mode_says_where_everyone_is_and_what_is_open():
    game = capture(BOARD)
    state = {"status": "playing", "turn": 0, "game": game.view(), "private": game.private_view(0)}
    room = SimpleNamespace(state=state, options={"rounds": 9}, legal_for=lambda _: game.legal())
    lines = PlainCapture(room).opening()
    assert lines[1].startswith("#a.       b")
    assert lines[4::2] == [
        "a Blue 1 is a ghost at (1, 1)",
        "b Blue 2 is a Pac-Man at (1, 10)",
        "Round 1 of 9: Blue 0, Red 0",
    ]
    assert lines[5].startswith("x Red 1 is unseen, near (")
    assert lines[-1] == "Blue 1 can go: down, right, stay"
