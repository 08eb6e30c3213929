"""What is wrong with a game, in its author's words."""

import contextlib
import traceback
from collections.abc import Iterator
from typing import Any

from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import diff
from highwater_protocol.values import check_value, quoted


class Flaw(Exception):
    """Its message is a sentence or two. Its notes say where it showed."""


@contextlib.contextmanager
def blaming_the_game() -> Iterator[None]:
    """Any other exception becomes a flaw, with the frames that are not the checker's own."""
    try:
        yield
    except Flaw:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [n for n, frame in enumerate(frames) if frame.filename.startswith(_FOLDER)]
        flaw = Flaw(f"The game raised {type(error).__name__}: {error}")
        flaw.add_note("".join(traceback.format_list(frames[ours[-1] + 1 :][-4:])).rstrip())
        raise flaw from error


_FOLDER = __file__.removesuffix("flaws.py")


def sent(value: Any, source: str) -> Any:
    """The value as it arrives over the wire, or from the database."""
    try:
        check_value(value)
    except Refusal as refusal:
        raise Flaw(f"{source} cannot be sent or stored: {refusal.message}.") from None
    return unpack(pack(value))


def require_same(expected: Any, found: Any, complaint: str) -> None:
    """Both are wire values. The flaw names the first place where they differ."""
    if pack(expected) == pack(found) or not (ops := diff({"": expected}, {"": found})):
        return
    path, *value = ops[0]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path[1:])
    try:
        for step in path[1:]:
            expected = expected[step]
        wanted = quoted(expected)
    except LookupError:
        wanted = "missing"
    actual = quoted(value[0]) if value else "missing"
    raise Flaw(f"{complaint} ({place.lstrip('.') or 'It'} is {actual}, and should be {wanted}.)")
