"""Messages between nodes, over core NATS.

NATS keeps order but may lose a packet. So each node numbers the packets that it sends to each other
one, and sends one every second. A gap *breaks* the channel at both ends, and whoever was using it
starts again, which `seq` and action ids make safe. The bus itself never sends anything twice.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from highwater_protocol.codec import pack, unpack
from highwater_server.cluster.messages import Break, Message, from_wire, to_wire
from highwater_server.settings import without_secrets
from highwater_server.store.interface import StoreError

_log = logging.getLogger(__name__)

M = TypeVar("M", bound=Message)

_SUBJECT = "highwater.1.{node}"
"""1 is the version of the messages. A release that raises it must still speak the one before."""
_HEADER_BYTES = 64
_SILENT_ROUNDS = 8
"""Longer than a lease, so this is for a node that is alive but that NATS does not reach."""
_CLOSING_S = 0.5
_BROKEN = (nats.errors.Error, OSError, RuntimeError)
"""The last is uvloop's, for a write to a closed connection."""


class _Client(Client):
    async def _process_op_err(self, e: Exception) -> None:
        """Drop pending writes. The base class would send them to the dead connection, and fail
        halfway through closing without calling `closed_cb`."""
        self._pending, self._pending_data_size = [], 0
        await super()._process_op_err(e)


class Channel:
    """To and from one node, which may be this one."""

    def __init__(self, node: str, bus: "Bus") -> None:
        self.node = node
        self.outgoing: list[Sequence[Any]] = []
        self.sent = self.received = self.silent_rounds = 0
        self.parts: list[bytes] = []
        self._bus = bus

    def send(self, message: Message) -> None:
        """All that is sent in one pass of the loop goes in one packet, if it fits."""
        if not self.outgoing:
            self._bus.flush_soon(self)
        self.outgoing.append(to_wire(message))


