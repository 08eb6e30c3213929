"""What nodes send each other. On the wire a message is an array: its kind, then its fields.

Nodes of releases with the same schema run side by side, so kinds and fields never change.
A release adds a new kind instead, which an older node skips.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from highwater_protocol.values import Map

Message: TypeAlias = tuple[Any, ...]
"""An instance of one of the classes in `_KINDS`."""


class Break(NamedTuple):
    """The sender has missed a packet, and has dropped all that was using this channel."""


class Heartbeat(NamedTuple):
    watchers: dict[str, int]  # for each of the sender's listed rooms that has any


class Leaving(NamedTuple):
    """The sender has given up its leases."""


class ArenaNews(NamedTuple):
    event: str
    subject: str


class Changed(NamedTuple):
    changes: dict[str, list[int] | None]  # for feeds, as in `rooms/news.py`


class Attended(NamedTuple):
    rooms: list[str]  # waiting rooms whose players the sender is in touch with


# From a relay to its room's node. `socket` is the relay's number for one attachment.


class Attach(NamedTuple):
    socket: int
    room_id: str
    hello: bytes
    binary: bool
    greeted_at: int
    again: bool


class FromClient(NamedTuple):
    socket: int
    data: bytes
    binary: bool


class Detach(NamedTuple):
    socket: int


# From a room's node to its relays.


class ToFeed(NamedTuple):
    room_id: str  # the frames are for each socket on the receiver that is subscribed to it
    frames: list[bytes]


class ToSocket(NamedTuple):
    socket: int
    frames: list[bytes]


class Subscribed(NamedTuple):
    socket: int


class Admitted(NamedTuple):
    socket: int  # which has a view of its own, and so gets everything by `ToSocket`


class Answered(NamedTuple):
    socket: int  # whose oldest `FromClient` need not be sent again


class Probe(NamedTuple):
    socket: int  # which is to be asked for a sign of life


class Closed(NamedTuple):
    socket: int
    code: int
    refusal: Map


# Forwarded REST calls, and their outcomes.


class Request(NamedTuple):
    number: int
    route: str
    info: Sequence[Any]  # a `RequestInfo`
    fields: Map
    receipt_secret: bytes | None


class Cancel(NamedTuple):
    number: int


class Response(NamedTuple):
    number: int
    outcome: Sequence[Any]  # one of the four below, in its wire form


class Replied(NamedTuple):
    reply: Map | None


class Downloaded(NamedTuple):
    content: bytes
    file_name: str | None


class Refused(NamedTuple):
    refusal: Map
    rate_key: str


class NotHere(NamedTuple):
    """Nothing was done, or nothing that a repeat would do twice."""


_KINDS: dict[type[Message], str] = {
    Break: "break",
    Heartbeat: "here",
    Leaving: "leaving",
    ArenaNews: "arena",
    Changed: "changed",
    Attended: "attended",
    Attach: "open",
    FromClient: "said",
    Detach: "left",
    ToFeed: "frames",
    ToSocket: "to",
    Subscribed: "reading",
    Admitted: "admitted",
    Answered: "answered",
    Probe: "probe",
    Closed: "closed",
    Request: "ask",
    Cancel: "hang up",
    Response: "answer",
    Replied: "reply",
    Downloaded: "download",
    Refused: "refused",
    NotHere: "not here",
}
_TYPES = {kind: message_type for message_type, kind in _KINDS.items()}


def to_wire(message: Message) -> Sequence[Any]:
    return (_KINDS[type(message)], *message)


def from_wire(wire: Sequence[Any]) -> Message | None:
    """None for a kind from a later release."""
    message_type = _TYPES.get(wire[0])
    return None if message_type is None else message_type(*wire[1:])
