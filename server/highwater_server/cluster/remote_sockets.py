"""Sockets on other nodes whose rooms are on this one. `relay` is the other end.

To a room, each is a peer like any other. All of those from one node share one reader, so a
diff crosses NATS once for each node, however many watch there.
"""

import asyncio
import logging
from collections import deque
from time import perf_counter
from weakref import WeakValueDictionary

from highwater_protocol.errors import Close, Refusal
from highwater_server.cluster import messages
from highwater_server.cluster.bus import Bus, Channel
from highwater_server.cluster.relay import SEARCH_AGAIN
from highwater_server.http.call import Services
from highwater_server.rooms.audience import Output, Reader
from highwater_server.rooms.journal import unavailable
from highwater_server.shares import Lane
from highwater_server.sockets.conversation import Conversation
from highwater_server.sockets.peer import Wait
from highwater_server.store.postgres.leases import Leases

_log = logging.getLogger(__name__)


class RemoteSockets:
    def __init__(self, services: Services, bus: Bus, leases: Leases) -> None:
        self.present: dict[tuple[Channel, int], _RemotePeer] = {}
        self._services, self._leases = services, leases
        self._feeds: WeakValueDictionary[tuple[Channel, str], _Feed] = WeakValueDictionary()
        bus.on(messages.Attach, self._on_attach)
        bus.on(messages.FromClient, self._on_data)
        bus.on(messages.Detach, lambda channel, message: self._detach(channel, message.socket))
        bus.on_break.append(self._on_break)

    def _on_attach(self, channel: Channel, message: messages.Attach) -> None:
        async def greet() -> None:
            with (conversation := peer.conversation).closing_if_refused():
                hello = conversation.read_hello(message.hello)
                if lease := await conversation.enter(hello, again=message.again):
                    self._leases.forget_holder(lease.name)
                    peer.close(Close.RESTART, unavailable("the room has moved"))

        feed = self._feeds.setdefault((channel, message.room_id), _Feed(channel, message.room_id))
        peer = self.present[channel, message.socket] = _RemotePeer(self._services, feed, message)
        peer.wait(greet)

    def _on_data(self, channel: Channel, message: messages.FromClient) -> None:
        if peer := self.present.get((channel, message.socket)):
            peer.receive(message.data, message.binary)

    def _detach(self, channel: Channel, number: int) -> None:
        """A relay always detaches in the end, after a close too."""
        if peer := self.present.pop((channel, number), None):
            peer.closed = True
            peer.conversation.end()

    def _on_break(self, broken: Channel) -> None:
        for channel, number in [key for key in self.present if key[0] is broken]:
            self.present[channel, number].close(Close.BUSY, unavailable("a message was lost"))
            self._detach(channel, number)


class _Feed:
    def __init__(self, channel: Channel, room_id: str) -> None:
        self.channel, self.room_id = channel, room_id

    def send(self, output: Output) -> None:
        self.channel.send(messages.ToFeed(self.room_id, output.messages))


class _RemotePeer:
    def __init__(self, services: Services, feed: _Feed, attach: messages.Attach) -> None:
        self.binary, self.greeted_at, self.closed = attach.binary, attach.greeted_at, False
        self.conversation = Conversation(
            services.hub, services.rates, services.arena.accounts, self, feed.room_id
        )
        self._feed, self._channel, self._number = feed, feed.channel, attach.socket
        self._hub = services.hub
        self._unread: deque[tuple[bytes, bool]] = deque()
        self._is_queued = False
        self._waiting: asyncio.Task[None] | None = None

    def send(self, output: Output) -> None:
        if not self.closed:
            self._channel.send(messages.ToSocket(self._number, output.messages))

    def start_reading(self, *, shared: bool) -> Reader:
        if not shared:
            self._channel.send(messages.Admitted(self._number))
            return self
        self._channel.send(messages.Subscribed(self._number))
        return self._feed

    def probe(self) -> None:
        self._channel.send(messages.Probe(self._number))

    def close(self, code: Close, reason: Refusal) -> None:
        # A closing node sends `Leaving` once its rooms are free. A search before that would fail.
        if not (self.closed or (self._hub.closing and code in SEARCH_AGAIN)):
            self._channel.send(messages.Closed(self._number, code, reason.to_wire()))
        self.closed = True

    def receive(self, data: bytes, binary: bool) -> None:
        self._unread.append((data, binary))
        self._read()

    def wait(self, wait: Wait) -> None:
        async def then_read() -> None:
            try:
                await self._hub.queue.run(self._lane, waited())
            except Exception:
                self._fail()
            self._waiting = None
            self._read()

        async def waited() -> None:
            await wait()

        self._waiting = asyncio.create_task(then_read())

    @property
    def _lane(self) -> Lane:
        """The other node has shared its time by address already, and so stands for them all."""
        return Lane(self._channel.node, (self._feed.room_id, self.conversation.seat))

    def _read(self) -> None:
        queue = self._hub.queue
        while self._unread and self._waiting is None and not (self.closed or self._is_queued):
            if self.conversation.seat is not None and queue.players_left_s > 0:
                began = perf_counter()
                self._take_one()
                queue.charge_players(perf_counter() - began)
            else:
                self._is_queued = True
                queue.add(self._lane, self._take_turn)

    def _take_turn(self) -> None:
        self._is_queued = False
        if not self.closed:
            self._take_one()
            self._read()

    def _take_one(self) -> None:
        try:
            wait = self.conversation.receive(*self._unread.popleft())
        except Exception:
            self._fail()
            return
        self.conversation.when_answered(self._send_answered)
        if wait is not None:
            self.wait(wait)

    def _fail(self) -> None:
        """After a bug a local socket is dropped, but a relay would wait for ever unless told."""
        _log.exception("a relayed socket failed", extra={"room": self._feed.room_id})
        self.close(Close.BUSY, unavailable("the server could not answer this"))

    def _send_answered(self, _: None) -> None:
        self._channel.send(messages.Answered(self._number))
