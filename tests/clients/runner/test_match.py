import json

import pytest

from highwater import Turn, play_game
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
        (["pelita_bot.py", "--jobs", 1], 1, "plays pacman-capture: name it with --game"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, status, words):
    write_bot(tmp_path, "def move(turn)\n", "broken")
    write_bot(tmp_path, "def move(bot, state): ...\n", "pelita_bot")
    done = highwater("match", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_a_position_becomes_a_save_that_a_match_plays_on_from(tmp_path):
    highwater("match", "greedy", "--games", 1, *SMALL, "--replays", tmp_path)
    replay, save = tmp_path / "game-1.jsonl", tmp_path / "position.txt"
    assert "To play on" in highwater("replay", replay, "--at", 9, "--save", save).stdout
    assert "positions 0 to" in highwater("replay", replay, "--at", 999, "--save", save).stderr
    again = tmp_path / "again"
    done = highwater("match", "greedy", "--games", 1, "--board", save, "--rows", "--replays", again)
    assert "seat 0:" in done.stdout
    resumed = read_replay((again / "game-1.jsonl").read_bytes()).header.state
    assert resumed["game"] == read_replay(replay.read_bytes()).state_at(9)["game"]


def test_a_bot_that_only_spins_is_not_the_stronger(tmp_path):
    spins = write_bot(tmp_path, doing("while True: pass"), "spins")
    clock = ("--move-s", 0.2, "--bank-s", 0, "--jobs", 1)
    done = highwater("match", spins, "random", "--games", 2, *SMALL, *clock)
    assert "spins never made a legal move.\nrandom is stronger." in done.stdout


def test_a_seats_turn_is_recovered_from_a_replay_with_secrets(tmp_path):
    seen = []

    def move(turn):
        seen.append((turn.seat, turn.state["private"], turn.legal))
        return turn.rng.choice(turn.legal)

    played = play_game(move, move, game="pacman-capture", options={"rounds": 2}, record=True)
    (tmp_path / "game.jsonl").write_bytes(played.replay)
    turns = [Turn.from_replay(tmp_path / "game.jsonl", seq) for seq in range(8)]
    assert [(turn.seat, turn.state["private"], turn.legal) for turn in turns] == seen


def test_a_games_own_house_bot_is_a_bot(light_cycles):
    match = ("match", "careful", "random", "--game", "light-cycles", "--games", 1, "--json")
    assert "careful" in json.dumps(result_of(highwater(*match)))
