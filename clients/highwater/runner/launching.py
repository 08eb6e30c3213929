"""Starting a process for a bot or its build. Every one of them begins in `launch`.

Starting Python and importing the rules costs as much as a whole game, and a tournament does it
thousands of times. So on Linux a template process does it once, and each bot is a fork of that.
A sandboxed bot starts a Python of its own, since a fork would remember the host's environment.
"""

import atexit
import contextlib
import functools
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, NamedTuple, Protocol, cast

from highwater.runner.sandbox import FOLDER, Confinement
from highwater.runner.syscalls import open_filter
from highwater.runner.template import FOURTH_DESCRIPTOR, NUMBER
from highwater_protocol.codec import pack

FORKS = sys.platform == "linux"

_PYTHON = (sys.executable, "-P", "-u", "-X", "utf8", "-m")
# A fixed order for sets of strings keeps games repeatable. NumPy would otherwise start a thread
# for each core, in each bot.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_launching = threading.Lock()


class Launch(NamedTuple):
    """A Python bot's `file`, or else a `command`, to be run in `folder`."""

    folder: Path
    file: Path | None = None
    command: tuple[str, ...] = ()
    started_in: Path | None = None
    """Where a Python bot's relative paths lead, if they find nothing in its folder."""
    has_keyboard: bool = False
    """A Python bot reads this process's standard input, as `breakpoint()` needs."""


class Process(Protocol):
    """The part of `Popen` that a runner needs. The process leads a group of its own."""

    pid: int
    stdin: IO[bytes]
    stdout: IO[bytes]
    stderr: IO[bytes]

    def wait(self, timeout: float | None = None) -> int: ...


def launch(job: Launch, confinement: Confinement | None = None) -> Process:
    with contextlib.ExitStack() as stack:
        extra = []
        if confinement:
            job = _confined(job, confinement)
            extra.append(stack.enter_context(open_filter()))
        elif job.has_keyboard and job.file and sys.platform != "win32":
            with contextlib.suppress(OSError):  # there may be none
                extra.append(os.dup(0))
                stack.callback(os.close, extra[0])
        if not FORKS:
            return _spawn(job, extra)
        with _launching:
            if _template()[0].poll() is not None:
                _template.cache_clear()
            return _Fork(_template()[1], job, extra)


def _confined(job: Launch, confinement: Confinement) -> Launch:
    command = job.command
    if job.file:
        file = FOLDER / job.file.relative_to(job.folder)
        command = (*_PYTHON, "highwater.runner.child", str(file))
    elif command and Path(command[-1]).parent == job.folder:  # a program, or a script for Node
        command = (*command[:-1], str(FOLDER / Path(command[-1]).name))
    command = confinement.around(command, job.folder, _ENVIRONMENT, FOURTH_DESCRIPTOR)
    return Launch(job.folder, command=command)


def _spawn(job: Launch, keyboard: list[int]) -> Process:
    console = "CONIN$" if sys.platform == "win32" and job.has_keyboard else ""
    told = (job.file, job.started_in or "", keyboard[0] if keyboard else console, os.getpid())
    process = subprocess.Popen(
        job.command or [*_PYTHON, "highwater.runner.child", *map(str, told)],
        cwd=job.folder if job.command else None,  # Python must first find this package
        pass_fds=keyboard,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_ENVIRONMENT | dict(os.environ),
        start_new_session=True,  # Ctrl-C is the runner's to act on
    )
    return cast(Process, process)


@functools.cache
def _template() -> tuple[subprocess.Popen[bytes], socket.socket]:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = subprocess.Popen(
            [*_PYTHON, "highwater.runner.template"],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            env=_ENVIRONMENT | dict(os.environ),
            start_new_session=True,
        )
    atexit.register(process.wait)
    atexit.register(ours.close)  # which runs first, and is what ends it
    return process, ours


class _Fork:
    def __init__(self, template: socket.socket, job: Launch, extra: list[int]) -> None:
        self._supervisor, theirs = socket.socketpair()
        self._status: int | None = None
        (in_r, in_w), (out_r, out_w), (err_r, err_w) = os.pipe(), os.pipe(), os.pipe()
        self.stdin: IO[bytes] = os.fdopen(in_w, "wb")
        self.stdout: IO[bytes] = os.fdopen(out_r, "rb")
        self.stderr: IO[bytes] = os.fdopen(err_r, "rb")
        passed = [in_r, out_w, err_w, theirs.detach()]
        try:
            words = (job.folder, job.file or "", job.started_in or "", *job.command)
            socket.send_fds(template, [pack(list(map(os.fsencode, words)))], passed + extra)
        finally:
            for descriptor in passed:
                os.close(descriptor)
        if (pid := self._read_number()) is None:
            raise OSError("cannot start a process for the bot")
        self.pid = pid

    def wait(self, timeout: float | None = None) -> int:
        if self._status is None:
            self._supervisor.settimeout(timeout)
            try:
                status = self._read_number()
            except (TimeoutError, BlockingIOError):
                raise subprocess.TimeoutExpired("bot", timeout or 0) from None
            self._status = 1 if status is None else status
            self._supervisor.close()
        return self._status

    def _read_number(self) -> int | None:
        data = self._supervisor.recv(NUMBER.size)
        return NUMBER.unpack(data)[0] if data else None
