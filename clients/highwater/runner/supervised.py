"""A running process of a bot's, held to its limits of time, memory and output."""

import contextlib
import math
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, cast

import attrs
import psutil

from highwater.runner import launching
from highwater.runner.faults import Fault
from highwater.runner.sandbox import Confinement
from highwater_protocol.thoughts import MAX_TEXT

_WATCH_S = 0.05
_TICKS_BETWEEN_CENSUSES = 10
_EXIT_WAIT_S = 0.5
_KEPT_OUTPUT = 2000
_CHUNK = 64 * 1024
_MIB = 1024 * 1024


@attrs.frozen
class ProcessLimits:
    load_s: float = 30
    """For starting the process and importing the bot."""
    memory_mib: float = 1024
    output_mib: float = 4
    """What it may print in one game."""
    attended: bool = False
    """Its author is watching: it may read the keyboard, and is not paused, or killed for time."""


ATTENDED = ProcessLimits(math.inf, math.inf, math.inf, attended=True)


class Supervised:
    """The caller simply blocks on the pipes. A second thread kills the process at a limit."""

    def __init__(
        self,
        launch: launching.Launch,
        limits: ProcessLimits,
        on_output: Callable[[bytes], object] | None = None,
        confinement: Confinement | None = None,
    ) -> None:
        self.printed = 0
        self.limit_fault: Fault | None = None
        self._limits, self._on_output = limits, on_output
        self._tail = self._unclaimed = b""
        self._deadline, self._if_late = math.inf, ""
        self._is_paused = False
        # On Windows a virtual environment's Python is a launcher, and the real one is its child.
        self._counts_children = bool(launch.command or confinement) or sys.platform == "win32"
        self._is_confined = confinement is not None
        self._closed, self._hearing = threading.Event(), threading.RLock()
        self._process = launching.launch(launch, confinement)
        self.requests, self.replies = self._process.stdin, cast(Any, self._process.stdout)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._listener.start()
        self._watcher.start()

    def allow(self, seconds: float, if_late: str = "") -> None:
        self._if_late, self._deadline = if_late, time.monotonic() + seconds

    def send(self, data: bytes) -> None:
        self.resume()
        self.requests.write(data)
        self.requests.flush()

    def pause(self) -> None:
        """Until the next `send`. Only where a supervisor would end it if the runner died."""
        if launching.FORKS and not self._limits.attended:
            self._is_paused = True
            self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._signal(signal.SIGCONT)

    def has_ended(self, within_s: float = 0) -> bool:
        try:
            self._process.wait(within_s)
        except subprocess.TimeoutExpired:
            return self.limit_fault is not None
        return True

    def why_silent(self) -> Fault:
        """For when a pipe has broken."""
        if not self.has_ended(_EXIT_WAIT_S):
            return Fault("crash", "broke its connection to the runner")
        if self.limit_fault:
            return self.limit_fault
        status = self._process.wait()
        if self._is_confined and status - 128 in signal.valid_signals():
            status = 128 - status  # bubblewrap reports a signal as a shell does
        if status < 0:
            return Fault("crash", f"was ended by a signal: {signal.strsignal(-status)}")
        return Fault("exit", f"exited with status {status}")

    def run_to_end(self, seconds: float, if_late: str) -> Fault | None:
        self.allow(seconds, if_late)
        self.requests.close()
        while chunk := self.replies.read1():
            self._hear(chunk)
        return self.why_silent() if self._process.wait() or self.limit_fault else None

    def open_working_folder(self) -> int:
        """A descriptor for the folder that its youngest process is in, even inside a sandbox."""
        if not (family := self._family()):
            raise ProcessLookupError("its process has gone")
        return os.open(f"/proc/{family[-1].pid}/cwd", os.O_RDONLY)

    def take_prints(self) -> str:
        """The start of what it has printed since the last call."""
        with self._hearing:
            while not self._process.stderr.closed and self._has_output(0) and self._read_output():
                pass
            taken, self._unclaimed = self._unclaimed, b""
        return taken.decode(errors="replace")

    def last_printed(self) -> str:
        """Empty if it went to `on_output`."""
        return self._tail.decode(errors="replace")

    def stop(self, fault: Fault) -> None:
        if self.limit_fault is None:
            self.limit_fault = fault
            self._kill()

    def close(self, grace_s: float = 0) -> None:
        """With `grace_s`, it has that long to end by itself once its input has."""
        try:
            if grace_s:
                self.resume()
                with contextlib.suppress(OSError):
                    self.requests.close()
                self.has_ended(grace_s)
        finally:
            self._closed.set()
            self._watcher.join()
            self._kill()
        self._process.wait()
        self._listener.join(_EXIT_WAIT_S)
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _listen(self) -> None:
        is_open = True
        while is_open:
            if sys.platform == "win32":  # which cannot wait for a pipe without reading it
                is_open = self._read_output()
            elif self._has_output(None):
                with self._hearing:
                    is_open = not self._has_output(0) or self._read_output()
        with self._hearing:
            self._process.stderr.close()

    def _has_output(self, within_ms: int | None) -> bool:
        if sys.platform == "win32":
            return False
        poll = select.poll()
        poll.register(self._process.stderr, select.POLLIN)
        return bool(poll.poll(within_ms))

    def _read_output(self) -> bool:
        if chunk := os.read(self._process.stderr.fileno(), _CHUNK):
            self._hear(chunk)
        return bool(chunk) and self.printed <= self._limits.output_mib * _MIB

    def _hear(self, chunk: bytes) -> None:
        with self._hearing:
            self.printed += len(chunk)
            self._unclaimed = (self._unclaimed + chunk)[: 4 * MAX_TEXT + 1]
            if self.printed > self._limits.output_mib * _MIB:
                self.stop(Fault("flood", f"printed over {self._limits.output_mib:g} MiB"))
            elif self._on_output is None:
                self._tail = (self._tail + chunk)[-_KEPT_OUTPUT:]
            else:
                with contextlib.suppress(OSError):  # nobody reads it any more
                    self._on_output(chunk)

    def _watch(self) -> None:
        most_mib, family, ticks = self._limits.memory_mib, list[psutil.Process](), 0
        while not self._closed.wait(_WATCH_S):
            if ticks % _TICKS_BETWEEN_CENSUSES == 0:  # finding children reads every process
                family = self._family()
            ticks += 1
            if time.monotonic() > self._deadline and not self._limits.attended:
                self.stop(Fault("timeout", self._if_late))
            elif sum(map(_memory_of, family)) > most_mib * _MIB:
                self.stop(Fault("memory", f"used over {most_mib:g} MiB of memory"))

    def _family(self) -> list[psutil.Process]:
        try:
            process = psutil.Process(self._process.pid)
            return [process, *(process.children(recursive=True) if self._counts_children else ())]
        except psutil.Error:
            return []

    def _kill(self) -> None:
        if sys.platform != "win32":
            self._signal(signal.SIGKILL)
            return
        for member in reversed(self._family()):
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _signal(self, number: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self._process.pid, number)


def _memory_of(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
