"""Connections before and between their requests: accepting them, and limiting what they hold.

A `_Connection` stands between the transport and aiohttp, which counts nothing until a request is
whole. Where an address holds too much, its own oldest or largest unfinished connection is closed,
so that a new and honest request from a classroom is not the one to fail.
"""

import asyncio
import contextlib
import logging
import math
import re
import socket
from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import cast

from aiohttp import web

from highwater_protocol.codec import Encoding, encode
from highwater_protocol.errors import Code, Refusal
from highwater_server.http.call import Services
from highwater_server.shares import Lane

_log = logging.getLogger(__name__)

_ACCEPTS_AT_ONCE = 512
"""The system queues connections in order, so a burst must be taken from it in a few passes."""
_ACCEPT_AGAIN_S = 0.1
_WARNING_MS = 60_000
_SWEEP_MS = 1000
_GRACE_MS = 1000
"""A connection this new is not closed for being one too many: its request may be on its way."""
_HEADERS_MS = 20_000
_SPARE_CONNECTIONS = 256
_END_OF_HEADERS = b"\r\n\r\n"
_ROOM_IN_PATH = re.compile(rb"/v1/rooms/(\w{6})")


class _Address:
    def __init__(self, name: str) -> None:
        self.name, self.connections, self.unfinished_bytes = name, 0, 0
        self.unfinished: dict[_Connection, int] = {}
        """Those without a whole request to answer, oldest first, and since when."""
        self.accepted: deque[socket.socket] = deque()
        self._newest_next = False

    def next_accepted(self) -> socket.socket:
        """From each end in turn: one that comes after a burst need not wait for all of it."""
        self._newest_next = not self._newest_next
        return self.accepted.pop() if self._newest_next else self.accepted.popleft()


class Listener:
    def __init__(
        self,
        listening: socket.socket,
        make_http: Callable[[], asyncio.Protocol],
        services: Callable[[], Services],
    ) -> None:
        self.services, self.make_http = services, make_http
        self.addresses: dict[str, _Address] = {}
        self._socket, self._loop = listening, asyncio.get_running_loop()
        self._starting: set[asyncio.Task[None]] = set()
        self._warned_at = -math.inf
        listening.setblocking(False)
        self._accepting = asyncio.create_task(self._accept_all())
        self._set_sweep()

    async def close(self) -> None:
        self._next_sweep.cancel()
        self._accepting.cancel()
        await asyncio.wait([self._accepting, *self._starting])
        self._socket.close()

    def now(self) -> int:
        return self.services().hub.clock.uptime.now()

    def is_limited(self, address: _Address) -> bool:
        """A proxy's connections are many clients', and it limits them itself."""
        services = self.services()
        return services.settings.rate_limits and not services.addresses.is_proxy(address.name)

    def leave(self, address: _Address) -> None:
        address.connections -= 1
        if not address.connections:
            del self.addresses[address.name]

    def _set_sweep(self) -> None:
        uptime = self.services().hub.clock.uptime
        self._next_sweep = uptime.call_at(uptime.now() + _SWEEP_MS, self._sweep)

    def _sweep(self) -> None:
        self._set_sweep()
        now, most = self.now(), self.services().settings.limits.sockets_per_address
        for address in list(self.addresses.values()):
            excess = len(address.unfinished) - most if self.is_limited(address) else 0
            for connection, since in list(address.unfinished.items()):
                if (excess > 0 and now - since >= _GRACE_MS) or connection.is_overdue(now):
                    connection.drop()
                    excess -= 1

    async def _accept_all(self) -> None:
        """Not the loop's own server: uvloop's hangs up in silence when descriptors run out."""
        while True:
            try:
                self._admit(*await self._loop.sock_accept(self._socket))
                for _ in range(_ACCEPTS_AT_ONCE - 1):
                    self._admit(*self._socket.accept())
                await asyncio.sleep(0)
            except (BlockingIOError, ConnectionError):
                continue
            except OSError as error:
                if self.now() - self._warned_at >= _WARNING_MS:
                    self._warned_at, about = self.now(), {"event": "cannot_accept"}
                    _log.error("cannot accept connections: %s", error.strerror, extra=about)
                await asyncio.sleep(_ACCEPT_AGAIN_S)

    def _admit(self, accepted: socket.socket, peer: tuple[str, int]) -> None:
        address = self.addresses.setdefault(peer[0], _Address(peer[0]))
        most = 2 * self.services().settings.limits.sockets_per_address + _SPARE_CONNECTIONS
        if address.connections >= most and self.is_limited(address):
            if not address.unfinished:
                accepted.close()
                return
            next(iter(address.unfinished)).drop()
        address.connections += 1
        address.accepted.append(accepted)
        starting = self.services().hub.queue.run(
            Lane(address.name, "connect"), self._start(address)
        )
        self._starting.add(task := asyncio.create_task(starting))
        task.add_done_callback(self._starting.discard)

    async def _start(self, address: _Address) -> None:
        accepted, connection = address.next_accepted(), _Connection(self, address)
        try:
            await self._loop.connect_accepted_socket(lambda: connection, accepted)
        except OSError:  # the client has hung up already
            accepted.close()
            connection.stop_counting()


