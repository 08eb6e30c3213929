"""Reading what a keeper sends."""

import functools
import operator
from collections.abc import Sequence
from typing import Any, Literal, cast

import attrs

from highwater_games.directions import DIRECTIONS, either
from highwater_games.errors import IllegalAction
from highwater_games.pet.foods import FOODS
from highwater_games.pet.garden import THINGS, TRICKS
from highwater_games.pet.guessing import HIGHEST, LOWEST
from highwater_protocol.shapes import Spec
from highwater_protocol.values import quoted

_ARGUMENTS: dict[str, tuple[str, range | tuple[str, ...]] | None] = {
    "buy": ("food", range(1, len(FOODS) + 1)),
    "sleep": None,
    "wake": None,
    "fetch": None,
    "step": ("to", DIRECTIONS),
    "guessing": None,
    "guess": ("number", range(LOWEST, HIGHEST + 1)),
    "destruct": None,
    "confirm": None,
    "stop": None,
    "garden": None,
    "shop": ("thing", tuple(THINGS)),
    "trick": ("trick", tuple(TRICKS)),
    "yard": None,
}


@functools.cache
def action_type() -> Any:
    """The union of a shape for each action that has an argument, and one for all the others."""
    plain = [do for do, argument in _ARGUMENTS.items() if argument is None]
    shapes = [attrs.make_class("PlainAction", {"do": _one_of(plain)})]
    for do, argument in _ARGUMENTS.items():
        if argument is not None:
            fields = {"do": _one_of([do]), argument[0]: _one_of(argument[1])}
            shapes.append(attrs.make_class(f"{do.title()}Action", fields))
    return functools.reduce(operator.or_, shapes)


def _one_of(choices: Sequence[int | str]) -> Any:
    if isinstance(choices, range):
        return attrs.field(type=int, metadata={Spec: Spec(between=(choices[0], choices[-1]))})
    return attrs.field(type=cast(Any, Literal)[tuple(choices)])


def read_action(action: object) -> tuple[str, Any]:
    """What to do, and the action's one argument or None."""
    if not isinstance(action, dict):
        raise IllegalAction(f'the action must be like {{"do": "sleep"}}, not {quoted(action)}')
    do = action.get("do")
    if not isinstance(do, str) or do not in _ARGUMENTS:
        raise IllegalAction(f"do must be {either(_ARGUMENTS)}, not {quoted(do)}")
    field, choices = _ARGUMENTS[do] or (None, ())
    if unknown := sorted(action.keys() - {"do", field}):
        raise IllegalAction(f"{do} takes no field {quoted(unknown[0])}")
    if field is None:
        return do, None
    value = action.get(field)
    if type(value) not in (int, str) or value not in choices:
        right = (
            f"a whole number from {choices[0]} to {choices[-1]}"
            if isinstance(choices, range)
            else either(choices)
        )
        raise IllegalAction(f"{field} must be {right}, not {quoted(value)}")
    return do, value
