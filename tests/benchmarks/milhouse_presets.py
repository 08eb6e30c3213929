"""How the days of each preset end. The expert bot steers those that need a player."""

import random
import statistics
from collections import Counter

from highwater_games import SILENT
from highwater_games.botkit.turn import Turn
from highwater_games.milhouse import ENDINGS, Milhouse, bots
from highwater_games.running import shown_options, start
from highwater_games.study import study_seeds


def live(options, seed):
    game = start(Milhouse, options, seed)
    shown, rng = shown_options(game), random.Random(seed)
    while game.result is None:
        if game.options.driven:
            state = {"game": game.view(), "turn": 0, "legal": game.legal(), "status": "playing"}
            game.act(0, bots.expert(Turn("milhouse", state, 0, shown, rng=rng)), SILENT)
        else:
            game.tick(SILENT)
    return game


def endings_of(preset, runs):
    """Each ending's share, and the mean steps and money."""
    days = [live(preset.options, seed) for seed in study_seeds(1, runs)]
    counts = Counter(day.result.reason for day in days)
    means = (statistics.mean(getattr(day, name) for day in days) for name in ("step", "money"))
    return {reason: counts[reason] / runs for reason in ENDINGS}, *means


if __name__ == "__main__":
    print("preset", *ENDINGS, "steps", "money", sep=" | ")
    for preset in Milhouse.offered_presets():
        shares, steps, money = endings_of(preset, 100 if preset.options.get("driven") else 2000)
        percents = (f"{share:.0%}" for share in shares.values())
        print(preset.name, *percents, f"{steps:.0f}", f"${money:.0f}", sep=" | ")
