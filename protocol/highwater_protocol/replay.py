"""Reading replays: a header with the first state, then every later diff, one JSON map a line.

All of a replay is checked when it is read, so that playing it cannot fail halfway.
"""

import bisect
import re
from collections.abc import Iterator
from typing import Any

import attrs

from highwater_protocol.codec import Encoding, decode, decode_text, pack, unpack
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.ops import BadOp, apply_ops
from highwater_protocol.rest import ClockReading, Status, Timing, Viewer
from highwater_protocol.shapes import read_known, spec
from highwater_protocol.thoughts import Thought
from highwater_protocol.values import MAX_DEPTH, MAX_INTEGER, Map, quoted

FORMAT = "highwater-replay"
VERSION = 1

MAX_BYTES = 64 * 1024 * 1024
MAX_LINE_LENGTH = 4 * 1024 * 1024
MAX_DIFFS = 500_000
MAX_SEATS = 256

_LINE_DEPTH = MAX_DEPTH + 4  # a game's values lie a few levels inside a line
_MIN_CHECKPOINT_GAP = 16 * 1024
_NOT_A_REPLAY = f'this is not a replay, which begins with {{"format": "{FORMAT}", …}} on one line'


@attrs.frozen
class Header:
    game: str
    seq: int = spec("The number of `state`", between=(0, MAX_INTEGER))
    state: Map = spec("The first state")
    room: str = ""
    options: Map = attrs.Factory(dict)
    timing: Timing = "turns"
    clock: ClockReading | None = None
    seed: int | str | None = None
    seat: Viewer = None
    """Whose view it is, or "all", in a game with a state for each seat."""
    scores: list[int] | None = None
    """By seat. Only a game played offline has them."""


@attrs.frozen
class Step:
    """One diff. `clock` is the latest reading so far, whichever line gave it."""

    at_ms: int
    events: list[Map]
    clock: ClockReading | None
    packed_ops: bytes = attrs.field(repr=False)
    thoughts: list[Thought] = attrs.Factory(list)
    """What bots thought about the position before this step."""
    scores: list[int] | None = None
    """By seat, if this step changed them."""
    mover: int | None = None

    def apply(self, state: Map) -> None:
        # A state takes ownership of its ops' values, so each use unpacks its own.
        apply_ops(state, unpack(self.packed_ops))


@attrs.frozen
class Replay:
    header: Header
    steps: list[Step]
    _checkpoints: list[tuple[int, bytes]] = attrs.field(repr=False)

    def state_at(self, position: int) -> Map:
        """A fresh copy of the state after `position` steps."""
        if not 0 <= position <= len(self.steps):
            raise IndexError(f"position must be from 0 to {len(self.steps)}, not {position}")
        nearest = bisect.bisect_right(self._checkpoints, position, key=lambda point: point[0])
        start, packed = self._checkpoints[nearest - 1]
        state: Map = unpack(packed)
        for step in self.steps[start:position]:
            step.apply(state)
        return state


@attrs.frozen
class _Line:
    seq: int
    ops: list[Any]
    at_ms: int | None = spec("Since the start", default=None, between=(0, MAX_INTEGER))
    events: list[Map] | None = None
    clock: ClockReading | None = None
    thoughts: list[Thought] | None = None
    scores: list[int] | None = None
    by: list[Any] | None = None


@attrs.frozen
class _Event:
    kind: str
    text: str


@attrs.frozen
class _Seat:
    name: str
    bot: bool = False


@attrs.frozen
class _Result:
    reason: str
    winner: int | None
    scores: list[int]
    outcomes: list[str | None]


@attrs.frozen
class _State:
    """What every room's state holds, whatever its game."""

    status: Status
    seats: list[_Seat | None]
    game: Map
    turn: int | None = None
    paused: bool = False
    result: _Result | None = None
    ending: str | None = None
    waiting: list[int] | None = None
    left: list[int] | None = None
    teams: list[int] | None = None
    revealed: list[Map] | None = None


