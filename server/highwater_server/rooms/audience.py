"""Who is connected to a room."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Protocol

from highwater_games.engine.visibility import diff_for
from highwater_protocol.codec import Encoding, encode, pack, unpack
from highwater_protocol.errors import Close, Refusal
from highwater_protocol.messages import ServerMessage, to_wire
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map
from highwater_server.rooms.recent_states import encode_with_state


class Output:
    """Messages in msgpack that go out together. Peers share the framing work through it."""

    __slots__ = ("binary", "fields", "messages", "text")

    def __init__(self, message: bytes) -> None:
        self.messages = [message]
        self.binary: bytes | None = None
        self.text: bytes | None = None
        self.fields: Map | None = None
        """A snapshot's, whose state may be in JSON already."""

    @classmethod
    def of(cls, message: ServerMessage) -> "Output":
        fields = to_wire(message)
        output = cls(encode_with_state(fields, Encoding.MSGPACK))
        output.fields = fields if "state" in fields else None
        return output

    def in_json(self) -> list[bytes]:
        if self.fields is not None:
            return [encode_with_state(self.fields, Encoding.JSON)]
        return [encode(unpack(message), Encoding.JSON) for message in self.messages]


class Reader(Protocol):
    def send(self, output: Output) -> None: ...


class Peer(Reader, Protocol):
    """No method waits, fails, or calls back into the room."""

    binary: bool
    closed: bool
    greeted_at: int

    def start_reading(self, *, shared: bool) -> Reader:
        """Where to send this peer's diffs. If they are `shared`, that may serve other peers too."""

    def probe(self) -> None:
        """Ask for a sign of life. A peer that leaves a few in a row unanswered is dropped."""

    def close(self, code: Close, reason: Refusal) -> None: ...


class Audience:
    __slots__ = (
        "_admitted",
        "_viewers",
        "choosers",
        "dismissed",
        "players",
        "pollers",
        "previews",
        "readers",
        "spectators",
    )

    def __init__(self) -> None:
        self.players: dict[int, Peer] = {}
        self.spectators: set[Peer] = set()
        self.previews: set[Peer] = set()
        """The spectators that are not counted."""
        self.choosers: set[Peer] = set()
        """Those who have asked to be told what may be done in the room."""
        self.dismissed: set[Peer] = set()
        """Those who have lost their seat, and will be told once that is stored."""
        self._admitted: dict[Peer, Reader] = {}
        """Those whose snapshot has gone out, and who get every diff from then on."""
        self.readers: dict[Reader, int] = {}
        """How many of them each reader stands for."""
        self._viewers: dict[Reader, Viewer] = {}
        """The readers that see more than a spectator does."""
        self.pollers: set[asyncio.Event] = set()

    def __bool__(self) -> bool:
        return bool(self.players or self.spectators or self.pollers)

    @property
    def watchers(self) -> int:
        return len(self.spectators) - len(self.previews)

    @contextlib.contextmanager
    def polling(self) -> Iterator[asyncio.Event]:
        """An event that is set when a diff goes out or the room goes. It counts as watching."""
        self.pollers.add(changed := asyncio.Event())
        try:
            yield changed
        finally:
            self.pollers.remove(changed)

    def admit(self, peer: Peer, viewer: Viewer) -> None:
        """Start a peer's diffs, unless it has left while its snapshot waited for a commit."""
        if peer in self.spectators or peer in self.players.values():
            reader = self._admitted[peer] = peer.start_reading(shared=viewer is None)
            if viewer is not None:
                self._viewers[reader] = viewer
            self.readers[reader] = self.readers.get(reader, 0) + 1

    def remove(self, peer: Peer) -> None:
        if (reader := self._admitted.pop(peer, None)) is not None:
            self.readers[reader] -= 1
            if not self.readers[reader]:
                del self.readers[reader]
                self._viewers.pop(reader, None)
        self.spectators.discard(peer)
        self.previews.discard(peer)
        self.choosers.discard(peer)
        self.dismissed.discard(peer)
        self.players = {seat: other for seat, other in self.players.items() if other is not peer}

    def send(self, output: Output) -> None:
        for reader in self.readers:
            reader.send(output)

    def publish(self, diffs: Output) -> None:
        self.send(diffs)
        for poller in self.pollers:
            poller.set()

    def publish_by_viewer(self, complete_frame: bytes) -> None:
        """Readers with the same view, such as all spectators, share one encoded frame."""
        complete, outputs = unpack(complete_frame), dict[Viewer, Output]()
        for reader in self.readers:
            if (viewer := self._viewers.get(reader)) not in outputs:
                outputs[viewer] = Output(pack(diff_for(complete, viewer)))
            reader.send(outputs[viewer])
        for poller in self.pollers:
            poller.set()

    def close(self, code: Close, reason: Refusal) -> None:
        for poller in self.pollers:
            poller.set()
        for peer in (*self.players.values(), *self.spectators, *self.dismissed):
            peer.close(code, reason)
        self.players, self.spectators, self.dismissed = {}, set(), set()
        self.choosers = set()
        self._admitted, self.readers, self._viewers, self.previews = {}, {}, {}, set()
