"""Default days a second on one core: python -m tests.benchmarks.milhouse"""

import statistics
import time

from highwater_games import SILENT, Rng
from highwater_games.milhouse import Milhouse, Options

DAYS = 4000
ROUNDS = 5


def days_a_second():
    options, began = Options(), time.process_time()
    for seed in range(DAYS):
        game = Milhouse.start(options, Rng(seed))
        while game.result is None:
            game.tick(SILENT)
    return DAYS / (time.process_time() - began)


if __name__ == "__main__":
    rates = [days_a_second() for _ in range(ROUNDS)]
    print(
        f"{statistics.median(rates):,.0f} days a second of CPU time "
        f"(median of {ROUNDS} rounds of {DAYS:,}; {min(rates):,.0f} to {max(rates):,.0f})"
    )
