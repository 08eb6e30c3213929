"""A bot in a process of its own, so that its crashes and hangs affect no other bot.

This is no security sandbox: the bot can do whatever the user who runs it can.
"""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import attrs
import msgpack
import psutil

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.launching import Process, launch
from highwater.runner.players import Player, Seating
from highwater_protocol import bot_pipe

_WATCH_S = 0.05
_EXIT_WAIT_S = 0.5
_KEPT_OUTPUT = 2000
_MIB = 1024 * 1024


@attrs.frozen
class ProcessLimits:
    load_s: float = 30
    """For starting Python and importing the bot."""
    memory_mib: int = 1024
    output_mib: float = 4
    """What it may print in one game."""


class ProcessPlayer(Player):
    """The process starts at the first `begin`, and again at the one after a failure."""

    def __init__(
        self,
        path: Path,
        limits: ProcessLimits | None = None,
        *,
        name: str | None = None,
        on_output: Callable[[bytes], object] | None = None,
    ) -> None:
        """What it prints goes to `on_output`, on another thread, or else into its faults."""
        self.name = name or path.stem
        self._path, self._limits, self._on_output = path, limits or ProcessLimits(), on_output
        self._child: _Child | None = None

    def begin(self, seating: Seating) -> None:
        if self._child is not None and self._child.has_ended():
            self.close()
        self._child = self._child or _Child(launch(self._path), self._limits, self._on_output)
        self._child.printed, load_s = 0, self._limits.load_s
        request = bot_pipe.request("begin", *seating)
        self._ask(request, load_s, f"took more than {load_s:g} s to import")

    def move(self, state: bytes, time_left: float) -> Any:
        return self._ask(bot_pipe.request("move", state, time_left), time_left, "ran out of time")

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None

    def _ask(self, request: bytes, seconds: float, if_late: str) -> Any:
        child = self._child
        assert child is not None, "begin comes first"
        answer = child.ask(request, seconds, if_late)
        if isinstance(answer, Fault):
            self.close()  # which also collects the rest of what it printed
            raise BotFailed(attrs.evolve(answer, output=child.tail.decode(errors="replace")))
        return answer


class _Child:
    """The caller simply blocks on the pipe. A second thread kills the process at a limit."""

    def __init__(
        self, process: Process, limits: ProcessLimits, on_output: Callable[[bytes], object] | None
    ) -> None:
        self.printed, self.tail = 0, b""
        self._limits, self._on_output = limits, on_output
        self._deadline, self._if_late = math.inf, ""
        self._limit_fault: Fault | None = None
        self._closed = threading.Event()
        self._process, self._requests = process, process.stdin
        self._replies = cast(Any, self._process.stdout).raw
        self._answers = bot_pipe.answer_reader(self._replies)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._listener.start()
        self._watcher.start()

    def has_ended(self) -> bool:
        try:
            self._process.wait(0)
        except subprocess.TimeoutExpired:
            return self._limit_fault is not None
        return True

    def ask(self, request: bytes, seconds: float, if_late: str) -> Any:
        """An action, or a `Fault`."""
        self._if_late, self._deadline = if_late, time.monotonic() + seconds
        try:
            self._requests.write(request)
            self._requests.flush()
            action, fault = self._answers.unpack()
            return self._limit_fault or (action if fault is None else Fault(*fault))
        except (OSError, ValueError, TypeError, msgpack.UnpackException):
            return self._limit_fault or self._exit_fault()
        finally:
            self._deadline = math.inf

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        self._kill()
        self._process.wait()
        self._listener.join(_EXIT_WAIT_S)
        for pipe in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _exit_fault(self) -> Fault:
        try:
            status = self._process.wait(_EXIT_WAIT_S)
        except subprocess.TimeoutExpired:
            return Fault("crash", "broke its connection to the runner")
        if status < 0:
            return Fault("crash", f"was ended by a signal: {signal.strsignal(-status)}")
        return Fault("exit", f"exited with status {status}")

    def _listen(self) -> None:
        with cast(Any, self._process.stderr) as output:
            while chunk := output.read1():
                self.printed += len(chunk)
                if self.printed > self._limits.output_mib * _MIB:
                    self._stop(Fault("flood", f"printed over {self._limits.output_mib:g} MiB"))
                elif self._on_output is None:
                    self.tail = (self.tail + chunk)[-_KEPT_OUTPUT:]
                else:
                    self._on_output(chunk)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_S):
            if time.monotonic() > self._deadline:
                self._stop(Fault("timeout", self._if_late))
            elif _memory_of(self._process.pid) > self._limits.memory_mib * _MIB:
                self._stop(Fault("memory", f"used over {self._limits.memory_mib} MiB of memory"))

    def _stop(self, fault: Fault) -> None:
        if self._limit_fault is None:
            self._limit_fault = fault
            self._kill()

    def _kill(self) -> None:
        with contextlib.suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for member in reversed(_family(self._process.pid)):
                    member.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)


def _family(pid: int) -> list[psutil.Process]:
    # On Windows a virtual environment's Python is a launcher, and the real one is its child.
    process = psutil.Process(pid)
    return [process, *(process.children(recursive=True) if sys.platform == "win32" else ())]


def _memory_of(pid: int) -> int:
    try:
        return sum(member.memory_info().rss for member in _family(pid))
    except psutil.Error:
        return 0
