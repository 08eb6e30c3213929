"""Handing a bot that was written for another program to the game's adapter."""

import inspect
from collections.abc import Callable
from typing import Any

from highwater_games.game import AdaptedBot, Game
from highwater_games.registry import loadable_games, rules_of


class WrongGame(TypeError):
    """Its message follows the bot's name."""


def adapted(move: Callable[..., Any], game: str, names: dict[str, Any] | None = None) -> AdaptedBot:
    """`names` are the globals of the bot's file; by default, those of `move` itself."""
    if not _needs_two_arguments(move):
        return AdaptedBot(move)
    names = getattr(move, "__globals__", {}) if names is None else names
    if (bot := rules_of(game).adapt_two_argument_bot(move, names)) is None:
        raise WrongGame(
            f"has a move with two arguments, but {game} calls move(turn)."
            f" A bot of that kind plays {' or '.join(_games_with_adapters())}: name it with --game"
        )
    return bot


def _games_with_adapters() -> list[str]:
    default = inspect.getattr_static(Game, hook := "adapt_two_argument_bot")
    return [k.name for k in loadable_games() if inspect.getattr_static(k, hook) is not default]


def _needs_two_arguments(move: Callable[..., Any]) -> bool:
    try:  # not through decorators, which may supply an argument themselves
        parameters = inspect.signature(move, follow_wrapped=False).parameters.values()
    except (TypeError, ValueError):
        return False
    return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters) == 2
