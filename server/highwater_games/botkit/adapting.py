"""Handing a bot that was written for another program to the game's adapter."""

import inspect
from collections.abc import Callable
from typing import Any

from highwater_games.game import AdaptedBot
from highwater_games.registry import rules_of


def adapted(move: Callable[..., Any], game: str, names: dict[str, Any] | None = None) -> AdaptedBot:
    """`names` are the globals of the bot's file; by default, those of `move` itself."""
    if not _needs_two_arguments(move):
        return AdaptedBot(move)
    names = getattr(move, "__globals__", {}) if names is None else names
    return rules_of(game).adapt_two_argument_bot(move, names) or AdaptedBot(move)


def _needs_two_arguments(move: Callable[..., Any]) -> bool:
    try:  # not through decorators, which may supply an argument themselves
        parameters = inspect.signature(move, follow_wrapped=False).parameters.values()
    except (TypeError, ValueError):
        return False
    return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters) == 2