class Bus:
    def __init__(self, on_loss: Callable[[str], None]) -> None:
        """`on_loss` is told why, if the connection ends. A bus does not connect twice."""
        self.node = ""
        self.channels: dict[str, Channel] = {}
        self._handlers: dict[type, Callable[[Channel, Any], None]] = {}
        self.on(Break, lambda channel, _: self._break(channel))
        self.on_break: list[Callable[[Channel], None]] = []
        self.on_gap: Callable[[], None] = lambda: None
        self.gaps = 0
        self.nats = _Client()
        self._on_loss = on_loss
        self._urls: list[str] = []
        self._last_error: Exception | None = None
        self._unflushed: dict[Channel, None] = {}
        self._work = asyncio.Event()
        self._sender: asyncio.Task[None] | None = None

    def on(self, kind: type[M], handler: Callable[[Channel, M], None]) -> None:
        self._handlers[kind] = handler

    async def connect(self, urls: str) -> None:
        async def note(error: Exception) -> None:
            self._last_error = error

        async def lost() -> None:
            self._on_loss(f"the connection to {self._place} has ended")

        self._urls = [url.strip() for url in urls.split(",")]
        with self._translating():
            await self.nats.connect(
                self._urls,
                name="highwater",
                error_cb=note,
                closed_cb=lost,
                allow_reconnect=False,
                max_reconnect_attempts=1,  # which also bounds the first connection
                reconnect_time_wait=0,
                **_credentials(self._urls[0]),
            )

    async def listen(self, node: str) -> None:
        """Start, once every handler is in place. What came earlier shows as a gap."""
        self.node = node
        self._sender = asyncio.create_task(self._send_all())
        with self._translating():
            await self.nats.subscribe(_SUBJECT.format(node=node), cb=self._receive)

    async def ping(self) -> None:
        with self._translating():
            await self.nats.flush()

    async def close(self) -> None:
        if self._sender is not None:
            await asyncio.sleep(0)  # for the last messages
            self._sender.cancel()
        # A task, since the client swallows some cancellations, and waits for a frozen server.
        closing = asyncio.create_task(self._disconnect())
        await asyncio.wait([closing], timeout=_CLOSING_S)
        closing.cancel()

    def to(self, node: str) -> Channel:
        if node not in self.channels:
            self.channels[node] = Channel(node, self)
        return self.channels[node]

    def broadcast(self, message: Message) -> None:
        for node, channel in self.channels.items():
            if node != self.node:
                channel.send(message)

    def update_members(self, present: Iterable[str], gone: Iterable[str]) -> None:
        for node in gone:
            if node != self.node and (channel := self.channels.pop(node, None)):
                self._break(channel)
        for channel in map(self.to, present):
            channel.silent_rounds += 1
            if channel.silent_rounds % _SILENT_ROUNDS == 0:
                about = {"event": "node_unheard", "node": channel.node}
                _log.warning("a node holds leases, but NATS has nothing from it", extra=about)
                self._break(channel)

    def flush_soon(self, channel: Channel) -> None:
        self._unflushed[channel] = None
        self._work.set()

    async def _send_all(self) -> None:
        with contextlib.suppress(*_BROKEN):  # `on_loss` reports it
            while self.nats.is_connected:
                await self._work.wait()
                self._work.clear()
                channels, self._unflushed = self._unflushed, {}
                for channel in channels:
                    await self._flush(channel)

    async def _flush(self, channel: Channel) -> None:
        batch, channel.outgoing = channel.outgoing, []
        if channel.node == self.node:
            self._dispatch(channel, batch)
            return
        try:
            data = pack(batch)
        except (
            Exception
        ):  # which would end the sender, and leave this node silent but holding leases
            _log.exception("messages for another node could not be packed")
            channel.sent += 1  # so they count as lost
            return
        size = self.nats.max_payload - _HEADER_BYTES
        for start in range(0, len(data), size):
            channel.sent += 1
            ends = start == 0, start + size >= len(data)
            packet = pack((self.node, channel.sent, *ends, data[start : start + size]))
            await self.nats.publish(_SUBJECT.format(node=channel.node), packet)

    async def _receive(self, packet: Msg) -> None:
        node, number, is_first, is_last, part = unpack(packet.data)
        channel = self.to(node)
        expected, channel.received, channel.silent_rounds = channel.received + 1, number, 0
        if number != expected:
            if expected > 1:  # else this node was not listening yet
                self.gaps += 1
                _log.warning("NATS lost a message", extra={"event": "message_lost", "node": node})
                self.on_gap()
            channel.parts.clear()
            channel.send(Break())
            self._break(channel)
        if is_first or channel.parts:
            channel.parts.append(part)
            if is_last:
                parts, channel.parts = channel.parts, []
                self._dispatch(channel, unpack(b"".join(parts)))

    def _dispatch(self, channel: Channel, batch: list[Sequence[Any]]) -> None:
        for wire in batch:
            try:
                if (message := from_wire(wire)) is not None:
                    self._handlers[type(message)](channel, message)
            except Exception:
                _log.exception("a message of the kind %s failed", wire[0])

    def _break(self, channel: Channel) -> None:
        for reset in self.on_break:
            reset(channel)

    async def _disconnect(self) -> None:
        with contextlib.suppress(*_BROKEN):
            await self.nats.close()

    @property
    def _place(self) -> str:
        return " or ".join(map(without_secrets, self._urls))

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except _BROKEN as error:
            cause = self._last_error if isinstance(error, nats.errors.NoServersError) else error
            if isinstance(cause, ConnectionRefusedError):
                text = "nothing is listening there"
            else:
                text = str(cause or "").removeprefix("nats: ") or "it does not answer"
            raise StoreError(f"cannot use {self._place}: {text}") from None


def _credentials(url: str) -> dict[str, Any]:
    """The client would send them as the URL has them, with their percent signs."""
    parts = urlsplit(url)
    if parts.username is None:
        return {}
    if parts.password is None:
        return {"token": unquote(parts.username)}
    return {"user": unquote(parts.username), "password": unquote(parts.password)}