def read_replay(data: bytes) -> Replay:
    """Read a replay file, or raise `Refusal` with the line and the reason."""
    if len(data) > MAX_BYTES:
        raise Refusal(Code.TOO_LARGE, f"a replay may have at most {MAX_BYTES >> 20} MiB")
    text = decode_text(data)
    if text.count("\n") > 2 * (MAX_DIFFS + 1):  # room for a blank line after each
        raise _too_many_diffs()
    reader = None
    for number, line in _filled_lines(text):
        try:
            if reader is None:
                reader = _Reader(_read_header(line))
            else:
                reader.add(read_known(_Line, _fields(line)))
        except Refusal as refusal:
            raise Refusal(refusal.code, f"line {number}: {refusal.message}") from None
    if reader is None:
        raise bad_request(f"the file is empty, so {_NOT_A_REPLAY}")
    return Replay(reader.header, reader.steps, reader.checkpoints)


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    # Not `splitlines`, which also breaks at characters that JSON leaves unescaped in a string.
    for number, found in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), start=1):
        if line := found[0].strip():
            yield number, line


def _fields(line: str) -> Map:
    if len(line) > MAX_LINE_LENGTH:
        raise Refusal(Code.TOO_LARGE, f"a line may have at most {MAX_LINE_LENGTH} characters")
    return decode(line, Encoding.JSON, _LINE_DEPTH)


def _read_header(line: str) -> Header:
    fields = _fields(line) if line.startswith('{"') or FORMAT in line else {}
    if fields.get("format") != FORMAT:
        raise bad_request(_NOT_A_REPLAY)
    version = fields.get("version")
    if type(version) is not int or version != VERSION:
        raise bad_request(
            f"this release reads replays of version {VERSION}, not {quoted(version)}; "
            "a newer highwater may read it"
        )
    return read_known(Header, fields)


def _too_many_diffs() -> Refusal:
    return Refusal(Code.TOO_LARGE, f"a replay may have at most {MAX_DIFFS} diffs")


class _Reader:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.steps: list[Step] = []
        self.checkpoints = [(0, pack(header.state))]
        self._state: Map = unpack(self.checkpoints[0][1])
        self._since_checkpoint = 0
        self._check_state()

    def add(self, line: _Line) -> None:
        if len(self.steps) == MAX_DIFFS:
            raise _too_many_diffs()
        expected = self.header.seq + len(self.steps) + 1
        if line.seq != expected:
            raise bad_request(
                f"seq must be {expected}, not {line.seq}: a line is missing, repeated or misplaced"
            )
        for event in line.events or ():
            read_known(_Event, event)
        at_ms, clock = (0, self.header.clock)
        if self.steps:
            at_ms, clock = self.steps[-1].at_ms, self.steps[-1].clock
        at_ms = max(at_ms, line.at_ms or 0)
        mover = line.by[0] if line.by and type(line.by[0]) is int else None
        step = Step(
            at_ms,
            line.events or [],
            line.clock or clock,
            pack(line.ops),
            line.thoughts or [],
            line.scores,
            mover,
        )
        self._apply(line.ops)
        self.steps.append(step)
        self._keep_checkpoint(len(step.packed_ops))

    def _apply(self, ops: list[Any]) -> None:
        for op in ops:
            if type(op) is not list or not op or type(op[0]) is not list:
                raise bad_request(f"an op must be [path, value] or [path], not {quoted(op)}")
            if len(op[0]) > MAX_DEPTH:  # a limit on the depth of the state as a whole
                raise Refusal(Code.TOO_LARGE, f"a path may have at most {MAX_DEPTH} steps")
        try:
            apply_ops(self._state, ops)
        except BadOp as error:
            raise bad_request(str(error)) from None
        # The whole check is slow, and most diffs touch only the game and the turn.
        if not all(self._is_routine(op) for op in ops):
            self._check_state()

    def _is_routine(self, op: list[Any]) -> bool:
        path = op[0]
        if path[0] == "turn":
            return len(op) == 2 and len(path) == 1 and type(op[1]) is int
        return bool(path[0] == "legal" or (path[0] == "game" and len(path) > 1))

    def _check_state(self) -> None:
        result = self._state.get("result")
        lists = (self._state.get("seats"), *(result.values() if type(result) is dict else ()))
        if any(type(entries) is list and len(entries) > MAX_SEATS for entries in lists):
            raise Refusal(Code.TOO_LARGE, f"a room may have at most {MAX_SEATS} seats")
        try:
            read_known(_State, self._state)
        except Refusal as refusal:
            raise bad_request(f"in the room's state, {refusal.message}") from None

    def _keep_checkpoint(self, size: int) -> None:
        # Checkpoints are as many bytes of ops apart as they are large, which bounds their memory.
        self._since_checkpoint += size
        if self._since_checkpoint >= max(len(self.checkpoints[-1][1]), _MIN_CHECKPOINT_GAP):
            self.checkpoints.append((len(self.steps), pack(self._state)))
            self._since_checkpoint = 0
