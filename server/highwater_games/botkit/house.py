"""The house bots. Each is a function of a `Turn`, like any other bot."""

from collections.abc import Callable
from typing import Any, TypeAlias

from highwater_games.botkit.turn import Turn
from highwater_games.grid import either
from highwater_games.milhouse import bots as tailor
from highwater_games.pacman import duelist
from highwater_games.pet import bots as keeper
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

Move: TypeAlias = Callable[[Turn], Any]

HOUSE_BOTS = ("random", "greedy", "expert")


def house_bots_for(game: str) -> list[str]:
    """Only `random` can play a game from another package."""
    return list(HOUSE_BOTS if game in _SKILLED else HOUSE_BOTS[:1])


def house_bot(name: str, game: str) -> Move:
    if name not in (known := house_bots_for(game)):
        raise bad_request(f"house_bot must be {either(known)} in {game}, not {quoted(name)}")
    return _random if name == "random" else _SKILLED[game][name]


def _random(turn: Turn) -> Any:
    return turn.rng.choice(turn.legal) if turn.legal else None


def _greedy(turn: Turn) -> Any:
    path = turn.path_to(turn.targets)
    return path[0] if path else _random(turn)


def _careful(turn: Turn) -> str:
    from highwater_games.pacman.careful import careful_move  # most bots never need the rules

    rules: Any = turn.model()._rules
    return careful_move(rules)


_SKILLED: dict[str, dict[str, Move]] = {
    "pacman-duel": {"greedy": _greedy, "expert": duelist.move},
    "pacman-solo": {"greedy": _greedy, "expert": _careful},
    "pacman-arcade": {"greedy": _greedy, "expert": _careful},
    "milhouse": {"greedy": _greedy, "expert": tailor.move},
    "pet": {"greedy": keeper.feed, "expert": keeper.move},
}
