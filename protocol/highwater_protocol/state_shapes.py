"""The form of a room's state, for the OpenAPI document. States themselves stay plain maps."""

import enum
from typing import Annotated, Any, Literal, TypeAlias

import attrs

from highwater_protocol.shapes import spec, when_set
from highwater_protocol.values import Map
from highwater_protocol.wire_types import Reader, ShapeSchema, WireType, wire_type

Status: TypeAlias = Literal["waiting", "playing", "finished"]


class GamePart(enum.Enum):
    OPTIONS = "Options"
    VIEW = "View"
    PRIVATE_VIEW = "PrivateView"
    ACTION = "Action"


class Holds(WireType):
    """As in `Annotated[Map, Holds(Shape)]`: a field that is read and written as `plain` values,
    and that a schema describes by a type, or by a `GamePart` where that depends on the game."""

    def __init__(self, form: Any, plain: Any = Map) -> None:
        self._form, self._plain = form, wire_type(plain)
        self.name = self._plain.name

    def fits(self, value: object) -> bool:
        return self._plain.fits(value)

    def reader(self, strict: bool) -> Reader:
        return self._plain.reader(strict)

    def schema(self, of_shape: ShapeSchema) -> Map:
        form = self._form
        return of_shape(form) if isinstance(form, GamePart) else wire_type(form).schema(of_shape)


Options: TypeAlias = Annotated[Map, Holds(GamePart.OPTIONS)]
Action: TypeAlias = Annotated[Any, Holds(GamePart.ACTION, Any)]
_PrivateView: TypeAlias = Annotated[Map, Holds(GamePart.PRIVATE_VIEW)]


@attrs.frozen
class Seat:
    name: str = spec("The player's name")
    bot: bool = spec("The player is labelled as a bot")


@attrs.frozen
class Result:
    reason: str = spec("A word for programs, such as `resigned` or `timeout`")
    winner: int | None = spec("The seat that won, if just one did")
    scores: list[int] = spec("By seat")
    outcomes: list[Literal["win", "loss", "draw"] | None] = spec("By seat")
    ranks: list[int] = when_set("Each seat's place, from 1, in a game that ranks them")


@attrs.frozen
class PaceNow:
    steps_per_s: float = spec("Steps a second")
    repeat: bool = spec("Another run follows this one")


@attrs.frozen
class RoomState:
    status: Status = spec("`waiting` until the needed seats are taken")
    seats: list[Seat | None] = spec("Null for an empty seat")
    turn: int | None = spec("The seat that is waited for")
    legal: list[Action] | None = spec("What that seat may send")
    paused: bool = spec("A simulation or real-time game is stopped")
    result: Result | None = spec("Null until the end")
    next: str | None = spec("The id of the rematch, or of a simulation's next run")
    game: Annotated[Map, Holds(GamePart.VIEW)] = spec("What everyone may see of the game")
    waiting: list[int] = when_set("In a game with a state for each seat: the seats that must act")
    private: _PrivateView = when_set("What only this seat may see. It is empty until play begins")
    revealed: list[_PrivateView] = when_set("In the view of `all`: each seat's `private`")
    teams: list[int] = when_set("Each seat's team")
    left: list[int] = when_set("The seats that dropped out, in order")
    ending: str = when_set("The result as a sentence")
    rematch: list[bool] = when_set("Which seats have asked for a rematch")
    same_seed: bool = when_set("The rematch that is asked for would repeat the seed")
    open_viewing: bool = when_set("Anyone may see the players' secrets")
    pace: PaceNow = when_set("In a simulation")


@attrs.frozen
class Event:
    """Something that happened. A game may add keys of its own."""

    kind: str = spec("A word for programs")
    text: str = spec("A sentence for people")
    private_to: list[int] = when_set("The only seats that were told")


@attrs.frozen
class ChatLine:
    seat: int
    name: str
    text: str


State: TypeAlias = Annotated[Map, Holds(RoomState)]
Seats: TypeAlias = Annotated[list[Any], Holds(list[Seat | None], list)]
Ops: TypeAlias = Annotated[list[Any], Holds(list[list[Any]], list)]
PlainResult: TypeAlias = Annotated[Map, Holds(Result)]
PlainEvent: TypeAlias = Annotated[Map, Holds(Event)]
PlainChatLine: TypeAlias = Annotated[Map, Holds(ChatLine)]
