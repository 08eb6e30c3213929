"""Playing a game that runs by itself under many seeds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from highwater_games.report import SILENT
from highwater_games.rng import Rng
from highwater_games.running import AnyGame, read_options
from highwater_protocol.values import Map


class Run(NamedTuple):
    seed: int
    ending: str
    figures: dict[str, int]


def study_seeds(seed: int | str, runs: int) -> range:
    """Each run's own seed. Studies with neighbouring seeds do not share their runs.

    The numbers have at most eleven digits, which a spreadsheet shows as they are.
    """
    first = Rng(seed, "days").below(2**32) * 20
    return range(first, first + runs)


def play_out(
    kind: type[AnyGame], options: Map, seeds: range, may_go_on: Callable[[], bool]
) -> Iterator[Run]:
    """One run for each seed, until `may_go_on`, which is asked at every step, says no."""
    chosen = read_options(kind, options)
    for seed in seeds:
        game = kind.start(chosen, Rng(seed))
        while game.result is None:
            if not may_go_on():
                return
            game.tick(SILENT)
        yield Run(seed, game.result.reason, game.study_figures())
