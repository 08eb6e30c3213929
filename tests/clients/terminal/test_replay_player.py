from functools import partial

import pytest

from highwater import play_game
from highwater.terminal import flows
from highwater_protocol.replay import read_replay
from tests.support.terminal import CORRIDOR, terminal


@pytest.fixture
async def recording(server, known):
    made = await known.client.create_room("pacman-solo", name="left", options={"board": CORRIDOR})
    async with known.client.connect(made.id, made.token) as live:
        for _ in range(4):
            await server.advance(1000)
            await live.act("right")
    return await known.client.replay(made.id)


def playing(text):
    return terminal(partial(flows.replay, read_replay(text.encode())))


async def test_a_replay_plays_steps_both_ways_and_scrubs(recording):
    async with playing(recording) as screen:
        await screen.sees("playing")
        await screen.press("plus", "plus", "plus")
        await screen.sees("x8", "ended", "left wins!", "400")
        await screen.press("left")
        await screen.sees("paused", "300")
        assert "wins" not in screen.text
        await screen.press("left", "left", "right")
        await screen.sees("200")
        await screen.press("home")
        await screen.sees(" 0/")
        await screen.pilot.click("Scrubber", offset=(77, 0))
        await screen.sees("ended", "400")
        await screen.press("minus", "minus", "minus", "minus", "space")
        await screen.sees("playing", "x0.5")
        await screen.press("q")
        await screen.exits()
        assert screen.app.problems == []


async def test_a_state_that_the_game_could_not_have_ends_in_a_sentence(recording):
    async with playing(recording.replace('"ghosts"', '"goats"')) as screen:
        await screen.exits()
    assert screen.app.problems == [
        'the replay is damaged: after 0 diffs, its state is not one of "pacman-solo"'
    ]


async def test_a_bots_thoughts_are_beside_the_board_and_f_goes_to_its_fault():
    def move(turn):
        turn.note(f"[b]at {turn.pos[1]}")
        turn.mark((turn.pos[0], turn.pos[1] + 1), "ahead")
        print("hm")
        return "right" if turn.pos[1] < 3 else 5

    played = play_game(move, game="pacman-solo", options={"board": CORRIDOR}, record=True)
    async with playing(played.replay.decode()) as screen:
        await screen.sees("Fault")
        await screen.press("f")
        await screen.sees("paused", "returned 5", "[b]at 3", "■ ahead", "> hm", "+100 at 0")
        assert [col for _, col in screen.app.screen.view.marked_cells] == [4]
        await screen.press("n")
        await screen.sees(" 0/")
        assert "returned 5" not in screen.text


async def test_the_words_around_the_board_never_run_ahead_of_it(recording):
    async with playing(recording) as screen:
        await screen.sees("playing")
        await screen.press("end")
        await screen.sees("ended", "left wins!", "400")
        player = screen.app.screen
        player.action_pause()  # starts again, and no frame comes before the next `await`
        player.action_speed(1)
        player.on_game_view_changed()
        assert "left wins!" in screen.text
        await screen.sees("x2")
