import pytest
from rich.color import Color

from highwater.terminal.entering import Visit
from highwater.terminal.games.pacman.scales import best_scale
from highwater.terminal.games.pacman.tiles import is_timid, tiles_of
from highwater.terminal.theme import seat_colour
from tests.support.terminal import start, visiting


def window(screen):
    return screen.app.screen.view.board.window


def colours(strips):
    styles = [segment.style for strip in strips for segment in strip if segment.style]
    return {colour for style in styles for colour in (style.color, style.bgcolor) if colour}


async def test_the_usual_board_is_whole_in_80_by_24_and_grows_with_the_window(known):
    async with visiting(known, await start(known, "duel", one_keyboard=True)) as screen:
        await screen.sees("to move")
        wall = Color.parse("#2f55e0")
        heights = []
        for size in [(80, 24), (100, 36), (120, 50), (20, 5), (1, 1), (80, 24)]:
            await screen.pilot.resize_terminal(*size)
            await screen.pilot.pause()
            if size[0] >= 80:
                await screen.until(lambda: window(screen).size == (20, 30))
                assert {Color.parse(seat_colour(seat)) for seat in (0, 1)} <= colours(
                    strip.crop(0, size[0] - 36 + 10 * (size[0] < 120))
                    for strip in screen.strips[1:-2]
                )
                board = [strip for strip in screen.strips if "z zooms" not in strip.text]
                heights.append(sum(wall in colours([strip]) for strip in board))
        assert heights[0] == heights[3] <= 15 < heights[1] <= 30 < heights[2]


async def test_signs_have_a_legend_and_pictures_need_none(known):
    async with visiting(known, await start(known, "solo")) as screen:
        await screen.sees("C you  MMM ghost  o power")
        await screen.pilot.resize_terminal(100, 40)
        await screen.stops_seeing("C you")


async def test_a_huge_board_follows_the_player_and_a_spectator_can_scroll(known):
    visit = await start(known, "solo", fields={"options": {"rows": 100, "cols": 100}, "seed": 1})
    async with visiting(known, visit) as screen:
        await screen.sees("of 100")
        row, col = screen.room.state["game"]["players"][0]["pos"]
        assert window(screen).contains(col, row)
    async with visiting(known, Visit(visit.room)) as screen:
        await screen.sees("of 100")
        for key in ("up", "left") * 25:
            screen.tap(key)
        await screen.sees("Rows 1-", "Columns 1-")


async def test_without_colour_the_board_is_told_by_its_characters(known, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with visiting(known, await start(known, "solo")) as screen:
        await screen.sees("Your turn")
        board = "".join(line[:54] for line in screen.text.splitlines()[1:-2]).upper()
        assert (board.count("P"), board.count("G"), board.count("O")) == (1, 3, 4)
        assert all(colour.is_default for colour in colours(screen.strips))


async def test_the_arcade_game_starts_with_a_key_and_pauses(server, known):
    async with visiting(known, await start(known, "arcade")) as screen:
        await screen.sees("Ready!", "Lives: 3")
        room = screen.room
        game = room.state["game"]
        await screen.press("a")
        await screen.stops_seeing("Ready!")
        await server.advance(500)
        await screen.until(lambda: game["players"][0]["score"] > 0)
        await screen.press("g")
        await screen.sees("><")
        await screen.press("space")
        await screen.sees("Paused")
        await screen.press("space")
        await screen.stops_seeing("Paused")
        await screen.press("question_mark")
        await screen.until(lambda: room.state["paused"])


GAME = {
    "board": [[0, 0, 0], [-1, 2, 5], [0, 0, 0]],
    "players": [{"pos": [0, 0], "score": 0}],
    "ghosts": [
        {"pos": [0, 0], "mode": "harmless"},
        {"pos": [0, 2], "mode": "eaten"},
        {"pos": [2, 0], "mode": "frightened"},
        {"pos": [2, 2], "mode": "chase"},
        {"pos": [2, 2], "mode": "harmless"},
    ],
}


def test_a_harmless_ghost_hides_nobody_and_an_eaten_one_is_not_drawn():
    tiles = tiles_of(GAME, {})
    assert ["".join(tile.letter for tile in row) for row in tiles] == ["P**", "+Xo", "G*G"]
    assert is_timid(tiles[2][0])
    assert not is_timid(tiles[2][2])


@pytest.mark.parametrize("colour", [True, False])
@pytest.mark.parametrize("size", [(3, 2), (6, 2), (6, 3), (9, 5), (15, 8), (21, 11), (200, 90)])
def test_every_scale_keeps_within_its_window(size, colour):
    scale = best_scale(3, 3, *size, colour=colour)
    rows, cols = scale.cells_in(*size)
    lines = scale.draw([row[:cols] for row in tiles_of(GAME, {})[:rows]])
    assert 0 < len(lines) <= size[1]
    assert {line.cell_length for line in lines} == {min(cols, 3) * scale.width}
