"""Sockets on other nodes whose rooms are on this one. `relay` is the other end.

To a room, a guest is a peer like any other. All the guests from one node share one reader, so a
diff crosses NATS once for each node, however many watch there.
"""

import asyncio
import logging
from collections import deque
from weakref import WeakValueDictionary

from highwater_protocol.errors import Close, Refusal
from highwater_server.cluster.bus import Bus, Channel
from highwater_server.cluster.relay import SEARCH_AGAIN
from highwater_server.http.call import Site
from highwater_server.rooms.audience import Output
from highwater_server.rooms.journal import unavailable
from highwater_server.sockets.conversation import Conversation
from highwater_server.sockets.peer import Wait
from highwater_server.store.interface import HeldElsewhere
from highwater_server.store.postgres.leases import Leases

_log = logging.getLogger(__name__)


class Guests:
    def __init__(self, site: Site, bus: Bus, leases: Leases) -> None:
        self.present: dict[tuple[Channel, int], _Guest] = {}
        self._site, self._leases = site, leases
        self._feeds: WeakValueDictionary[tuple[Channel, str], _Feed] = WeakValueDictionary()
        bus.handlers |= {"open": self._on_open, "said": self._on_said, "left": self._on_left}
        bus.on_break.append(self._on_break)

    def _on_open(
        self,
        channel: Channel,
        number: int,
        room_id: str,
        hello: bytes,
        binary: bool,
        greeted_at: int,
        again: bool,
    ) -> None:
        async def greet() -> None:
            try:
                await guest.conversation.greet(hello, again=again)
            except HeldElsewhere:
                self._leases.doubt(room_id)
                guest.close(Close.RESTART, unavailable("the room has moved"))

        feed = self._feeds.setdefault((channel, room_id), _Feed(channel, room_id))
        guest = self.present[channel, number] = _Guest(self._site, feed, number, binary, greeted_at)
        guest.wait(greet)

    def _on_said(self, channel: Channel, number: int, data: bytes, binary: bool) -> None:
        if guest := self.present.get((channel, number)):
            guest.hear(data, binary)

    def _on_left(self, channel: Channel, number: int) -> None:
        """A relay says this last, after a close too."""
        if guest := self.present.pop((channel, number), None):
            guest.closed = True
            guest.conversation.end()

    def _on_break(self, broken: Channel) -> None:
        for channel, number in [key for key in self.present if key[0] is broken]:
            self.present[channel, number].close(Close.BUSY, unavailable("a message was lost"))
            self._on_left(channel, number)


class _Feed:
    def __init__(self, channel: Channel, room_id: str) -> None:
        self.channel, self.room_id = channel, room_id

    def send(self, output: Output) -> None:
        self.channel.send(("frames", self.room_id, output.messages))


class _Guest:
    def __init__(self, site: Site, feed: _Feed, number: int, binary: bool, greeted_at: int) -> None:
        self.binary, self.greeted_at, self.closed = binary, greeted_at, False
        self.conversation = Conversation(site, self, feed.room_id)
        self._feed, self._channel, self._number = feed, feed.channel, number
        self._hub = site.hub
        self._heard: deque[tuple[bytes, bool]] = deque()
        self._waiting: asyncio.Task[None] | None = None

    def send(self, output: Output) -> None:
        if not self.closed:
            self._channel.send(("to", self._number, output.messages))

    def start_reading(self) -> _Feed:
        self._channel.send(("reading", self._number))
        return self._feed

    def close(self, code: Close, reason: Refusal) -> None:
        # A node that is leaving says so once its rooms are free. Till then, no search would help.
        if not (self.closed or (self._hub.closing and code in SEARCH_AGAIN)):
            self._channel.send(("closed", self._number, code, reason.to_wire()))
        self.closed = True

    def hear(self, data: bytes, binary: bool) -> None:
        self._heard.append((data, binary))
        self._read()

    def wait(self, wait: Wait) -> None:
        async def then_read() -> None:
            try:
                await wait()
            except Exception:
                self._fail()
            self._waiting = None
            self._read()

        self._waiting = asyncio.create_task(then_read())

    def _read(self) -> None:
        while self._heard and self._waiting is None and not self.closed:
            try:
                wait = self.conversation.receive(*self._heard.popleft())
            except Exception:
                self._fail()
                return
            self.conversation.when_answered(self._say_answered)
            if wait is not None:
                self.wait(wait)

    def _fail(self) -> None:
        """A bug drops a socket of this node's own. A guest's relay must be told, or would wait."""
        _log.exception("a relayed socket failed", extra={"room": self._feed.room_id})
        self.close(Close.BUSY, unavailable("the server could not answer this"))

    def _say_answered(self, _: None) -> None:
        self._channel.send(("answered", self._number))
