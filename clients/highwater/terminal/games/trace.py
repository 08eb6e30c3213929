"""The moves of a game that reports no events, worked out from how its public state changes."""

import copy
from collections import deque
from collections.abc import Iterator
from typing import Any

from highwater.client.live_room import Update
from highwater.terminal.room import Room
from highwater_protocol import messages as wire
from highwater_protocol.values import printable

_LINES, _MOST_CHANGES, _LONGEST_VALUE = 3, 3, 24


class Trace:
    def __init__(self, room: Room) -> None:
        self.lines: deque[str] = deque(maxlen=_LINES)
        self.sent: str | None = None
        """The user's own action, which nobody else may be allowed to know."""
        self._room = room
        self._remember()
        if room.timing == "turns":
            room.listen(self._heard)

    def _remember(self) -> None:
        state = self._room.state
        self._game, self._waiting = copy.deepcopy(state["game"]), list(self._room.waiting)
        self._was_playing = state["status"] == "playing"

    def _heard(self, update: Update) -> None:
        if isinstance(update, wire.Snapshot):
            self.lines.clear()
        elif not isinstance(update, wire.Diff):
            return
        elif self._was_playing and all(event["kind"] == "end" for event in update.events or ()):
            self._note(update)
        self._remember()

    def _note(self, diff: wire.Diff) -> None:
        room, found = self._room, list(_changes(self._game, self._room.state["game"], ""))
        seat = diff.by[0] if diff.by else self._waiting[0] if len(self._waiting) == 1 else None
        has_passed = self._waiting != room.waiting and not room.state["result"]
        if not (diff.by or found or has_passed):
            return
        who = f"{'A player' if seat is None else room.name_of(seat)} moved"
        if room.seats == [seat] and self.sent:
            who, self.sent = f"You played {self.sent}", None
        what = [*found[:_MOST_CHANGES], *(["…"] if len(found) > _MOST_CHANGES else [])]
        self.lines.append(printable(f"{who}. {', '.join(what)}".rstrip()))


def _changes(before: Any, after: Any, path: str) -> Iterator[str]:
    if before == after:
        return
    if isinstance(after, list):
        before, after = (
            dict(enumerate(each if isinstance(each, list) else (), 1)) for each in (before, after)
        )
    if isinstance(after, dict):
        for key, value in after.items():
            old = before.get(key) if isinstance(before, dict) else None
            yield from _changes(old, value, f"{path} {key}".lstrip())
    elif len(text := str("none" if after is None else after)) <= _LONGEST_VALUE:
        yield from [] if "\n" in text else [f"{path}: {text}"]
