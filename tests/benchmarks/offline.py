"""Moves a second on one core with no server: `match`, `play_game` and training. Linux only.

python -m tests.benchmarks.offline [--game GAME] [--pythonpath PACKAGES]

Each round is a new process. With `--pythonpath`, rounds of the release whose packages are there
alternate with ours, and the ratio is the median over neighbouring rounds.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
DUEL = "pacman-duel"


def trivial(turn):
    return turn.rng.choice(turn.legal)


def match(game):
    """The whole command, start-up included. Not every release's output counts the moves."""
    with tempfile.TemporaryDirectory() as folder:
        (bot := Path(folder, "trivial.py")).write_text(
            "def move(turn):\n    return turn.rng.choice(turn.legal)\n"
        )
        command = [sys.executable, "-m", "highwater", "match", bot, bot, "--game", game]
        began = time.perf_counter()
        output = subprocess.check_output([*command, "--seed", "1", "--jobs", "1", "--json"])
    seconds, summary = time.perf_counter() - began, json.loads(output)
    return seconds, sum(summary.get("legal_moves", ())), summary["mean_score"]


def play_game(game):
    from highwater import play_game

    began = time.perf_counter()
    games = [play_game(trivial, trivial, game=game, seed=seed) for seed in range(20)]
    moves = [sum(each.moves) for each in games]
    return time.perf_counter() - began, sum(moves), moves


def training(game):
    """Steps with observations. Resets are counted."""
    from highwater import envs

    env, dice, steps = envs.DuelEnv() if game == DUEL else envs.MultiEnv(game), random.Random(0), 0
    began = time.perf_counter()
    for seed in range(10):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, done, _, _ = env.last()
            legal = [n for n, is_legal in enumerate(seen["action_mask"].tolist()) if is_legal]
            env.step(None if done else dice.choice(legal))
            steps += 1
    return time.perf_counter() - began, steps, steps


WORKLOADS = {each.__name__: each for each in (match, play_game, training)}


def one_round(workload, game, pythonpath):
    command = [sys.executable, "-P", __file__, "--round", workload, "--game", game]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": pythonpath}))


def compare(workload, game, pythonpath):
    rates, ratios = [], []
    for _ in range(ROUNDS):
        seconds, moves, games = one_round(workload, game, "")
        rates.append(moves / seconds)
        if pythonpath:
            their_seconds, _, their_games = one_round(workload, game, pythonpath)
            assert their_games == games, "the two releases played different games"
            ratios.append(their_seconds / seconds)
    ratio = f", {statistics.median(ratios):.1f} times the other release" if ratios else ""
    print(f"{workload:<10}{statistics.median(rates):9,.0f} moves a second{ratio}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--game", default=DUEL)
    parser.add_argument("--pythonpath", help="also measure the release whose packages are there")
    parser.add_argument("--round", choices=WORKLOADS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.round:
        print(json.dumps(WORKLOADS[arguments.round](arguments.game)))
    else:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        for name in WORKLOADS:
            compare(name, arguments.game, arguments.pythonpath)
