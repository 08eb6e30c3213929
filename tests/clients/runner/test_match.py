import json

import pytest

from highwater_protocol.replay import read_replay
from tests.support.bots import doing, highwater, write_bot

SMALL = ("--set", "rows=6", "--set", "cols=6", "--seed", 1)
NOISY = doing("print('{'); os.write(1, b'['); os.system('echo hello')")


def result_of(done):
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    del result["ms_per_move"]
    return result


def test_the_result_is_the_same_however_it_is_run_and_whatever_a_bot_prints(tmp_path):
    match = ("match", write_bot(tmp_path, NOISY), "greedy", "--games", 4, *SMALL, "--json")
    runs = [highwater(*match, *how) for how in (["--jobs", 1], ["--jobs", 2], ["--debug"])]
    first, *others = map(result_of, runs)
    assert others == [first, first]
    assert sum(first["wins"]) + first["draws"] == first["games"] == 4
    assert all("hello" in done.stderr for done in runs)


def test_each_board_is_played_from_both_seats_and_wins_follow_the_bot(tmp_path):
    bot = write_bot(tmp_path, doing("assert turn.seat == 0 and turn.memory == {}; return 'no'"))
    folder = tmp_path / "replays"
    done = highwater("match", "greedy", bot, "--games", 4, *SMALL, "--json", "--replays", folder)
    result = result_of(done)
    assert (result["wins"], result["faults"]) == ([4, 0], [{}, {"crash": 2, "illegal": 2}])
    headers = [read_replay(path.read_bytes()).header for path in sorted(folder.iterdir())]
    assert [header.state["seats"][0]["name"] for header in headers] == ["greedy", "bot"] * 2
    boards = [header.state["game"] for header in headers]
    assert boards[0] == boards[1] != boards[2] == boards[3]
    assert done.stderr.count("Traceback") == 1
    assert "--seed 1 --only 2 --debug" in done.stderr


def test_one_game_can_be_repeated_in_a_debugger(tmp_path):
    bot = write_bot(tmp_path, doing("turn.memory or breakpoint(); turn.memory[0] = 0"))
    typed = "p f'seat={turn.seat}'\nc\n"
    done = highwater("match", bot, *SMALL, "--only", 2, "--debug", input=typed)
    assert "seat=1" in done.stderr
    assert "1 game of pacman-duel" in done.stdout
    assert "forfeit" not in done.stdout


def test_only_the_chosen_replays_are_kept(tmp_path):
    match = ("match", "expert", "--game", "milhouse", "--games", 10, "--jobs", 1)
    done = highwater(*match, "--replays", tmp_path, "--keep", "2,10")
    assert "95% interval" in done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game-02.jsonl", "game-10.jsonl"]


def test_a_game_that_nobody_can_win_is_summed_up_by_its_score():
    lines = highwater("match", "expert", "--game", "pet", "--games", 1).stdout.splitlines()
    assert lines[2].split() == ["bot", "mean", "score", "ms", "a", "move"]
    assert int(lines[3].split()[1]) > 0


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["nobody"], 2, "neither a file, a folder nor a house bot"),
        (["greedy", "random", "--game", "solo"], 2, "pacman-solo has 1 seat, not 2"),
        (["greedy", "--game", "chess"], 2, "game must be one of"),
        (["greedy", "--set", "rows=4"], 2, "rows must be from 5"),
        (["broken.py", "--jobs", 1], 1, "broken could not be imported: SyntaxError"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, status, words):
    write_bot(tmp_path, "def move(turn)\n", "broken")
    done = highwater("match", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr
