"""How often the careful bot wins: `python -m tests.benchmarks.pacman_wins [GAMES]`."""

import sys
from collections import Counter

from highwater_games import SILENT
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.solo import Solo
from highwater_games.running import start
from tests.support.pacman import play_carefully

if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 100
    for kind, options in ((Solo, {}), (Solo, {"power_tiles": 0}), (Arcade, {}), (Duel, {})):
        results = [play_carefully(start(kind, options, seed), SILENT) for seed in range(games)]
        endings = Counter(
            f"{result.outcomes[0]} ({result.reason})" if result else "unfinished"
            for result in results
        )
        print(kind.name, options or "", dict(endings.most_common()), flush=True)
