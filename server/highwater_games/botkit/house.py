"""The house bots. Each is a function of a `Turn`, like any other bot."""

from collections.abc import Callable
from typing import Any, TypeAlias

from highwater_games.botkit.turn import Turn
from highwater_games.directions import either
from highwater_games.registry import loadable_games, rules_of
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

Move: TypeAlias = Callable[[Turn], Any]

HOUSE_BOTS = ("random", "greedy", "expert")
"""The usual names. A game may have others."""


def house_bots_for(game: str) -> dict[str, Move]:
    return {"random": play_at_random, **rules_of(game).house_bots()}


def every_house_bot() -> list[str]:
    """Their names in all the installed games, which this imports."""
    others = {name for kind in loadable_games() for name in kind.house_bots()}
    return [*HOUSE_BOTS, *sorted(others.difference(HOUSE_BOTS))]


def house_bot(name: str, game: str) -> Move:
    if name not in (known := house_bots_for(game)):
        raise bad_request(f"house_bot must be {either(known)} in {game}, not {quoted(name)}")
    return known[name]


def play_at_random(turn: Turn) -> Any:
    return turn.rng.choice(turn.legal) if turn.legal else None


def walk_to_nearest_target(turn: Turn) -> Any:
    path = turn.path_to(turn.targets)
    return path[0] if path else play_at_random(turn)
