"""The lines to print for each of a room's updates."""

from highwater.client.live_room import Connection, Update
from highwater.terminal.games import view_for
from highwater.terminal.games.generic import PlainGeneric
from highwater.terminal.room import Room
from highwater.terminal.wording import CLOSING_CODES, rematch_offer, status_of
from highwater_protocol import messages as wire


class Narrator:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.view = (view_for(room.game)[0].PLAIN or PlainGeneric)(room)
        self._status = ""
        self._was_cut_off = False

    def opening(self) -> list[str]:
        self._status = ""
        return self._with_status(self.view.opening())

    def lines_for(self, update: Update) -> list[str]:
        match update:
            case wire.Diff() if self.room.state["status"] == "finished" and not update.events:
                return self._with_status([])  # an offer of a rematch leaves the board as it was
            case wire.Diff():
                return self._with_status(self.view.changed(update.events or ()))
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
        is_prompt = bool(lines) and self.room.state.get("turn") in self.room.seats
        if self._status and (is_prompt or self._status != before):
            return [*lines, self._status]
        return lines
