"""The lines to print for each of a room's updates."""

from collections.abc import Callable

from highwater.client.live_room import Connection, Update
from highwater.terminal.games import failure_of, is_packaged, view_for
from highwater.terminal.games.generic import PlainGeneric
from highwater.terminal.room import Room
from highwater.terminal.secrets import is_for
from highwater.terminal.view import PlainView
from highwater.terminal.wording import CLOSING_CODES, rematch_offer, status_of
from highwater_protocol import messages as wire
from highwater_protocol.values import Map


class Narrator:
    def __init__(self, room: Room) -> None:
        self.room = room
        kind, self._failure = view_for(room.game)
        self.view: PlainView = PlainGeneric(room)
        self._is_packaged = is_packaged(kind)
        self._guarded(lambda: self._use(kind.PLAIN or PlainGeneric))
        self._status = ""
        self._was_cut_off = False
        self._viewer, self._seq = room.viewer, -1
        self._held: list[Map] = []
        """Private events of the other seat at this keyboard, kept for its turn."""

    def _use(self, kind: type[PlainView]) -> list[str]:
        self.view = kind(self.room)
        return []

    def _guarded(self, lines: Callable[[], list[str]]) -> list[str]:
        """Another package's view that fails gives way to the generic one."""
        try:
            return lines()
        except Exception as error:
            if not self._is_packaged:
                raise
            self._is_packaged, self._failure = False, failure_of(error)
            self._use(PlainGeneric)
            return self.view.opening()

    def opening(self) -> list[str]:
        self._status = ""
        return self._with_status(self._guarded(self.view.opening))

    def _changed(self, diff: wire.Diff) -> list[str]:
        room, events = self.room, [*self._held, *(diff.events or ())]
        seen = [event for event in events if is_for(event, room.viewer)]
        if len(room.seats) > 1:
            self._held = [event for event in events if not is_for(event, room.viewer)]
        is_repeated = (diff.seq, room.viewer) == (self._seq, self._viewer)
        self._seq, self._viewer = diff.seq, room.viewer
        # An offer of a rematch leaves the board as it was.
        if not seen and (is_repeated or room.state["status"] == "finished"):
            return []
        return self._guarded(lambda: self.view.changed(seen))

    def lines_for(self, update: Update) -> list[str]:
        match update:
            case wire.Diff():
                return self._with_status(self._changed(update))
            case wire.Snapshot():
                return self.opening()
            case wire.Chat():
                return [f"{update.name}: {update.text}"]
            case wire.Error() if update.code not in CLOSING_CODES:
                return [update.message]
            case Connection(failure=None) if update.connected == self._was_cut_off:
                self._was_cut_off = not update.connected
                return ["Reconnected." if update.connected else "Connection lost. Reconnecting."]
        return []

    def _with_status(self, lines: list[str]) -> list[str]:
        before, self._status = self._status, rematch_offer(self.room) or status_of(self.room)
        if self._failure:
            lines, self._failure = [self._failure, *lines], ""
        is_prompt = bool(lines) and self.room.mover in self.room.waiting
        if self._status and (is_prompt or self._status != before):
            return [*lines, self._status]
        return lines
