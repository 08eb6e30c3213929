"""A WebSocket after its handshake, and the keep-alive timer for all of them.

aiohttp does the handshake, and then a `SocketPeer` takes the connection over. A message is dealt
with as it arrives, without waking a task. Frames are built once for all readers and written
without waiting, where aiohttp's `send` and `close` would wait for ever on a peer that has stopped
reading.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import Protocol, Self, TypeAlias

from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.messages import error_for
from highwater_server.clock import Periodic, ServiceClock, Timer
from highwater_server.rooms.audience import Output
from highwater_server.settings import Limits
from highwater_server.shares import Lane
from highwater_server.sockets import frames
from highwater_server.sockets.frames import BINARY, TEXT, frame
from highwater_server.sockets.write_queue import WriteQueue
from highwater_server.work_queue import WorkQueue

_ROUND_MS = 5000
_PING_AFTER, _DROP_AFTER = 3, 7
"""Rounds of silence. So a dead link is noticed within 35 s, and a live one has 20 s to answer."""
_PROBE_GAP_MS = 900
"""Under a second, so that a room which probes every second has none skipped."""
_MOST_PROBES = 3
_HELLO_MS = 10_000
_CLOSE_MS = 10_000
"""How long a peer has to read its close frame."""
_NORMAL_CLOSE = 1000
_REASONS = {code.value: code.name.lower() for code in Close}
_REASONS |= dict.fromkeys((frames.PROTOCOL_ERROR, frames.INVALID_TEXT), "bad_frame")

Wait: TypeAlias = Callable[[], Awaitable[object]]
Receiver: TypeAlias = Callable[[bytes, bool], Wait | None]
"""Takes a message and whether it was binary. It may ask for a wait before the next is read."""


class SocketHandler(Protocol):
    """Takes a socket's messages after its hello: a `Conversation`, or a relay to another node."""

    def receive(self, data: bytes, binary: bool) -> Wait | None: ...

    def end(self) -> None: ...


