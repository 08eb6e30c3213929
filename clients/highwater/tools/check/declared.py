"""Checks that a game's views and legal actions are as its `declared_types` says."""

import functools
from typing import Any

import attrs

from highwater.tools.check.flaws import Flaw
from highwater_games.running import AnyGame
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read
from highwater_protocol.values import Map
from highwater_protocol.wire_types import unsupported_in, wire_type


def check_declared_types(kind: type[AnyGame], hooks: Map) -> None:
    """`hooks` is what `shown` gave."""
    shapes = _shapes(kind)
    actions = [action for legal in hooks["legal"] for action in legal or ()]
    found = {"view": [hooks["view"]], "private_view": hooks["private_view"], "action": actions}
    for name, shape in shapes.items():
        for value in found[name]:
            try:
                read(shape, {name: value})
            except Refusal as refusal:
                raise Flaw(f"`declared_types` does not fit the game: {refusal.message}.") from None


@functools.cache
def _shapes(kind: type[AnyGame]) -> dict[str, type]:
    """For each declared type, a shape with that one field, so that a fault's path has its name."""
    shapes = {}
    for name, declared in kind.declared_types()._asdict().items():
        for fault in unsupported_in(wire_type(declared)):
            raise Flaw(f"In `declared_types`, {name}{fault}.")
        if declared is not Any:
            shapes[name] = attrs.make_class("Declared", {name: attrs.field(type=declared)})
    return shapes
