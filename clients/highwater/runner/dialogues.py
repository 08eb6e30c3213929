"""How a bot's process is asked: a Python file through `child`, and a program in JSON Lines.

Each call raises `BotFailed`, or `OSError` if the process has gone.
"""

import json
import math
import reprlib
import sys
import time
import zlib
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, get_args

import attrs
import msgpack

from highwater.runner.faults import BotFailed, Fault, FaultKind
from highwater.runner.players import Prompt, Seating
from highwater.runner.supervised import ProcessLimits, Supervised
from highwater_games.botkit.turn import Turn
from highwater_protocol import bot_pipe
from highwater_protocol.codec import Encoding, encode, unpack
from highwater_protocol.values import Map

PROTOCOL = 1

_LATE = "ran out of time"
_LONG_WAIT_S = 0.002
_READING_CHECK_S = 0.001


class Reply(NamedTuple):
    action: Any
    fault: Fault | None
    said: Map
    """It may have `note` and `marks`, which are unchecked."""
    startup_s: float = 0


class Dialogue(ABC):
    lasts: bool
    """Whether the process plays further games."""

    def __init__(self, process: Supervised, limits: ProcessLimits) -> None:
        self.process, self._load_s = process, limits.load_s

    @abstractmethod
    def load(self) -> None: ...

    @abstractmethod
    def begin(self, seating: Seating) -> str | None:
        """Returns what the bot calls itself."""

    @abstractmethod
    def move(self, prompt: Prompt, time_left: float) -> Reply: ...

    @abstractmethod
    def end(self, result: Map) -> None: ...


class PythonDialogue(Dialogue):
    """A bot is sent its legal actions alone, until the first time that it asks for a state."""

    lasts = True

    def __init__(self, process: Supervised, limits: ProcessLimits) -> None:
        super().__init__(process, limits)
        self._answers = bot_pipe.answer_reader(process.replies.raw)
        self._reads_states = False
        self._answered_at = -math.inf

    def load(self) -> None:
        self._prepare(bot_pipe.request("load"))

    def begin(self, seating: Seating) -> str | None:
        name = self._prepare(bot_pipe.request("begin", *seating))
        return name if isinstance(name, str) else None

    def move(self, prompt: Prompt, time_left: float) -> Reply:
        state = prompt.state() if self._reads_states else None
        request = bot_pipe.request("move", state, prompt.legal, time_left)
        return self._ask(request, time_left, _LATE, prompt)

    def end(self, result: Map) -> None:
        pass

    def _prepare(self, request: bytes) -> Any:
        reply = self._ask(request, self._load_s, f"took more than {self._load_s:g} s to import")
        if reply.fault:
            raise BotFailed(reply.fault)
        return reply.action

    def _ask(
        self, request: bytes, seconds: float, if_late: str, prompt: Prompt | None = None
    ) -> Reply:
        process, waited_s = self.process, time.monotonic() - self._answered_at
        process.allow(seconds, if_late)
        process.send(request)
        try:
            while (answer := self._answers.unpack()) is None and prompt:
                self._reads_states = True
                process.send(bot_pipe.request("state", prompt.state()))
            action, fault, said, has_threads = answer
            reply = Reply(action, fault and _checked(Fault(*fault)), dict(said))
        except (ValueError, TypeError, msgpack.UnpackException):
            raise BrokenPipeError from None
        # A pause costs as much as a quick move. So it is for a bot that is known to run on, and
        # for any whose opponent thinks for long enough to be slowed.
        if has_threads or waited_s > _LONG_WAIT_S:
            process.pause()
        self._answered_at = time.monotonic()
        return reply


def _checked(fault: Fault) -> Fault:
    """A bot can write to its own process's pipe, so nothing that comes from there is trusted."""
    if fault.kind not in get_args(FaultKind) or {*map(type, attrs.astuple(fault))} != {str}:
        raise ValueError(fault)
    return fault


class ProgramDialogue(Dialogue):
    lasts = False

    def load(self) -> None:
        pass

    def begin(self, seating: Seating) -> None:
        self._seating, self._has_started = seating, False
        game, options, seat, seed, _ = seating
        start = {"type": "start", "protocol": PROTOCOL, "game": game, "seat": seat}
        # The seed fits the plain integer of any language.
        self._start_up(start | {"options": options, "seed": zlib.crc32(seed.encode()) >> 1})
        self.process.pause()

    def move(self, prompt: Prompt, time_left: float) -> Reply:
        seating, began = self._seating, time.perf_counter()
        turn = Turn(seating.game, unpack(prompt.state()), seating.seat, seating.options)
        left = time_left if math.isfinite(time_left) else None
        message = {"type": "turn", "legal": turn.legal, "time_left": left, "state": turn.state}
        startup_s = 0.0
        if self._has_started:
            self.process.allow(time_left, _LATE)
            self._send(message)
            answer = self._read_answer()
        elif self._start_up(message):
            startup_s = time.perf_counter() - began
            self.process.allow(time_left, _LATE)
            answer = self._read_answer()
        else:
            answer = self._read_answer()
            startup_s = time.perf_counter() - began
        self._has_started = True
        self.process.pause()
        return Reply(answer["action"], None, answer, startup_s)

    def end(self, result: Map) -> None:
        self.process.allow(1, _LATE)
        self._send({"type": "end", "result": result})

    def _start_up(self, message: Map) -> bool:
        """A program has started once it reads its first turn. False if that cannot be seen."""
        self.process.allow(self._load_s, f"took more than {self._load_s:g} s to start")
        self._send(message)
        if sys.platform != "linux":
            return False
        import fcntl
        import termios

        while any(fcntl.ioctl(self.process.requests, termios.FIONREAD, bytes(4))):
            if self.process.has_ended(_READING_CHECK_S):
                raise BrokenPipeError
        return True

    def _send(self, message: Map) -> None:
        self.process.send(encode(message, Encoding.JSON) + b"\n")

    def _read_answer(self) -> Map:
        line = b"\n"
        while line.isspace():
            line = self.process.replies.readline(bot_pipe.MAX_ANSWER_BYTES + 1)
        if not line:
            raise BrokenPipeError
        if len(line) > bot_pipe.MAX_ANSWER_BYTES:
            most = bot_pipe.MAX_ANSWER_BYTES >> 10
            raise BotFailed(Fault("flood", f"answered with a line of over {most} KiB"))
        text = line.decode("utf-8-sig", errors="replace").strip()
        try:
            answer = json.loads(text)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict) or "action" not in answer:
            hint = 'is not a line such as {"action": "up"} (logs go to standard error)'
            raise BotFailed(Fault("illegal", f"answered {reprlib.repr(text)}, which {hint}"))
        return answer