class _Connection(asyncio.Protocol):
    def __init__(self, listener: Listener, address: _Address) -> None:
        self._listener, self._address, self._http = listener, address, listener.make_http()
        self._is_counted = True
        self._bytes = 0
        """Of the request that is arriving."""
        self._headers_began: int | None = None
        self._has_headers = False
        self._last_bytes = b""
        self._after_headers = 0
        """Bytes since the last blank line: a body, and then the start of the next request."""
        self._unread: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        self.await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_counting()
        self._http.connection_lost(exc)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def eof_received(self) -> None:
        self._pass_on()
        self._http.eof_received()

    def data_received(self, data: bytes) -> None:
        self._measure(data)
        if not self._is_counted:
            return
        hub = self._listener.services().hub
        self._unread.append(data)
        if len(self._unread) > 1:
            self._transport.pause_reading()
        elif hub.queue.is_free:
            began = perf_counter()
            self._pass_on()
            hub.queue.left_s -= perf_counter() - began
        else:
            room = _ROOM_IN_PATH.search(data, 0, 100)
            lane = hub.lane(self._address.name, "parse", room[1].decode() if room else "")
            hub.queue.add(lane, self._pass_on)

    def await_request(self) -> None:
        if self._is_counted:
            self._address.unfinished[self] = self._listener.now()

    def has_whole_request(self, body_bytes: int) -> None:
        self._address.unfinished.pop(self, None)
        self._has_headers, self._headers_began = False, None
        self._hold(max(0, self._after_headers - body_bytes) if self._is_counted else 0)

    def is_overdue(self, now: int) -> bool:
        began = self._headers_began
        return not self._has_headers and began is not None and now - began >= _HEADERS_MS

    def drop(self) -> None:
        self.stop_counting()
        self._transport.abort()

    def stop_counting(self) -> None:
        if self._is_counted:
            self._is_counted, self._unread = False, []
            self._hold(0)
            self._address.unfinished.pop(self, None)
            self._listener.leave(self._address)

    def take_unread(self) -> bytes:
        unread, self._unread = self._unread, []
        if len(unread) > 1 and not self._transport.is_closing():
            self._transport.resume_reading()
        return b"".join(unread)

    def _pass_on(self) -> None:
        if unread := self.take_unread():
            self._http.data_received(unread)

    def _hold(self, size: int) -> None:
        self._address.unfinished_bytes += size - self._bytes
        self._bytes = size

    def _measure(self, data: bytes) -> None:
        if not self._is_counted:
            return
        listener, address = self._listener, self._address
        limits, recent = listener.services().settings.limits, self._last_bytes + data
        self._last_bytes = recent[1 - len(_END_OF_HEADERS) :]
        if (end := recent.rfind(_END_OF_HEADERS)) < 0:
            self._after_headers += len(data)
        else:
            self._after_headers = len(recent) - end - len(_END_OF_HEADERS)
            self._has_headers = True
        if self._headers_began is None:
            self._headers_began = listener.now()
        self._hold(self._bytes + len(data))
        if not self._has_headers and self._bytes > limits.header_bytes:
            self._transport.write(_headers_too_large(limits.header_bytes))
            self.stop_counting()
            self._transport.close()
        elif address.unfinished_bytes > limits.unfinished_bytes and listener.is_limited(address):
            max([self, *address.unfinished], key=lambda each: each._bytes).drop()


@contextlib.contextmanager
def answering(request: web.Request) -> Iterator[None]:
    """Once its body has arrived too, a request's connection no longer counts as unfinished."""
    connection = request.transport and request.transport.get_protocol()
    if not isinstance(connection, _Connection):  # it has closed
        yield
        return
    body = request.content
    body.on_eof(lambda: connection.has_whole_request(body.total_bytes))
    try:
        yield
    finally:
        if body.is_eof():
            connection.await_request()
        else:
            body.on_eof(connection.await_request)


def take_unparsed_bytes(request: web.Request) -> bytes:
    """What followed an upgrade's headers. aiohttp would give it to its own WebSocket reader."""
    unparsed, request.protocol._message_tail = request.protocol._message_tail, b""
    connection = request.transport and request.transport.get_protocol()
    return unparsed + (connection.take_unread() if isinstance(connection, _Connection) else b"")


def _headers_too_large(limit: int) -> bytes:
    refusal = Refusal(Code.TOO_LARGE, f"the headers may have {limit} bytes at most")
    body = encode({"error": refusal.to_wire()}, Encoding.JSON)
    return (
        b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Type: application/json\r\n"
        b"Connection: close\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    )
