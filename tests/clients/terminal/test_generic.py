from textual.widgets import Input

from highwater.terminal import games
from highwater.terminal.games.generic import outline
from tests.support.terminal import RING, start, visiting


async def test_a_game_without_a_view_is_played_from_its_legal_actions(known, monkeypatch):
    monkeypatch.delitem(games._VIEWS, "pacman-duel")
    async with visiting(known, await start(known, "duel", board=RING, one_keyboard=True)) as screen:
        await screen.sees("board:", "-1 -1 -1", "down", "right")
        await screen.press("down", "enter")
        await screen.sees('"pos": [0, 1]', "Player 2 to move")
        await screen.press("enter")
        await screen.sees('"pos": [3, 4]')


async def test_a_game_without_turns_takes_typed_actions(known, monkeypatch):
    monkeypatch.delitem(games._VIEWS, "pet")
    async with visiting(known, await start(known, "pet"), size=(80, 50)) as screen:
        await screen.sees("activity: awake", "An action")
        await screen.until(lambda: isinstance(screen.app.focused, Input))
        screen.app.focused.value = '{"do": "sleep"}'
        await screen.press("enter")
        await screen.sees("activity: asleep")
        await screen.press("x", "enter")
        await screen.until(lambda: screen.app.screen.query("Toast"))


def test_an_outline_keeps_the_lines_of_a_drawing():
    state = {"text": "x.o\n...\n", "rows": ["x..", ".o.", "..."], "hand": ["10H", "10S", "10C"]}
    assert list(outline(state)) == [
        *("text:", "  x.o", "  ..."),
        *("rows:", "  x..", "  .o.", "  ..."),
        "hand: 10H, 10S, 10C",
    ]


def test_an_outline_nests_maps_and_aligns_grids():
    state = {"round": {"n": 1}, "grid": [["x", ""], [10, None]], "empty": [], "bad\x1b": "\x07"}
    assert list(outline(state)) == [
        "round:",
        "  n: 1",
        "grid:",
        "     x    ·",
        "    10 null",
        "empty: none",
        "bad\N{REPLACEMENT CHARACTER}: \N{REPLACEMENT CHARACTER}",
    ]
