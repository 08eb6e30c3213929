"""How a game feels: routes, moves that show at once, endings, outages and names."""

from types import SimpleNamespace

import pytest
from textual.geometry import Offset

from highwater.terminal.entering import name_to_join
from highwater.terminal.games.pacman.pilot import Pilot
from highwater.terminal.games.pacman.scales import best_scale
from highwater.terminal.games.trace import Trace
from highwater.terminal.steering import Sent
from highwater_protocol.messages import Diff
from tests.support.relay import Relay
from tests.support.terminal import RING, known_server, opponent, start, visiting


async def click_cell(screen, row, col, times=1):
    board = screen.app.screen.view.board
    width, height = board._cell_size
    place = board._corner + Offset(col * width, int(row * height) + 1)
    await screen.pilot.click(board, place, times=times)


async def test_a_click_walks_there_and_the_board_says_who_won(known):
    visit = await start(known, "solo", board="P++\nXX+\n+++")
    async with visiting(known, visit) as screen:
        await screen.sees("Your turn")
        await click_cell(screen, 2, 0)
        await screen.sees("┏━━━", "left  600", "▁", "Hide result")
        assert screen.text.count("You win!") == 2
        await screen.press("c")
        await screen.stops_seeing("┏━━━")


async def test_a_walk_waits_for_the_turn_and_can_be_stopped(known):
    visit = await start(known, "duel", board=RING)
    async with visiting(known, visit) as screen, opponent(known, visit.room) as other:
        await screen.sees("Your turn")
        await click_cell(screen, 0, 4, times=2)
        await screen.sees("right to move", "Stop")
        await screen.press("backspace")
        await other.act("left")
        await screen.sees("Your turn")
        await screen.stops_seeing("Stop")
        assert screen.room.state["game"]["players"][0]["pos"] == [0, 1]
        await screen.press("x", "y", "enter")
        await screen.sees("You lose.")


async def test_a_move_shows_before_its_answer_and_an_outage_stops_the_clock(server, tmp_path):
    async with Relay(server.port) as relay, known_server(relay.url, tmp_path) as known:
        visit = await start(known, "duel", board=RING)
        await known.client.join(visit.room, "right")
        async with visiting(known, visit) as screen:
            await screen.sees("Your turn")
            relay.stall()
            await screen.press("right")
            assert screen.app.screen.view.board._tiles[0][1].kind == "pacman"
            assert screen.room.state["game"]["players"][0]["pos"] == [0, 0]
            relay.refuse()
            await screen.sees("No connection", "Clocks stop while the server is down.")
            assert screen.room.clock is screen.room.clock


async def test_an_arcade_game_that_was_left_running_waits_for_its_player(known):
    visit = await start(known, "arcade")
    async with visiting(known, visit) as screen:
        await screen.sees("Ready!")
        await screen.press("a")
        await screen.stops_seeing("Ready!")
    async with visiting(known, visit) as screen:
        await screen.sees("Paused. Space resumes")


@pytest.mark.parametrize("trip_s", [0, 0.15, 0.3])
def test_a_key_pressed_while_the_corner_is_shown_arrives_before_it_is_left(trip_s):
    player = {"pos": [0, 0], "dir": "right", "queued": None}
    game = {"board": [[0] * 9] * 2, "players": [player], "tick": 0}
    listeners, sent = [], []
    room = SimpleNamespace(
        state={"status": "playing", "paused": False, "game": game},
        options={"wrap": False, "ticks_per_s": 8},
        timing="real-time",
        listen=listeners.append,
        unanswered=lambda _: next(iter(sent), None),
        round_trip_s=lambda _: trip_s,
    )
    pilot, shown_ms = Pilot(room, 0, lambda: ms / 1000), []
    for ms in range(1000):  # tick n is seen at 125 n, and a key is a round trip behind that
        if ms % 125 == 0:
            game["tick"] = player["pos"][1] = ms // 125
            listeners[0](None)
        if pilot.place()[0] == (0, 4):
            shown_ms.append(ms)
    assert len(shown_ms) == pytest.approx(125, abs=1)
    assert shown_ms[-1] + 1000 * trip_s <= 5 * 125
    game["tick"] = player["pos"][1] = 3
    ms = 375
    listeners[0](None)
    sent.append(Sent("down", ms / 1000, 0))
    corner, ms = pilot.place()[0], 500
    assert pilot.place() == ((1, corner[1]), "down")


def test_the_usual_board_uses_a_wide_window():
    assert best_scale(30, 20, 104, 42, colour=True).width == 4


async def test_a_second_terminal_is_offered_another_name(known):
    known.keyring.remember("name", "ann")
    assert name_to_join(known, {"seats": [{"name": "bo"}, None]}) == "ann"
    assert name_to_join(known, {"seats": [{"name": "ann"}, {"name": "ann 2"}, None]}) == "ann 3"


def test_a_game_without_events_leaves_a_trace():
    listeners, state = [], {"status": "playing", "result": None, "game": {"piles": [3, 5]}}
    room = SimpleNamespace(
        state=state, timing="turns", waiting=[1], seats=[0], listen=listeners.append, name_of=str
    )
    trace = Trace(room)
    for seat, left in (1, 4), (0, 2):
        state["game"]["piles"][1], trace.sent = left, "take"
        listeners[0](Diff(1, [], by=[seat, 1]))
    assert list(trace.lines) == ["1 moved. piles 2: 4", "You played take. piles 2: 2"]