class SocketPeer(asyncio.Protocol):
    def __init__(
        self, transport: asyncio.Transport, peers: "Peers", lane: Lane, receive: Receiver
    ) -> None:
        self.lane, self.is_player = lane, False
        self.binary = False
        self.closed = False
        self.greeted_at = self.silent_rounds = self.unanswered_probes = self._next_probe_at = 0
        self.receive = receive
        self._transport, self._peers = transport, peers
        self._queue, self._writes = peers.queue, peers.writes
        self._outputs: list[Output] = []
        """Waiting for a turn to be written. However many gather, that takes one write."""
        self._held: tuple[int, bytes] | None = None
        """A frame that waits for its turn. Nothing after it is read meanwhile."""
        self._is_paused = False
        self._unsent_limit = peers.limits.unsent_bytes
        self._reader: frames.FrameReader | None = frames.FrameReader(peers.limits.message_bytes)
        self._wait: Wait | None = None
        self._lost = False
        self._wakeup = asyncio.get_running_loop().create_future()
        self._timer = peers.call_later(_HELLO_MS, self._miss_hello)
        self._http = transport.get_protocol()
        transport.set_protocol(self)
        peers.open.add(self)

    async def follow(self) -> None:
        """Carry out the waits that the receiver asks for, until the connection has ended."""
        try:
            while True:
                await self._wakeup
                if self._lost or self._wait is None:
                    return
                await self._wait()
                if self._lost:
                    return
                self._wait, self._wakeup = None, asyncio.get_running_loop().create_future()
                self._read()
        finally:
            self.abort()
            # Both lead back here, and such a cycle would last until a full collection.
            self.receive, self._wait = lambda data, binary: None, None

    def greeted(self, *, binary: bool) -> None:
        self.binary, self.greeted_at = binary, self._peers.clock.now()
        self._timer.cancel()

    # Writing

    def start_reading(self, *, shared: bool) -> Self:
        return self

    def send(self, output: Output) -> None:
        if self._outputs:
            self._outputs.append(output)
        elif self.binary and (self.is_player or (not output.fields and self._writes.take_spare())):
            self.write(output.binary or self._framed(output))
        elif self.is_player and self._queue.players_left_s > 0:
            began = perf_counter()
            self.write(self._framed(output))
            self._queue.charge_players(perf_counter() - began)
        else:
            self._outputs.append(output)
            self._writes.add(self._flush)

    def _flush(self) -> None:
        outputs, self._outputs = self._outputs, []
        if outputs and not self.closed:
            self.write(b"".join(map(self._framed, outputs)))

    def _framed(self, output: Output) -> bytes:
        if not self.binary:
            if (data := output.text) is None:
                data = output.text = b"".join([frame(TEXT, m) for m in output.in_json()])
        elif (data := output.binary) is None:
            data = output.binary = b"".join([frame(BINARY, m) for m in output.messages])
        return data

    def _charge(self, spent_s: float) -> None:
        if self.is_player:
            self._queue.charge_players(spent_s)
        else:
            self._queue.left_s -= spent_s

    def write(self, data: bytes) -> None:
        transport = self._transport
        if self.closed or transport.is_closing():
            return
        if transport.get_write_buffer_size() <= self._unsent_limit:
            transport.write(data)
        else:
            self.close(Close.TOO_SLOW, Refusal(Code.TOO_SLOW, "you are reading too slowly"))

    def close(self, code: int, reason: Refusal | None) -> None:
        """Say why, then give the peer a while to read that and answer. Hanging up on unread input
        would reset the connection, and could destroy the reason on its way."""
        self._flush()
        if self.closed:
            return
        self.closed = True
        if code in _REASONS:
            self._peers.dropped[_REASONS[code]] += 1
        closing = frame(frames.CLOSE, code.to_bytes(2))
        if reason is not None:
            closing = self._framed(Output.of(error_for(reason))) + closing
        if not self._transport.is_closing():
            self._transport.write(closing)
        self._timer.cancel()
        self._timer = self._peers.call_later(_CLOSE_MS, self.abort)

    def probe(self) -> None:
        """Probes are counted, not timed, so that a stall of this server is not held against it."""
        now = self._peers.clock.uptime.now()
        if self.closed or now < self._next_probe_at:
            return
        self._next_probe_at = now + _PROBE_GAP_MS
        if self.unanswered_probes < _MOST_PROBES:
            self.unanswered_probes += 1
            self.write(frame(frames.PING, b""))
        else:
            self._peers.dropped["silent"] += 1
            self.abort()

    def abort(self) -> None:
        self.closed = True
        if not self._lost:
            self._transport.abort()

    # Reading

    def data_received(self, data: bytes) -> None:
        if self._reader is not None:
            self._reader.feed(data)
            if self._held is None:
                self._read()
            else:
                self._pause()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = self._lost = True
        self._timer.cancel()
        self._peers.open.discard(self)
        self._http.connection_lost(exc)
        self._wake()

    def _read(self) -> None:
        self.silent_rounds = self.unanswered_probes = 0
        queue = self._queue
        while (reader := self._reader) is not None and self._wait is None:
            try:
                if (received := reader.next()) is None:
                    break
            except frames.BadFrame as error:
                self._fail(error)
                break
            if not (queue.players_left_s > 0 if self.is_player else queue.is_free):
                self._held = received
                queue.add(self.lane, self._take_held)
                return
            began, (opcode, payload) = perf_counter(), received
            if opcode == BINARY and self.is_player and not self.closed:  # nearly every message
                self._wait = self.receive(payload, True)
                queue.charge_players(perf_counter() - began)
            else:
                self._take(opcode, payload)
                self._charge(perf_counter() - began)
        if self._wait is not None:
            self._pause()
            self._wake()
        elif self._is_paused and not self._transport.is_closing():
            self._is_paused = False
            self._transport.resume_reading()

    def _fail(self, error: frames.BadFrame) -> None:
        """The peer's close frame could not be read now, so end the stream without it."""
        self._reader = None
        self.close(error.close_code, Refusal(Code.BAD_MESSAGE, str(error)))
        if not self._transport.is_closing():
            self._transport.write_eof()

    def _take_held(self) -> None:
        held, self._held = self._held, None
        if held is not None and not self._lost:
            try:
                self._take(*held)
                self._read()
            except Exception:
                self.abort()
                raise

    def _take(self, opcode: int, payload: bytes) -> None:
        if opcode != BINARY and opcode != TEXT:
            self._handle_control(opcode, payload)
        elif not self.closed:
            self._wait = self.receive(payload, opcode == BINARY)

    def _pause(self) -> None:
        if not (self._is_paused or self._transport.is_closing()):
            self._is_paused = True
            self._transport.pause_reading()

    def eof_received(self) -> None:
        """A client may send its last move and hang up at once."""
        self._take_held()

    def _handle_control(self, opcode: int, payload: bytes) -> None:
        if opcode == frames.PING:
            self.write(frame(frames.PONG, payload))
        elif opcode == frames.OVERSIZED:
            message = f"a message may have {self._peers.limits.message_bytes} bytes at most"
            self.close(Close.TOO_LARGE, Refusal(Code.TOO_LARGE, message))
        elif opcode == frames.CLOSE:
            self._reader = None
            self.close(_NORMAL_CLOSE, None)
            self._transport.close()

    def _wake(self) -> None:
        with contextlib.suppress(asyncio.InvalidStateError):
            self._wakeup.set_result(None)

    def _miss_hello(self) -> None:
        late = Refusal(Code.BAD_MESSAGE, 'send {"type": "hello"} first, within 10 s')
        self.close(Close.BAD_HELLO, late)


class Peers:
    """Every open socket. One timer pings the quiet ones and drops the dead."""

    def __init__(self, clock: ServiceClock, queue: WorkQueue, limits: Limits) -> None:
        self.clock, self.queue, self.limits = clock, queue, limits
        self.writes = WriteQueue()
        self.open: set[SocketPeer] = set()
        self.dropped = dict.fromkeys([*_REASONS.values(), "silent"], 0)
        """How many sockets the server has ended, for each reason."""
        self._rounds = Periodic(clock.uptime, _ROUND_MS, self._check_silence)

    def call_later(self, ms: int, callback: Callable[[], None]) -> Timer:
        return self.clock.uptime.call_at(self.clock.uptime.now() + ms, callback)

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

    def _check_silence(self) -> None:
        for peer in list(self.open):
            peer.silent_rounds += 1
            if peer.silent_rounds == _PING_AFTER:
                peer.write(frame(frames.PING, b""))
            elif peer.silent_rounds == _DROP_AFTER:
                self.dropped["silent"] += 1
                peer.abort()
