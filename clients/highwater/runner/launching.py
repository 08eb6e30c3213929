"""Starting a bot's process.

Starting Python and importing the rules costs as much as a whole game, and a tournament does it
thousands of times. So on Linux a template process does it once, and each bot is a fork of that.
"""

import atexit
import functools
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Protocol, cast

from highwater.runner.template import NUMBER
from highwater_protocol.codec import pack

FORKS = sys.platform == "linux"

_PYTHON = (sys.executable, "-P", "-u", "-X", "utf8", "-m")
# A fixed order for sets of strings keeps games repeatable. NumPy would otherwise start a thread
# for each core, in each bot.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_launching = threading.Lock()


class Process(Protocol):
    """The part of `Popen` that a runner needs. The process leads a group of its own."""

    pid: int
    stdin: IO[bytes]
    stdout: IO[bytes]
    stderr: IO[bytes]

    def wait(self, timeout: float | None = None) -> int: ...


def launch(path: Path) -> Process:
    if FORKS:
        with _launching:
            if _template()[0].poll() is not None:
                _template.cache_clear()
            return _Fork(_template()[1], path)
    process = subprocess.Popen(
        [*_PYTHON, "highwater.runner.child", str(path), str(os.getpid())],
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
    def __init__(self, template: socket.socket, path: Path) -> None:
        self._supervisor, theirs = socket.socketpair()
        self._status: int | None = None
        (in_r, in_w), (out_r, out_w), (err_r, err_w) = os.pipe(), os.pipe(), os.pipe()
        self.stdin: IO[bytes] = os.fdopen(in_w, "wb")
        self.stdout: IO[bytes] = os.fdopen(out_r, "rb")
        self.stderr: IO[bytes] = os.fdopen(err_r, "rb")
        passed = [in_r, out_w, err_w, theirs.detach()]
        try:
            socket.send_fds(template, [pack([os.fsencode(path), os.fsencode(Path.cwd())])], passed)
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
