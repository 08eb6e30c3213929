"""The values that may cross the wire: only what JSON and msgpack share."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from highwater_protocol.errors import Code, Refusal, bad_request

Map: TypeAlias = dict[str, Any]

MAX_INTEGER = 2**53 - 1
"""The largest integer that JavaScript holds exactly."""

MAX_DEPTH = 16
"""Far beyond any real message, and far below what breaks recursive code such as `repr`."""

_SURROGATE = re.compile("[\ud800-\udfff]")
# Control characters, line separators and bidirectional overrides: with them, one user's text
# could rewrite the text around it.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTED_LENGTH = 40


class _Unfit(Refusal):
    """A value that cannot cross the wire. Each enclosing list or map adds to its path."""

    def __init__(self, reason: str, path: str = "") -> None:
        where = printable(path.removeprefix("."))
        super().__init__(Code.BAD_REQUEST, f"{where}: {reason}" if where else reason)
        self.reason, self.path = reason, path


def check_value(value: object, depth: int = MAX_DEPTH) -> None:
    """Refuse anything that one of the two encodings would reject or change."""
    # Exact types: a subclass, such as msgpack's ExtType, would not come back as itself.
    if type(value) is str:
        if not value.isascii() and _SURROGATE.search(value):
            raise _Unfit("text must be valid Unicode, without lone surrogates")
    elif type(value) is int:
        if not -MAX_INTEGER <= value <= MAX_INTEGER:
            raise _Unfit("integers must be below 2^53")
    elif type(value) is list or type(value) is tuple or type(value) is dict:
        _check_items(value, depth)
    elif type(value) is float:
        if not math.isfinite(value):
            raise _Unfit("numbers must be finite")
    elif value is not None and type(value) is not bool:
        raise _Unfit(f"values must be what JSON can hold, not {type(value).__name__}")


def _check_items(items: list[Any] | tuple[Any, ...] | dict[Any, Any], depth: int) -> None:
    if depth == 0:
        raise Refusal(Code.TOO_LARGE, "lists and maps are nested too deeply")
    values: Iterable[Any] = items
    if isinstance(items, dict):
        values = items.values()
        for key in items:
            if type(key) is not str:
                raise _Unfit(f"map keys must be strings, not {type(key).__name__}")
            if not key.isascii():
                check_value(key)
    for value in values:
        # Nearly every value is one of these two, and a call for each would double the cost.
        small = type(value) is int and 0 <= value + 1 <= MAX_INTEGER
        if not (small or (type(value) is str and value.isascii())):
            try:
                check_value(value, depth - 1)
            except _Unfit as unfit:
                raise _Unfit(unfit.reason, _step_to(value, items) + unfit.path) from None


def _step_to(value: object, items: list[Any] | tuple[Any, ...] | dict[str, Any]) -> str:
    if isinstance(items, dict):
        return next(f".{key[:_QUOTED_LENGTH]}" for key, each in items.items() if each is value)
    return next(f"[{index}]" for index, each in enumerate(items) if each is value)


def check_line(field: str, text: str, max_length: int) -> None:
    """Refuse a name or chat line that is blank, too long, or could disturb a display."""
    if not text.strip() or len(text) > max_length:
        has = "only spaces" if text.isspace() else len(text)
        raise bad_request(f"{field} must have 1 to {max_length} characters, not {has}", field)
    if found := _UNSAFE.search(text):
        raise bad_request(
            f"{field} must not hold control or text-direction characters, "
            f"but has U+{ord(found[0]):04X}",
            field,
        )


def printable(text: str) -> str:
    """Text from a file or a server, made safe to put on one line of a terminal."""
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text)


def quoted(value: object) -> str:
    """A short, harmless rendering of a user's value, for an error message."""
    text = printable(json.dumps(value, ensure_ascii=False, default=repr))
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…"
