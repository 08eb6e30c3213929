"""What a bot thought about one move. A replay's line lists them under `thoughts`."""

from typing import Any

import attrs

from highwater_protocol.shapes import spec

MAX_TEXT = 2000
"""Characters of notes for one move, and as many of prints."""
MAX_MARKS = 32
MAX_CELLS = 2048
"""In all of one move's marks."""
MAX_LABEL = 40
MAX_COORDINATE = 9999


@attrs.frozen
class Mark:
    cells: list[list[int]]
    label: str | None = None


@attrs.frozen
class Thought:
    """It is about the position before the line that holds it. Its texts are a stranger's."""

    seat: int = spec("Whose it is", between=(0, 255))
    ms: float = 0
    note: str = ""
    marks: list[Mark] = attrs.Factory(list)
    printed: str = ""
    fault: str = ""
    """Why no move came of it."""
    legal: list[Any] | None = None
    """Only where the replay's states do not say, because each seat has a state of its own."""


def clipped(text: str, length: int = MAX_TEXT) -> str:
    """Without lone surrogates, which could not be sent or stored."""
    text = text if len(text) <= length else text[: length - 1] + "…"
    return text.encode(errors="replace").decode()
