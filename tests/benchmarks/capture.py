"""The capture game beside Pelita: `python -m tests.benchmarks.capture speed|wins [GAMES]`."""

import statistics
import sys
import time
from collections import Counter

from pelita.player import smart_eating_player, stopping_player
from pelita.utils import run_background_game

from highwater import house_bot, play_game

GAME = "pacman-capture"
MOVES = 1200


def stay(turn):
    return "stay"


def in_pelita(seed):
    run_background_game(blue_move=stopping_player, red_move=stopping_player, seed=seed)


def in_highwater(bot):
    def play(seed):
        assert sum(play_game(bot, bot, game=GAME, seed=seed).moves) == MOVES

    return play


def speed(games=15):
    """Whole games with their mazes, in turn, so that the machine's drift affects all alike."""
    sides = {
        "Pelita": in_pelita,
        "Highwater": in_highwater(stay),
        "Highwater, with Pelita's bots": in_highwater(stopping_player),
    }
    rates = {name: [] for name in sides}
    for seed in range(games):
        for name, play in sides.items():
            began = time.process_time()
            play(seed)
            rates[name].append(MOVES / (time.process_time() - began))
    for name, own in rates.items():
        ratio = statistics.median(a / b for a, b in zip(own, rates["Pelita"], strict=True))
        print(f"{name}: {statistics.median(own):,.0f} moves a CPU second, {ratio:.1f} times")


def wins(games=200):
    expert = house_bot("expert", GAME)

    def timed(turn):
        began = time.process_time()
        action = expert(turn)
        ms.append((time.process_time() - began) * 1000)
        return action

    for name, opponent in (("smart_eating_player", smart_eating_player), ("greedy", "greedy")):
        outcomes, ms = Counter(), []
        for seed in range(games):
            seat = seed % 2
            played = play_game(*[timed, opponent][:: 1 - 2 * seat], game=GAME, seed=seed)
            assert played.faults == (None, None), played.faults
            outcomes[played.result.outcomes[seat]] += 1
        mean, slow = statistics.mean(ms), statistics.quantiles(ms, n=100)[-1]
        print(f"expert against {name}: {dict(outcomes)}")
        print(f"  CPU ms a move: mean {mean:.2f}, 99% {slow:.1f}, most {max(ms):.1f}", flush=True)


if __name__ == "__main__":
    {"speed": speed, "wins": wins}[sys.argv[1]](*map(int, sys.argv[2:]))
