"""The writing side of a WebSocket, and the watch over all of them.

Frames are built once for all readers and written straight to each transport, so that sending
never waits. aiohttp's own `send` and `close` would wait for ever on a peer that has stopped
reading. This is the only module that goes round aiohttp in that way.
"""

import asyncio
import struct

from aiohttp import WSMsgType, web

from highwater_protocol.codec import Encoding, encode, unpack
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.messages import Error
from highwater_server.clock import Clock, Periodic
from highwater_server.rooms.audience import Output

_FINAL = 0x80
_BINARY, _TEXT = WSMsgType.BINARY.value, WSMsgType.TEXT.value
_ROUND_MS = 5000
_PING_AFTER, _DROP_AFTER = 3, 7
"""Rounds of silence. So a dead link is noticed within 35 s, and a live one has 20 s to answer."""
_HELLO_MS = 10_000
_GOODBYE_MS = 10_000
"""How long a peer has to read its close frame."""


def frame(opcode: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return bytes((_FINAL | opcode, size)) + payload
    if size < 65_536:
        return struct.pack("!BBH", _FINAL | opcode, 126, size) + payload
    return struct.pack("!BBQ", _FINAL | opcode, 127, size) + payload


class SocketPeer:
    __slots__ = ("_peers", "_socket", "_timer", "_transport", "binary", "closed", "silent_rounds")

    def __init__(
        self, socket: web.WebSocketResponse[bool], transport: asyncio.Transport, peers: "Peers"
    ) -> None:
        self.binary = False
        self.closed = False
        self.silent_rounds = 0
        self._socket, self._transport, self._peers = socket, transport, peers
        no_hello = Refusal(Code.BAD_MESSAGE, 'send {"type": "hello"} first, within 10 s')
        self._timer = peers.clock.call_at(
            peers.clock.now() + _HELLO_MS, lambda: self.close(Close.BAD_HELLO, no_hello)
        )
        peers.open.add(self)

    def greeted(self, *, binary: bool) -> None:
        self.binary = binary
        self._timer.cancel()

    def send(self, output: Output) -> None:
        if self.binary:
            data = output.binary
            if data is None:
                data = output.binary = b"".join([frame(_BINARY, m) for m in output.messages])
        elif (data := output.text) is None:
            texts = (encode(unpack(message), Encoding.JSON) for message in output.messages)
            data = output.text = b"".join([frame(_TEXT, text) for text in texts])
        self._write(data)

    def control(self, kind: WSMsgType, payload: bytes = b"") -> None:
        self._write(frame(kind.value, payload))

    def close(self, code: Close, reason: Refusal) -> None:
        """Say why, then give the peer a while to read that and hang up."""
        if not self.closed:
            error = Output.of(Error.of(reason)).messages[0]
            payload = error if self.binary else encode(unpack(error), Encoding.JSON)
            self._say_goodbye(code, frame(_BINARY if self.binary else _TEXT, payload))

    def release(self) -> None:
        """The reading side has ended, so end the connection."""
        if not self.closed:
            self._say_goodbye(1000, b"")
        self._transport.close()
        if not self._transport.get_write_buffer_size():
            self.abort()

    def abort(self) -> None:
        self.closed = True
        self._timer.cancel()
        self._peers.open.discard(self)
        self._transport.abort()

    def _write(self, data: bytes) -> None:
        transport = self._transport
        if self.closed or transport.is_closing() or self._socket.closed:
            return
        if transport.get_write_buffer_size() > self._peers.unsent_limit:
            self._peers.too_slow += 1
            self.close(Close.TOO_SLOW, Refusal(Code.TOO_SLOW, "you are reading too slowly"))
        else:
            transport.write(data)

    def _say_goodbye(self, code: int, last_words: bytes) -> None:
        self.closed = True
        if not (self._transport.is_closing() or self._socket.closed):
            self._transport.write(last_words + frame(WSMsgType.CLOSE.value, code.to_bytes(2)))
        self._timer.cancel()
        clock = self._peers.clock
        self._timer = clock.call_at(clock.now() + _GOODBYE_MS, self.abort)


class Peers:
    """Every open socket. One timer pings the quiet ones and drops the dead."""

    def __init__(self, clock: Clock, unsent_limit: int) -> None:
        self.clock, self.unsent_limit = clock, unsent_limit
        self.open: set[SocketPeer] = set()
        self.too_slow = 0
        self.silent = 0
        self._rounds = Periodic(clock, _ROUND_MS, self._look_round)

    async def close(self, reason: Refusal, grace_s: float) -> None:
        self._rounds.cancel()
        for peer in list(self.open):
            peer.close(Close.RESTART, reason)
        loop = asyncio.get_running_loop()
        until = loop.time() + grace_s
        while self.open and loop.time() < until:  # noqa: ASYNC110 (once, at shutdown)
            await asyncio.sleep(0.01)
        for peer in list(self.open):
            peer.abort()

    def _look_round(self) -> None:
        for peer in list(self.open):
            peer.silent_rounds += 1
            if peer.silent_rounds == _PING_AFTER:
                peer.control(WSMsgType.PING)
            elif peer.silent_rounds >= _DROP_AFTER:
                self.silent += 1
                peer.abort()
