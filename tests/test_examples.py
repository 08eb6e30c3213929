"""Every example runs, and the manual shows no Python that is not an example's."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from highwater import Client, Turn, house_bot, play_game
from highwater_protocol.replay import read_replay
from tests.support.bots import highwater, running
from tests.support.programs import node, program
from tests.support.servers import server_process

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def python(*arguments, **run):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **run)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def sources():
    kinds = (".py", ".mjs", ".sh", ".toml")
    return [path for path in EXAMPLES.rglob("*") if path.suffix in kinds]


def test_no_example_is_left_out_of_these_tests():
    here = Path(__file__).read_text(encoding="utf-8")
    used_by_others = {"policy.py", "pyproject.toml", "highwater_nim.py"}
    # The two larger packages have test files of their own.
    loose = [p for p in sources() if not {"light-cycles", "openspiel"} & set(p.parts)]
    assert [p.name for p in loose if p.name not in here and p.name not in used_by_others] == []


@pytest.mark.parametrize("page", ["bots.md", "capture.md", "training.md", "new-game.md"])
def test_the_manuals_code_is_taken_from_the_examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(?:python|toml)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    template = (ROOT / "clients/highwater/tools/new_game").rglob("*.in")
    starters = (ROOT / "clients/highwater/starters").rglob("*.toml")
    code = [path.read_text(encoding="utf-8") for path in (*sources(), *template, *starters)]
    assert blocks
    assert [block for block in blocks if not any(block in each for each in code)] == []


@pytest.mark.parametrize(
    ("better", "worse"), [("nearest.py", "wanderer.py"), ("planner.py", "nearest.py")]
)
def test_each_step_of_the_tutorial_beats_the_one_before(better, worse):
    bots = (EXAMPLES / "bots" / better, EXAMPLES / "bots" / worse)
    games = [play_game(*bots, seed=seed, options={"rows": 15, "cols": 15}) for seed in range(7)]
    assert all(game.faults == (None, None) for game in games)
    assert sum(game.result.winner == 0 for game in games) >= 4


def test_the_capture_tutorial_ends_by_beating_greedy():
    def wins(name, opponent, games):
        bot = EXAMPLES / "capture" / name
        played = [play_game(bot, opponent, game="pacman-capture", seed=n) for n in range(games)]
        assert all(game.faults == (None, None) for game in played)
        return sum(game.result.winner == 0 for game in played)

    assert wins("raider.py", "random", 1) == wins("wary.py", "random", 1) == 1
    assert wins("team.py", "greedy", 15) > 7


def test_a_bots_own_tests_pass():
    plain = ("-m", "pytest", "-c", os.devnull, "--rootdir", ".", "-p", "no:cacheprovider")
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "2 passed" in python(*plain, "test_planner.py", cwd=EXAMPLES / "bots", env=alone)


def test_searching_the_model_outlives_greed():
    cautious = EXAMPLES / "bots" / "cautious.py"
    games = [play_game(bot, game="pacman-solo", seed=1) for bot in (cautious, "greedy")]
    assert games[0].faults == (None,)
    assert games[0].result.scores > games[1].result.scores


@pytest.mark.parametrize(
    ("name", "game"),
    [("minimax.py", "pacman-duel"), ("expectimax.py", "pacman-solo"), ("mcts.py", "pacman-solo")],
)
def test_each_search_takes_the_way_that_greed_does_not(name, game):
    board = {
        "pacman-duel": "XXXXXXXXXX\nXXX+XXXXXX\nXXXP++++*X\nXXXXXXXXQX\nXXXXXXXXXX",
        "pacman-solo": "XXXXXXXXXXXX\nXXXG+XXXXXXX\nXXXXP*****+X\nXXXXXXXXXXXX",
    }[game]
    move = runpy.run_path(str(EXAMPLES / "bots" / name))["move"]
    assert house_bot("greedy", game)(Turn.from_board(board, game)) == "up"
    assert move(Turn.from_board(board, game)) == "right"


def test_the_pet_sitter_keeps_a_pet_fed():
    played = play_game(EXAMPLES / "bots" / "pet_sitter.py", game="pet", record=True)
    replay = read_replay(played.replay)
    pet = replay.state_at(len(replay.steps))["game"]
    assert (pet["age_h"] > 240, pet["life"]) == (True, 100)


@pytest.mark.parametrize("example", ["bot.mjs", "bot.sh"])
async def test_a_bot_needs_only_the_protocol(live_server, example):
    if example == "bot.sh":
        program("curl"), program("jq")
        command = [program("sh")]
    else:
        command = node()
    async with Client(live_server.url) as client:
        options = {"board": "XXXXXXX\nXP+++QX\nX+++++X\nXXXXXXX"}
        made = await client.create_room("pacman-duel", options=options, clock=None)
        await client.seat_house_bot(made.id, made.host_token, "greedy")
        direct = os.environ | {"no_proxy": "127.0.0.1"}
        async with running(*command, EXAMPLES / "protocol" / example, made.url, env=direct) as bot:
            printed = json.loads((await bot.ended()).splitlines()[-1])
        assert printed == (await client.room(made.id)).state["result"]
        assert printed["reason"] == "board_covered"


def test_a_policy_trained_on_one_game_plays_another_as_a_bot(tmp_path):
    python(EXAMPLES / "training" / "train.py", cwd=tmp_path)
    match = ("match", EXAMPLES / "training" / "trained.py", "random", "--json", "--seed", 1)
    small = ("--set", "rows=10", "--set", "cols=10", "--games", 10, "--jobs", 1)
    result = json.loads(highwater(*match, *small, cwd=tmp_path).stdout)
    assert result["wins"][0] >= 9


def test_an_agent_spars_with_a_house_bot():
    assert "player_1 1.0" in python(EXAMPLES / "training" / "spar.py")


async def test_a_game_from_an_installed_package_is_played_offline_and_on_a_server(tmp_path):
    offline = ("--no-index", "--no-build-isolation", "--disable-pip-version-check")
    python("-m", "pip", "install", *offline, "--target", tmp_path / "site", EXAMPLES / "nim")
    paths = {"PYTHONPATH": str(tmp_path / "site"), "HIGHWATER_CONFIG_DIR": str(tmp_path)}
    env, bot = os.environ | paths, EXAMPLES / "nim" / "nim_bot.py"
    match = ("match", bot, "--game", "nim", "--games", 20, "--seed", 1, "--json", "--jobs", 1)
    result = json.loads(highwater(*match, "--replays", tmp_path, env=env).stdout)
    assert (result["bots"], result["wins"][0] >= 16) == (["nim_bot", "random"], True)
    assert "nim passes" in highwater("check", "nim", env=env).stdout
    replay = read_replay((tmp_path / "game-01.jsonl").read_bytes())
    assert replay.state_at(len(replay.steps))["game"] == {"heaps": [0, 0, 0]}

    with server_process(tmp_path / "data", env=env) as server:
        new = ("--new", "nim", "--against", "random", "--server", server.url)
        assert "The last stone is taken." in highwater("bot", bot, *new, env=env).stdout
        async with Client(server.url) as client:
            assert (await client.games())[-1].house_bots == ["random"]
