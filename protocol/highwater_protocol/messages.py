"""The WebSocket messages: one map a frame, told apart by `type`."""

from typing import ClassVar, TypeAlias

import attrs

from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.rest import ClockReading, Timing, Viewer
from highwater_protocol.shapes import read, read_known, spec, when_set, write
from highwater_protocol.state_shapes import Action, Ops, Options, PlainChatLine, PlainEvent, State
from highwater_protocol.values import Map, quoted

__all__ = ["Chat", "Diff", "Error", "Presence", "Snapshot"]
"""The updates that a `LiveRoom` hands to its listeners."""


@attrs.frozen
class Hello:
    """The first message, within 10 s."""

    type: ClassVar[str] = "hello"
    token: str | None = when_set("A seat's token; none to watch")
    preview: bool = when_set("Watch without being counted, as a thumbnail does", False)
    view: Viewer = when_set("For a spectator who may see secrets: a seat's number, or `all`")
    parting: bool = when_set("If this socket is lost, send the game's leaving action", False)


@attrs.frozen
class Act:
    """Makes a move. Sending it again with the same id is safe."""

    type: ClassVar[str] = "act"
    id: int = spec("The seat's last_id + 1")
    action: Action = spec("What the game takes")
    if_seq: int | None = when_set("Refuse if the room is past this state")


@attrs.frozen
class Sync:
    """Asks for a new snapshot."""

    type: ClassVar[str] = "sync"


@attrs.frozen
class Say:
    """Sends a chat line, from a seat."""

    type: ClassVar[str] = "chat"
    text: str


@attrs.frozen
class Ping:
    """Answered by `pong`."""

    type: ClassVar[str] = "ping"


@attrs.frozen
class AskChoices:
    """Asks for `choices`, now and whenever they may have changed."""

    type: ClassVar[str] = "choices"


@attrs.frozen
class Snapshot:
    """The whole state. It comes first, and may come again at any time."""

    type: ClassVar[str] = "snapshot"
    room: str
    game: str
    seq: int
    seat: int | None
    last_id: int | None
    state: State
    options: Options = attrs.Factory(dict)
    custom: bool = False
    clock: ClockReading | None = None
    timing: Timing = "turns"
    online: list[bool] = spec("Presence now", default=attrs.Factory(list))
    watchers: int = 0
    chat: list[PlainChatLine] = spec("Recent lines", default=attrs.Factory(list))
    owned: bool = when_set("Seat 0 owns the room, and cannot resign", False)


@attrs.frozen
class Diff:
    """Turns the last state into the next."""

    type: ClassVar[str] = "diff"
    seq: int
    ops: Ops = spec("In order: `[path, value]` sets, and `[path]` deletes")
    by: list[int | None] | None = when_set("The seat and id of the action that caused it")
    events: list[PlainEvent] | None = when_set("What happened")
    clock: ClockReading | None = when_set("When a bank changed or the clock started")


@attrs.frozen
class Ack:
    """That action had been applied already."""

    type: ClassVar[str] = "ack"
    id: int
    duplicate: bool = True


@attrs.frozen
class Error:
    """A refusal, or the reason for closing."""

    type: ClassVar[str] = "error"
    code: str
    message: str
    id: int | None = spec("The act that was refused", default=None)
    last_id: int | None = when_set("With id_conflict")

    def refusal(self) -> Refusal:
        details = {} if self.last_id is None else {"last_id": self.last_id}
        return Refusal(self.code, self.message, **details)


@attrs.frozen
class Presence:
    """Which seats are connected, and how many watch."""

    type: ClassVar[str] = "presence"
    online: list[bool]
    watchers: int


@attrs.frozen
class Chat:
    """A chat line."""

    type: ClassVar[str] = "chat"
    seat: int
    name: str
    text: str


@attrs.frozen
class Choices:
    """What each holder of a token may do now, besides playing. It is the same for all who ask."""

    type: ClassVar[str] = "choices"
    seats: list[list[str]] = attrs.Factory(list)
    host: list[str] = attrs.Factory(list)
    anyone: list[str] = attrs.Factory(list)


@attrs.frozen
class Pong:
    """The answer to `ping`."""

    type: ClassVar[str] = "pong"


ClientMessage: TypeAlias = Hello | Act | Sync | Say | Ping | AskChoices
ServerMessage: TypeAlias = Snapshot | Diff | Ack | Error | Presence | Chat | Pong | Choices

_FROM_CLIENT: dict[str, type[ClientMessage]] = {m.type: m for m in ClientMessage.__args__}
_FROM_SERVER: dict[str, type[ServerMessage]] = {m.type: m for m in ServerMessage.__args__}
_PLAIN_ACT = {"type", "id", "action"}


def error_for(refusal: Refusal, act_id: int | None = None) -> Error:
    return Error(str(refusal.code), refusal.message, act_id, refusal.details.get("last_id"))


def to_wire(message: ClientMessage | ServerMessage) -> Map:
    return {"type": message.type, **write(message)}


def client_message(value: Map) -> ClientMessage:
    """Read what a client sent, strictly."""
    # Nearly every message is a plain act, and checking it here is faster than `read`.
    if value.keys() == _PLAIN_ACT and value["type"] == Act.type and type(value["id"]) is int:
        return Act(value["id"], value["action"])
    fields = value.copy()
    name = fields.pop("type", None)
    shape = _FROM_CLIENT.get(name) if type(name) is str else None
    if shape is None:
        raise bad_request(f"type must be one of {', '.join(_FROM_CLIENT)}, not {quoted(name)}")
    return read(shape, fields)


def server_message(value: Map) -> ServerMessage | None:
    """Read what a server sent. A type from a later release gives None, to be ignored."""
    name = value.get("type")
    shape = _FROM_SERVER.get(name) if type(name) is str else None
    return None if shape is None else read_known(shape, value)
