"""All that can change a room.

The journal stores inputs and recovery applies them again, so each holds all that its change depends
on. Tokens and codes are digests. A stored input is its name and then its fields: only append
fields, with defaults.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from highwater_protocol.ops import Op


class Act(NamedTuple):
    seat: int
    id: int | None
    action: Any


class Tick(NamedTuple): ...


class Age(NamedTuple): ...


class Sit(NamedTuple):
    name: str
    bot: bool
    token: str
    house_bot: str | None
    account: str | None = None


class Leave(NamedTuple):
    seat: int


class Abort(NamedTuple):
    """End the game with no winner, before everyone has moved."""

    seat: int


class Eject(NamedTuple):
    seat: int
    token: str
    """One that nobody has, for a seat that must stay in the game's record."""


class TimeOut(NamedTuple):
    seat: int


class NoShow(NamedTuple):
    seat: int


class Forfeit(NamedTuple):
    seats: Sequence[int]
    reason: str
    text: str


class Stop(NamedTuple):
    """End the game with no winner."""

    reason: str
    text: str


class Control(NamedTuple):
    do: str
    value: float | None


class SetAway(NamedTuple):
    away: bool


class AskRematch(NamedTuple):
    seat: int


class AskSameSeed(NamedTuple):
    """Ask for a rematch that repeats the seed and the sides."""

    seat: int


class DropRematch(NamedTuple):
    """Withdraw the seat's own wish for a rematch, or decline the others'."""

    seat: int


class SetNext(NamedTuple):
    room: str


class OfferSeat(NamedTuple):
    seat: int
    code: str
    ends_at: int


class ReplaceToken(NamedTuple):
    seat: int
    token: str


class BeginDaily(NamedTuple):
    seat: int
    day: str
    seed: str


class Invite(NamedTuple):
    password: str | None
    """Its hash, which replaces the room's and comes with a free seat. None lets nobody else in."""


class Amend(NamedTuple):
    """Tell viewers that a new release draws the same position differently."""

    ops: list[Op]


Input: TypeAlias = (
    (Act | Tick | Age | Sit | Leave | Abort | Eject | TimeOut | NoShow | Forfeit | Stop | Control)
    | (SetAway | AskRematch | AskSameSeed | DropRematch | SetNext)
    | (OfferSeat | ReplaceToken | BeginDaily | Invite | Amend)
)

PLAY = frozenset({Act, Tick, Age})
"""The frequent inputs. They change the game and the turn, but not the rest of the state."""

_BY_NAME: dict[str, type[Input]] = {
    "act": Act,
    "tick": Tick,
    "age": Age,
    "sit": Sit,
    "leave": Leave,
    "abort": Abort,
    "eject": Eject,
    "time_out": TimeOut,
    "no_show": NoShow,
    "forfeit": Forfeit,
    "stop": Stop,
    "control": Control,
    "away": SetAway,
    "rematch": AskRematch,
    "same_seed": AskSameSeed,
    "drop_rematch": DropRematch,
    "next": SetNext,
    "offer": OfferSeat,
    "token": ReplaceToken,
    "daily": BeginDaily,
    "invite": Invite,
    "amend": Amend,
}
_PREFIXES = {kind: (name,) for name, kind in _BY_NAME.items()}


def dump_input(change: Input) -> tuple[Any, ...]:
    return _PREFIXES[type(change)] + change


def load_input(dumped: Sequence[Any]) -> Input:
    return _BY_NAME[dumped[0]](*dumped[1:])
