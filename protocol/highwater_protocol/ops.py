"""Ops: how one state becomes the next.

`[path, value]` sets, and `[path]` deletes a map key. An index equal to a list's length appends.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from highwater_protocol.values import Map, quoted

Path: TypeAlias = tuple[str | int, ...]
Op: TypeAlias = Sequence[Any]


class BadOp(ValueError):
    """An op that does not fit the state it was applied to."""


def apply_ops(state: Map, ops: Iterable[Op]) -> None:
    """Apply ops in order, in place. The state takes ownership of the ops' values."""
    for op in ops:
        try:
            _apply(state, op)
        except (LookupError, TypeError, ValueError):
            raise BadOp(f"the op {quoted(op)} does not fit the state") from None


def _apply(state: Map, op: Op) -> None:
    if not isinstance(op[0], list | tuple) or len(op) > 2:
        raise ValueError
    *route, last = op[0]
    parent: Any = state
    for step in route:
        _check_step(parent, step)
        parent = parent[step]
    _check_step(parent, last)
    if len(op) == 1:
        if type(parent) is not dict:
            raise TypeError
        del parent[last]
    elif type(parent) is list and last == len(parent):
        parent.append(op[1])
    else:
        parent[last] = op[1]


def _check_step(parent: object, step: object) -> None:
    if type(parent) is dict and type(step) is str:
        return
    if not (type(parent) is list and type(step) is int and step >= 0):
        raise TypeError


def diff(old: Map, new: Map, path: Path = ()) -> list[Op]:
    """The ops that turn `old` into `new`, with `path` before each of their paths."""
    ops: list[Op] = []
    _diff(old, new, path, ops)
    return ops


def _diff(old: Any, new: Any, path: Path, ops: list[Op]) -> None:
    if type(old) is dict and type(new) is dict:
        ops.extend(((*path, key),) for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                _diff(old[key], value, (*path, key), ops)
            else:
                ops.append(((*path, key), value))
    elif type(old) is list and type(new) is list and len(old) <= len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=False)):
            _diff(before, after, (*path, index), ops)
        ops.extend(((*path, index), new[index]) for index in range(len(old), len(new)))
    elif type(old) is not type(new) or old != new:  # the types too, because True == 1
        ops.append((path, new))
