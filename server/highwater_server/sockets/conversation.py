"""The messages of a room's WebSocket, and their answers."""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Iterator

from highwater_games.engine.visibility import choose_viewer
from highwater_protocol import messages
from highwater_protocol.codec import Encoding, parse
from highwater_protocol.errors import Close, Code, Refusal, bad_request
from highwater_protocol.rest import Viewer
from highwater_protocol.values import MAX_INTEGER, Map, check_line, check_value
from highwater_server import credentials
from highwater_server.arena.accounts import Accounts
from highwater_server.rates import Allowance, Rates
from highwater_server.rooms.attendance import Attendance, replaced
from highwater_server.rooms.audience import Peer
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.room import Room
from highwater_server.sockets.peer import Wait
from highwater_server.store.interface import Elsewhere, HeldElsewhere, StoreError

_LONGEST_WAIT_MS = 250
_ENCODINGS = {True: Encoding.MSGPACK, False: Encoding.JSON}
_CLOSES: dict[str, Close] = {
    Code.BAD_MESSAGE: Close.BAD_HELLO,
    Code.NOT_FOUND: Close.BAD_HELLO,
    Code.BAD_TOKEN: Close.BAD_TOKEN,
    Code.NO_SUCH_ROOM: Close.NO_SUCH_ROOM,
    Code.REPLACED: Close.REPLACED,
}


class Conversation:
    def __init__(
        self, hub: Hub, rates: Rates, accounts: Accounts, peer: Peer, room_id: str
    ) -> None:
        self._hub, self._limits, self._rates, self._accounts = hub, hub.limits, rates, accounts
        self._peer, self._room_id = peer, room_id
        self._attendance: Attendance | None = None

    async def enter(self, hello: messages.Hello, *, again: bool = False) -> Elsewhere | None:
        """Enter the room, or say which node has it.

        A socket that comes `again`, after its room has moved, gives way to a newer one.
        """
        try:
            async with self._hub.visit(self._room_id) as room:
                seat, viewer = await self._identify(room, hello)
                other = None if seat is None else room.audience.players.get(seat)
                if again and other is not None and other.greeted_at > self._peer.greeted_at:
                    raise replaced()
                if not self._peer.closed:
                    self._attendance = Attendance(room, self._hub.clock, self._peer, seat, viewer)
                    self._attendance.enter(preview=hello.preview, parting=hello.parting)
        except HeldElsewhere as held:
            return held.lease
        return None

    @contextlib.contextmanager
    def closing_if_refused(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._peer.close(_CLOSES.get(refusal.code, Close.BUSY), refusal)
        except StoreError:
            self._peer.close(Close.BUSY, unavailable("the server could not read this room"))

    @property
    def seat(self) -> int | None:
        return None if self._attendance is None else self._attendance.seat

    def end(self) -> None:
        if (attendance := self._attendance) is not None:
            self._attendance = None
            attendance.leave()

    def when_answered(self, deliver: Callable[[None], None]) -> None:
        """Call `deliver` once every message so far is answered. Never, if the room goes first."""
        if self._attendance is not None and self._attendance.room.gone is None:
            self._attendance.room.outbox.when_saved(deliver, None)

    def receive(self, data: bytes, binary: bool) -> Wait | None:
        attendance = self._attendance
        assert attendance is not None, "a peer that did not get in is closed, and so is not read"
        value: Map = {}
        try:
            try:
                value = self._parse(data, binary=binary)  # first, so that an error has the act's id
                message = self._read(value)
            except Refusal as refusal:
                raise Refusal(Code.BAD_MESSAGE, refusal.message) from None
            allowance = self._handle(attendance, message)
        except Refusal as refusal:
            # If the room is gone, so is this socket, and the client sends the action again.
            if attendance.room.gone is None:
                act_id = value.get("id")
                is_id = type(act_id) is int and abs(act_id) <= MAX_INTEGER
                attendance.reply(messages.error_for(refusal, act_id if is_id else None))
            allowance = self._rates.refusals
        return None if allowance is None else self._slow_down(allowance)

    async def _identify(self, room: Room, hello: messages.Hello) -> tuple[int | None, Viewer]:
        """The peer's seat and view. A player gets its own view, which so ends with its seat."""
        digest = account = None
        if hello.token is not None:
            digest = credentials.digest(hello.token)
            if credentials.is_key(hello.token):
                account = await self._accounts.id_for(digest)
            await self._accounts.require_standing(digest)
        engine = room.engine
        seat = engine.progress.seat_of(digest, account)
        may_watch = digest is None or engine.is_hosted_by(digest, account)
        if seat is None and not (may_watch or (account and account == room.setup.organiser)):
            raise Refusal(Code.BAD_TOKEN, "that token has no seat in this room")
        wanted = hello.view if seat is None else seat
        return seat, choose_viewer(room.setup, engine.progress, wanted, digest, account)

    def read_hello(self, data: bytes) -> messages.Hello:
        try:
            hello = self._read(self._parse(data, binary=self._peer.binary))
        except Refusal as refusal:
            raise Refusal(Code.BAD_MESSAGE, refusal.message) from None
        if not isinstance(hello, messages.Hello):
            raise Refusal(Code.BAD_MESSAGE, 'the first message must be {"type": "hello"}')
        return hello

    def _parse(self, data: bytes, *, binary: bool) -> Map:
        if binary != self._peer.binary:
            chosen = "binary (msgpack)" if self._peer.binary else "text (JSON)"
            raise bad_request(f"frames must stay {chosen}, like the first")
        return parse(data, _ENCODINGS[binary])

    def _read(self, value: Map) -> messages.ClientMessage:
        check_value(value, self._limits.nesting)
        return messages.client_message(value)

    def _handle(self, attendance: Attendance, message: messages.ClientMessage) -> Allowance | None:
        """Returns the allowance that the message counts against, if any."""
        if type(message) is messages.Act:
            room = attendance.room
            if (
                room.act(self._seat(attendance), message.action, message.id, message.if_seq)
                is not None
            ):
                attendance.reply(messages.Ack(message.id))
            return None if room.setup.timing == "turns" else self._rates.unprompted
        match message:
            case messages.Ping():
                attendance.reply(messages.Pong())
                return None
            case messages.Sync():
                attendance.send_snapshot()
            case messages.AskChoices():
                attendance.follow_choices()
            case messages.Say(text):
                seat = self._seat(attendance)
                check_line("text", text, self._limits.chat_length)
                attendance.say(seat, text)
            case _:
                raise Refusal(Code.BAD_MESSAGE, "hello is only for the first message")
        return self._rates.chat_and_sync

    def _seat(self, attendance: Attendance) -> int:
        if attendance.seat is None:
            raise Refusal(Code.SPECTATOR, "spectators can only watch; connect with a seat's token")
        if attendance.room.audience.players.get(attendance.seat) is not self._peer:
            raise Refusal(Code.REPLACED, "this socket no longer has the seat")
        return attendance.seat

    def _slow_down(self, allowance: Allowance) -> Wait | None:
        """Past its allowance, a socket is read more slowly. Nothing is refused for that."""
        allowance.charge(id(self))
        wait_ms = min(allowance.wait_ms(id(self)), _LONGEST_WAIT_MS)
        return functools.partial(asyncio.sleep, wait_ms / 1000) if wait_ms else None
