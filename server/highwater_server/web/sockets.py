"""The reading side of a room's WebSocket."""

import asyncio

from aiohttp import WSMsgType, web

from highwater_protocol import messages
from highwater_protocol.codec import Encoding, decode
from highwater_protocol.errors import Close, Code, Refusal, bad_request
from highwater_protocol.values import Map, check_line
from highwater_server import credentials
from highwater_server.rooms.attendance import Attendance
from highwater_server.rooms.journal import unavailable
from highwater_server.store.interface import StoreError
from highwater_server.web.call import Call
from highwater_server.web.peer import SocketPeer
from highwater_server.web.rates import Allowance

_BINARY, _TEXT = WSMsgType.BINARY, WSMsgType.TEXT
_YIELD_EVERY = 32
"""Buffered messages are read without a pause, so a flood would otherwise hold the loop."""
_CLOSES: dict[str, Close] = {
    Code.BAD_MESSAGE: Close.BAD_HELLO,
    Code.BAD_TOKEN: Close.BAD_TOKEN,
    Code.NO_SUCH_ROOM: Close.NO_SUCH_ROOM,
}


async def serve_socket(call: Call) -> web.StreamResponse:
    request, site = call.request, call.site
    # aiohttp closes at its own limit without a word, so ours comes first, with a reason.
    socket: web.WebSocketResponse[bool] = web.WebSocketResponse(
        timeout=1,
        autoclose=False,
        autoping=False,
        compress=False,
        decode_text=False,
        max_msg_size=4 * site.settings.limits.message_bytes,
    )
    if not socket.can_prepare(request).ok or (transport := request.transport) is None:
        raise bad_request("this route is a WebSocket: connect to it with ws:// or wss://")
    with site.rates.holding(call.address):
        await socket.prepare(request)
        conversation = _Conversation(call, SocketPeer(socket, transport, site.peers))
        try:
            await conversation.follow(socket)
        finally:
            conversation.end()
    return socket


class _Conversation:
    def __init__(self, call: Call, peer: SocketPeer) -> None:
        self._call, self._peer = call, peer
        self._limits, self._rates = call.site.settings.limits, call.site.rates
        self._stay: Attendance | None = None

    async def follow(self, socket: web.WebSocketResponse[bool]) -> None:
        peer, received = self._peer, 0
        while True:
            kind, data, _ = await socket.receive()
            peer.silent_rounds = 0
            if kind is _BINARY or kind is _TEXT:
                assert isinstance(data, bytes)
                if peer.closed:
                    pass  # read on to the peer's close: hanging up now could destroy our own
                elif len(data) > self._limits.message_bytes:
                    message = f"a message may have {self._limits.message_bytes} bytes at most"
                    peer.close(Close.TOO_LARGE, Refusal(Code.TOO_LARGE, message))
                elif self._stay is None:
                    await self._greet(data, binary=kind is _BINARY)
                elif allowance := self._answer(self._stay, data, binary=kind is _BINARY):
                    await self._slow_down(allowance)
            elif kind is WSMsgType.PING:
                assert isinstance(data, bytes)
                peer.control(WSMsgType.PONG, data)
            elif kind is not WSMsgType.PONG:
                return
            received += 1
            if received % _YIELD_EVERY == 0:
                await asyncio.sleep(0)

    def end(self) -> None:
        self._peer.release()
        if self._stay is not None:
            self._stay.leave()

    async def _greet(self, data: bytes, *, binary: bool) -> None:
        self._peer.greeted(binary=binary)
        try:
            token = self._read_hello(data)
            async with self._call.room() as room:
                digest = None if token is None else credentials.digest(token)
                account = self._call.site.arena.accounts.ids_by_key.get(digest)
                seat = room.table.seat_of(digest, account)
                if seat is None and digest and not room.table.setup.is_hosted_by(digest, account):
                    raise Refusal(Code.BAD_TOKEN, "that token has no seat in this room")
                self._stay = Attendance(room, self._call.site.hub.clock, self._peer, seat)
                self._stay.enter()
        except Refusal as refusal:
            self._peer.close(_CLOSES.get(refusal.code, Close.BUSY), refusal)
        except StoreError:
            self._peer.close(Close.BUSY, unavailable("the server could not read this room"))

    def _read_hello(self, data: bytes) -> str | None:
        try:
            hello = messages.client_message(self._decode(data, binary=self._peer.binary))
        except Refusal as refusal:
            raise Refusal(Code.BAD_MESSAGE, refusal.message) from None
        if not isinstance(hello, messages.Hello):
            raise Refusal(Code.BAD_MESSAGE, 'the first message must be {"type": "hello"}')
        return hello.token

    def _decode(self, data: bytes, *, binary: bool) -> Map:
        if binary != self._peer.binary:
            chosen = "binary (msgpack)" if self._peer.binary else "text (JSON)"
            raise bad_request(f"frames must stay {chosen}, like the first")
        return decode(data, Encoding.MSGPACK if binary else Encoding.JSON, self._limits.nesting)

    def _answer(self, stay: Attendance, data: bytes, *, binary: bool) -> Allowance | None:
        """Deal with one message. Returns the allowance that it counts against, if any."""
        value: Map = {}
        try:
            try:
                value = self._decode(data, binary=binary)
                message = messages.client_message(value)
            except Refusal as refusal:
                raise Refusal(Code.BAD_MESSAGE, refusal.message) from None
            return self._obey(stay, message)
        except Refusal as refusal:
            # If the room is gone, so is this socket, and the client sends the action again.
            if stay.room.gone is None:
                act_id = value.get("id")
                stay.reply(messages.Error.of(refusal, act_id if type(act_id) is int else None))
            return self._rates.refusals

    def _obey(self, stay: Attendance, message: messages.ClientMessage) -> Allowance | None:
        if type(message) is messages.Act:
            room = stay.room
            if room.act(self._seat(stay), message.action, message.id, message.if_seq) is not None:
                stay.reply(messages.Ack(message.id))
            return None if room.table.setup.timing == "turns" else self._rates.unprompted
        match message:
            case messages.Ping():
                stay.reply(messages.Pong())
                return None
            case messages.Sync():
                stay.send_snapshot()
            case messages.Say(text):
                seat = self._seat(stay)
                check_line("text", text, self._limits.chat_length)
                stay.say(seat, text)
            case _:
                raise Refusal(Code.BAD_MESSAGE, "hello is only for the first message")
        return self._rates.chatter

    def _seat(self, stay: Attendance) -> int:
        if stay.seat is None:
            raise Refusal(Code.SPECTATOR, "spectators can only watch; connect with a seat's token")
        if stay.room.audience.players.get(stay.seat) is not self._peer:
            raise Refusal(Code.REPLACED, "this socket no longer has the seat")
        return stay.seat

    async def _slow_down(self, allowance: Allowance) -> None:
        """Past its allowance, a socket is read more slowly. Nothing is refused for that."""
        key = id(self)
        if wait_ms := allowance.wait_ms(key):
            await asyncio.sleep(min(wait_ms, 250) / 1000)
        allowance.charge(key)
