import asyncio
import time

import pytest

from highwater import Refusal, play_game
from highwater_protocol.replay import read_replay
from highwater_protocol.rest import ClockSetting
from tests.support.bots import QUICK, SMALL, write_bot


def test_memory_lasts_for_one_game_and_a_changed_state_harms_nothing():
    counts = []

    def vandal(turn):
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        counts.append(turn.memory["moves"])
        action = turn.rng.choice(turn.legal)
        turn.state["game"]["board"].clear()
        turn.options.clear()
        return action

    first, second = (play_game(vandal, "greedy", options=SMALL) for _ in range(2))
    assert counts == 2 * list(range(1, first.moves[0] + 1))
    assert first.result == second.result == play_game("random", "greedy", options=SMALL).result


def test_an_async_bot_keeps_one_event_loop():
    loops = set()

    async def move(turn):
        loops.add(asyncio.get_running_loop())
        await asyncio.sleep(0)
        return turn.legal[0]

    assert play_game(move, "greedy", options=SMALL).faults == (None, None)
    assert len(loops) == 1


def test_slow_moves_drain_the_bank_as_time_left_says():
    readings = []

    def slow(turn):
        readings.append(turn.time_left)
        time.sleep(0.1)
        assert turn.time_left <= max(readings[-1] - 0.09, 0)
        return turn.legal[0]

    played = play_game(slow, slow, clock=ClockSetting(move_s=0.01, bank_s=0.25))
    assert played.result.reason == "timeout"
    assert max(played.moves) <= 3
    assert readings[0] <= 0.26


def test_a_fault_has_only_the_bots_own_frames_and_the_board(tmp_path):
    source = "async def move(turn):\n    raise ValueError('\\x1b[2J')\n"
    fault = play_game(write_bot(tmp_path, source), "greedy", options=SMALL).faults[0]
    assert fault.traceback.count("File ") == 1
    assert 'bot.py", line 2, in move' in fault.traceback
    assert len(fault.board.split()) == 6
    assert "\x1b" not in fault.explain("bot")


def test_two_bots_that_cannot_be_imported_both_lose(tmp_path):
    broken = write_bot(tmp_path, "(")
    assert play_game(broken, broken).result.outcomes == ("loss", "loss")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_loads_however_it_was_saved_and_whatever_it_is_called(tmp_path, encoding):
    source = f"# café\nimport random\nassert random.Random\n{QUICK}".replace("\n", "\r\n")
    (path := tmp_path / "random.py").write_bytes(source.encode(encoding))
    assert play_game(path, "greedy", options=SMALL).faults == (None, None)


def test_the_wrong_number_of_bots_is_refused():
    with pytest.raises(Refusal, match="takes 1 bot, not 2"):
        play_game("greedy", "greedy", game="pacman-solo")


def test_a_pet_is_kept_for_long_enough_to_starve_and_no_longer():
    causes = []
    played = play_game(lambda turn: causes.append(turn.state["game"]["cause"]), game="pet")
    assert (played.result.reason, played.moves, causes[-1]) == ("move_limit", (500,), "starved")


@pytest.mark.parametrize("game", ["pacman-solo", "pacman-arcade", "milhouse", "pet"])
def test_a_replay_shows_the_states_that_the_bot_saw(game, monkeypatch):
    monkeypatch.setattr("highwater.runner.offline.MAX_ROUNDS", 40)
    monkeypatch.setattr("highwater.runner.offline.MAX_LASTING_ROUNDS", 40)
    seen = []

    def move(turn):
        seen.append(turn.state)
        return turn.rng.choice(turn.legal)

    played = play_game(move, game=game, record=True)
    replay = read_replay(played.replay)
    states = [replay.state_at(position) for position in range(len(replay.steps) + 1)]
    assert all(state in states for state in seen)
    assert states[-1]["result"] == played.result.view()
