"""The house bots. Each is a function of a `Turn`, like any other bot."""

from collections.abc import Callable
from typing import Any, TypeAlias

from highwater_games.bots import duelist, keeper, tailor
from highwater_games.bots.turn import Turn
from highwater_games.grid import either
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

Move: TypeAlias = Callable[[Turn], Any]

HOUSE_BOTS = ("random", "greedy", "expert")


def house_bots_for(game: str) -> list[str]:
    """Only `random` can play a game from another package."""
    return list(HOUSE_BOTS if game in _EXPERTS else HOUSE_BOTS[:1])


def house_bot(name: str, game: str) -> Move:
    if name not in (known := house_bots_for(game)):
        raise bad_request(f"house_bot must be {either(known)} in {game}, not {quoted(name)}")
    return _EXPERTS[game] if name == "expert" else _greedy if name == "greedy" else _random


def _random(turn: Turn) -> Any:
    return turn.rng.choice(turn.legal) if turn.legal else None


def _greedy(turn: Turn) -> Any:
    if turn.game == "pet":
        return keeper.feed(turn)
    path = turn.path_to(turn.targets)
    return path[0] if path else _random(turn)


def _careful(turn: Turn) -> str:
    from highwater_games.pacman.careful import careful_move  # most bots never need the rules

    rules: Any = turn.model()._rules
    return careful_move(rules)


_EXPERTS: dict[str, Move] = {
    "pacman-duel": duelist.move,
    "pacman-solo": _careful,
    "pacman-arcade": _careful,
    "milhouse": tailor.move,
    "pet": keeper.move,
}
