"""The speed of the rules and the runner, and the expert's strength, in CPU time on one core.

python -m tests.benchmarks.bots [DUELS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from highwater import house_bot, play_game
from highwater.runner.process import ProcessPlayer
from highwater.runner.referee import Referee
from highwater.tools.statistics import share
from tests.support.bots import write_bot

DUEL = "pacman-duel"


def model_moves_a_second(boards=100):
    """Random duels through `Model`, which is the rules behind one more call."""
    games = [Referee(DUEL, {}, seed).turn(0).model() for seed in range(boards)]
    pick, moves, began = random.Random(0).choice, 0, time.process_time()
    for game in games:
        while game.result is None:
            game.step(pick(game.legal))
            moves += 1
    return moves / (time.process_time() - began)


def process_cost(games=5):
    """CPU seconds to start a bot's process, and for one move: the runner's and the bot's."""

    def spent():
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return sum(sum(process.cpu_times()[:2]) for process in family)

    with tempfile.TemporaryDirectory() as folder:
        path, tiny = write_bot(Path(folder)), {"rows": 5, "cols": 5, "stall_limit": 1}
        with ProcessPlayer(path) as first:  # which pays for what is started only once
            play_game(first, "random", options=tiny)
        began = spent()
        with ProcessPlayer(path) as left, ProcessPlayer(path) as right:
            play_game(left, right, options=tiny)
            started = spent()
            moves = sum(sum(play_game(left, right, seed=seed).moves) for seed in range(games))
            return (started - began) / 2, (spent() - started) / moves


def expert_against_greedy(duels):
    """Its wins, and its mean CPU seconds a move. Each board is played from both seats."""
    expert, thinking, moves, wins = house_bot("expert", DUEL), 0.0, 0, 0

    def timed(turn):
        nonlocal thinking, moves
        began = time.process_time()
        action = expert(turn)
        thinking, moves = thinking + time.process_time() - began, moves + 1
        return action

    for duel in range(duels):
        board, seat = divmod(duel, 2)
        bots = ["greedy", timed] if seat else [timed, "greedy"]
        wins += play_game(*bots, seed=f"1-{board + 1}").result.winner == seat
    return wins, thinking / moves


if __name__ == "__main__":
    print(f"rules: {model_moves_a_second():,.0f} duel moves a second")
    start_s, move_s = process_cost()
    print(f"a bot's process: {start_s * 1e3:.0f} ms to start, {move_s * 1e6:.0f} µs a move")
    duels = int(sys.argv[1]) if sys.argv[1:] else 400
    wins, move_s = expert_against_greedy(duels)
    _, low, high = share(wins, duels)
    print(
        f"expert beats greedy in {wins} of {duels} duels ({low:.1%} to {high:.1%}), "
        f"at {move_s * 1e3:.2f} ms a move"
    )
