"""Coming to a room and leaving it: snapshots, presence and chat."""

import contextlib

from highwater_games.engine import inputs
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.messages import Chat, Presence, ServerMessage, Snapshot
from highwater_protocol.rest import Viewer
from highwater_protocol.shapes import write
from highwater_server.clock import Clock
from highwater_server.rooms.audience import Output, Peer
from highwater_server.rooms.parting import part, set_parting
from highwater_server.rooms.room import Room

_PRESENCE_INTERVAL_MS = 1000
_RECENT_CHAT_LINES = 20


class Attendance:
    """One peer's stay in one room, in a seat or as a spectator."""

    __slots__ = ("_clock", "_peer", "_viewer", "room", "seat")

    def __init__(
        self, room: Room, clock: Clock, peer: Peer, seat: int | None, viewer: Viewer
    ) -> None:
        self.room, self.seat, self._clock, self._peer = room, seat, clock, peer
        self._viewer = viewer

    def enter(self, *, preview: bool = False, parting: bool = False) -> None:
        audience = self.room.audience
        if self.seat is None:
            audience.spectators.add(self._peer)
            if preview:
                audience.previews.add(self._peer)
        else:
            takes_over = self.seat in audience.players
            dismiss_player(self.room, self.seat, Close.REPLACED, replaced())
            audience.players[self.seat] = self._peer
            set_parting(self.room, self.seat, wanted=parting)
            engine = self.room.engine
            is_running = engine.setup.timing == "real-time" and engine.game.tick_rate() is not None
            if parting and is_running:  # a person needs a moment, and resumes when ready
                if takes_over:
                    pause_for_absence(self.room)
            elif engine.progress.away:
                self.room.submit(inputs.SetAway(False))
        self.send_snapshot()
        self.room.outbox.when_saved(lambda peer: audience.admit(peer, self._viewer), self._peer)
        self._presence_changed()

    def leave(self) -> None:
        room = self.room
        was_playing = self.seat is not None and room.audience.players.get(self.seat) is self._peer
        room.audience.remove(self._peer)
        room.used_at = self._clock.now()
        if room.gone is None:
            self._presence_changed()
            if was_playing and self.seat is not None:
                part(room, self.seat, room.used_at)
                with contextlib.suppress(Refusal):
                    pause_for_absence(room)

    def send_snapshot(self) -> None:
        room, now = self.room, self._clock.now()
        room.catch_up(now)
        engine, presence = room.engine, _presence(room)
        self.reply(
            Snapshot(
                room=room.id,
                game=engine.setup.game,
                seq=engine.progress.seq,
                seat=self.seat,
                last_id=None if self.seat is None else engine.seat(self.seat).last_id,
                state=room.shared_state(self._viewer),
                options=engine.setup.options,
                custom=engine.setup.custom,
                clock=engine.clock_reading(now),
                timing=engine.setup.timing,
                owned=engine.setup.owned,
                online=presence.online,
                watchers=presence.watchers,
                chat=room.chat,
            )
        )

    def follow_choices(self) -> None:
        self.room.audience.choosers.add(self._peer)
        self.room.tell_choices([self._peer])

    def reply(self, message: ServerMessage) -> None:
        self.room.outbox.when_saved(self._peer.send, Output.of(message))

    def say(self, seat: int, text: str) -> None:
        room = self.room
        line = Chat(seat, room.engine.seat(seat).name, text)
        room.chat = [*room.chat, write(line)][-_RECENT_CHAT_LINES:]
        room.outbox.when_saved(room.audience.send, Output.of(line))

    def _presence_changed(self) -> None:
        self.room.schedule.update(self._clock.now())
        if self.room.presence_timer is None:
            _announce(self.room, self._clock, None)


def replaced() -> Refusal:
    return Refusal(Code.REPLACED, "this seat is now open in another window or program")


def dismiss_player(room: Room, seat: int, code: Close, reason: Refusal) -> None:
    """Close a seat's socket. It can act no more from now on, and is told after the commit."""
    if (peer := room.audience.players.pop(seat, None)) is not None:

        def close(peer: Peer) -> None:
            room.audience.remove(peer)
            peer.close(code, reason)

        room.audience.dismissed.add(peer)
        room.outbox.when_saved(close, peer)


def pause_for_absence(room: Room) -> None:
    """A real-time game waits for its player."""
    engine = room.engine
    running = engine.progress.status == "playing" and not engine.progress.away
    if engine.setup.timing == "real-time" and running:
        room.submit(inputs.SetAway(True))


def _presence(room: Room) -> Presence:
    online = [
        seat is not None and (seat.house_bot is not None or number in room.audience.players)
        for number, seat in enumerate(room.engine.progress.seats)
    ]
    return Presence(online, room.audience.watchers)


def _announce(room: Room, clock: Clock, last: Presence | None) -> None:
    """Tell everyone who is here, then look again in a second for as long as that changes."""
    room.presence_timer = None
    if (presence := _presence(room)) != last and room.audience:
        room.outbox.when_saved(room.audience.send, Output.of(presence))
        again_at = clock.now() + _PRESENCE_INTERVAL_MS
        room.presence_timer = clock.call_at(again_at, lambda: _announce(room, clock, presence))
