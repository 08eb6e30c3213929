"""Sockets on this node whose rooms are on another. `remote_sockets` is the other end.

A relay parses nothing: it passes bytes on, and keeps each message until the room has answered it.
When the room moves, it does what its client would do on a new socket: it says hello again, which
brings a snapshot, and repeats what had no answer. The client's socket stays open.
"""

import asyncio
import itertools
from collections import deque

from highwater_protocol.errors import Close, Code, Refusal
from highwater_server.cluster import messages
from highwater_server.cluster.backoff import Backoff
from highwater_server.cluster.bus import Bus, Channel
from highwater_server.rooms.audience import Output
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.sockets.peer import SocketPeer, Wait
from highwater_server.store.interface import Elsewhere, StoreError
from highwater_server.store.postgres.leases import Leases

SEARCH_AGAIN = (Close.RESTART, Close.BUSY)
_MOST_UNANSWERED = 32
"""With this many, the socket is not read, so that a client cannot flood NATS."""


class Relays:
    def __init__(self, hub: Hub, bus: Bus, leases: Leases) -> None:
        self.attached: dict[int, Relay] = {}
        """By a number that is new for each attempt, so that late messages are ignored."""
        self.feeds: dict[tuple[Channel, str], dict[SocketPeer, None]] = {}
        self.numbers = itertools.count()
        self.hub, self._bus, self._leases = hub, bus, leases
        bus.on(messages.ToFeed, self._on_feed)
        bus.on(messages.ToSocket, self._on_private)
        bus.on(messages.Subscribed, self._on_subscribed)
        bus.on(messages.Admitted, self._on_admitted)
        bus.on(messages.Answered, self._on_answered)
        bus.on(messages.Probe, self._on_probe)
        bus.on(messages.Closed, self._on_closed)
        bus.on_break.append(self.give_up_on)

    def open(self, peer: SocketPeer, room_id: str, hello: bytes, node: str) -> "Relay":
        relay = Relay(self, peer, room_id, hello)
        relay.attach(self._bus.to(node))
        return relay

    async def locate(self, room_id: str) -> Channel:
        """The channel to a room's node. If it has none, this node takes it."""
        self._leases.forget_holder(room_id)
        found = await self.hub.locate(room_id)
        return self._bus.to(found.node if isinstance(found, Elsewhere) else self._bus.node)

    def close(self) -> None:
        for relay in list(self.attached.values()):
            relay.end()

    def _on_feed(self, channel: Channel, message: messages.ToFeed) -> None:
        output = _output(message.frames)
        for peer in self.feeds.get((channel, message.room_id), ()):
            peer.send(output)

    def _on_private(self, _: Channel, message: messages.ToSocket) -> None:
        if relay := self.attached.get(message.socket):
            relay.peer.send(_output(message.frames))

    def _on_subscribed(self, channel: Channel, message: messages.Subscribed) -> None:
        if relay := self.attached.get(message.socket):
            self.feeds.setdefault((channel, relay.room_id), {})[relay.peer] = None
            relay.on_admitted()

    def _on_admitted(self, _: Channel, message: messages.Admitted) -> None:
        if relay := self.attached.get(message.socket):
            relay.on_admitted()

    def _on_answered(self, _: Channel, message: messages.Answered) -> None:
        if relay := self.attached.get(message.socket):
            relay.on_answered()

    def _on_probe(self, _: Channel, message: messages.Probe) -> None:
        if relay := self.attached.get(message.socket):
            relay.peer.probe()

    def _on_closed(self, _: Channel, message: messages.Closed) -> None:
        if relay := self.attached.get(message.socket):
            relay.on_closed(message.code, Refusal(**message.refusal))

    def give_up_on(self, channel: Channel) -> None:
        for relay in [relay for relay in self.attached.values() if relay.channel is channel]:
            relay.on_closed(Close.BUSY, unavailable("this room's node is not answering"))


class Relay:
    def __init__(self, relays: Relays, peer: SocketPeer, room_id: str, hello: bytes) -> None:
        self.peer, self.room_id = peer, room_id
        self.channel: Channel | None = None
        self._relays, self._hello = relays, hello
        self._number = -1
        self._unanswered: deque[tuple[bytes, bool]] = deque()
        self._has_space: asyncio.Event | None = None
        self._backoff: Backoff | None = None
        self._search: asyncio.Task[None] | None = None

    def attach(self, channel: Channel) -> None:
        again, peer = self._number >= 0, self.peer
        self.channel, self._number = channel, next(self._relays.numbers)
        self._relays.attached[self._number] = self
        greeting = self.room_id, self._hello, peer.binary, peer.greeted_at, again
        channel.send(messages.Attach(self._number, *greeting))
        for message in self._unanswered:
            channel.send(messages.FromClient(self._number, *message))

    def receive(self, data: bytes, binary: bool) -> Wait | None:
        self._unanswered.append((data, binary))
        if self.channel is not None:
            self.channel.send(messages.FromClient(self._number, data, binary))
        if len(self._unanswered) < _MOST_UNANSWERED:
            return None
        self._has_space = asyncio.Event()
        return self._has_space.wait

    def on_answered(self) -> None:
        self._unanswered.popleft()
        self._backoff = None
        self._resume_reading()

    def on_admitted(self) -> None:
        if not self._unanswered:  # else the room may fail on the same message again
            self._backoff = None

    def on_closed(self, code: int, reason: Refusal) -> None:
        self._detach()
        if code in SEARCH_AGAIN:
            self._search = asyncio.create_task(self._search_for_room(code, reason))
        else:
            self._close(code, reason)

    def end(self) -> None:
        self._detach()
        self._resume_reading()
        if self._search is not None:
            self._search.cancel()

    async def _search_for_room(self, code: int, reason: Refusal) -> None:
        backoff = self._backoff = self._backoff or Backoff()
        while (pause_s := backoff.next_pause_s()) is not None and not self._relays.hub.closing:
            await asyncio.sleep(pause_s)
            try:
                self.attach(await self._relays.locate(self.room_id))
                return
            except Refusal as refusal:
                if refusal.code == Code.NO_SUCH_ROOM:
                    code, reason = Close.NO_SUCH_ROOM, refusal
                    break
            except StoreError:
                continue
        self._close(code, reason)

    def _detach(self) -> None:
        if (channel := self.channel) is not None:
            self.channel, feeds = None, self._relays.feeds
            channel.send(messages.Detach(self._number))
            del self._relays.attached[self._number]
            if feed := feeds.get((channel, self.room_id)):
                feed.pop(self.peer, None)
                if not feed:
                    del feeds[channel, self.room_id]

    def _close(self, code: int, reason: Refusal) -> None:
        self.peer.close(code, reason)
        self._resume_reading()

    def _resume_reading(self) -> None:
        if self._has_space is not None:
            self._has_space.set()
            self._has_space = None


def _output(frames: list[bytes]) -> Output:
    output = Output(b"")
    output.messages = frames
    return output
