"""What a game tells its room about one action or one step in time."""

from collections.abc import Iterable
from typing import Any

from highwater_protocol.ops import Op, Path
from highwater_protocol.values import Map


class Report:
    """Collects the changes to a game's view, and the events that people should hear of.

    Values are encoded only after the game returns, and may be kept: pass values that the game
    will not change later.
    """

    __slots__ = ("events", "ops")

    heard = True
    """False when nobody listens, so that a hot path can skip building what it would report."""

    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.events: list[Map] = []

    def set(self, path: Path, value: Any) -> None:
        """Report that the view now has `value` at `path`. The index after a list's end appends."""
        self.ops.append((("game", *path), value))

    def event(self, kind: str, text: str, **details: Any) -> None:
        """Report something that happened, in one line. `details` are for animations."""
        self.events.append({"kind": kind, "text": text, **details})

    def private_event(self, seats: Iterable[int], kind: str, text: str, **details: Any) -> None:
        """An event for those seats alone, in a game that has a state for each seat."""
        self.event(kind, text, private_to=list(seats), **details)


class _Silent(Report):
    __slots__ = ()

    heard = False

    def set(self, path: Path, value: Any) -> None:
        pass

    def event(self, kind: str, text: str, **details: Any) -> None:
        pass


SILENT: Report = _Silent()
"""For searches and bulk runs, where only the outcome matters."""
