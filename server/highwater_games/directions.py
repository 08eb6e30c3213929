"""Directions on a grid of `[row, col]` positions, counted from the top left."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from highwater_games.errors import IllegalAction
from highwater_protocol.values import quoted

Pos: TypeAlias = tuple[int, int]
Direction: TypeAlias = Literal["up", "down", "left", "right"]

STEPS: dict[str, Pos] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
"""In the order in which every rule looks at them."""

DIRECTIONS = tuple(STEPS)


def read_direction(action: object) -> str:
    if isinstance(action, str) and action in STEPS:
        return action
    raise IllegalAction(f"the action must be {either(DIRECTIONS)}, not {quoted(action)}")


def either(choices: Iterable[str]) -> str:
    """Choices as they read in a sentence: `"up", "down" or "left"`."""
    *most, last = map(quoted, choices)
    return f"{', '.join(most)} or {last}" if most else last
