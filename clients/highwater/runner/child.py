"""The program in a Python bot's own process. `bot_pipe` describes what it is asked."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

import attrs
import msgpack

from highwater.runner.faults import BotFailed
from highwater.runner.loading import ReadsInput
from highwater.runner.players import FilePlayer, Prompt, Seating
from highwater_protocol.codec import pack

_PARENT_CHECK_S = 0.5
_READ_BYTES = 16 * 1024


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise ReadsInput


class _Server:
    def __init__(self, player: FilePlayer, requests: int, answers: int) -> None:
        self._player, self._threads = player, threading.active_count()
        self._requests = msgpack.Unpacker(os.fdopen(requests, "rb", 0), read_size=_READ_BYTES)
        self._answers = os.fdopen(answers, "wb")
        self._fetching = threading.RLock()
        self._state: bytes | None = b""
        if sys.platform != "win32":  # or the bot's workers would all ask on the one pipe
            os.register_at_fork(before=self._fetch_state)

    def run(self) -> None:
        player = self._player
        for kind, *arguments in self._requests:
            answer = fault = None
            try:
                if kind == "move":
                    answer = self._move(*arguments)
                elif kind == "begin":
                    player.begin(Seating(*arguments))
                    answer = player.shown_name
                elif kind == "load":
                    player.load()
                else:
                    continue  # a state that the bot's own alarm kept it from reading
            except BotFailed as failure:
                fault = attrs.astuple(failure.fault)
            self._send((answer, fault, player.thought, threading.active_count() > self._threads))

    def _move(self, state: bytes | None, legal: bytes | None, time_left: float) -> Any:
        self._state = state
        try:
            return self._player.move(Prompt(self._fetch_state, legal), time_left)
        finally:
            with self._fetching:
                self._state = b""

    def _fetch_state(self) -> bytes:
        with self._fetching:
            if self._state is None:
                self._send(None)
                self._state = self._requests.unpack()[1]
            return self._state

    def _send(self, answer: object) -> None:
        self._answers.write(pack(answer))
        self._answers.flush()


def serve(file: Path, started_in: Path | None, keyboard: int | None) -> NoReturn:
    # The two pipes move to private descriptors, so that nothing the bot prints or reads, from
    # Python or from C, can touch them.
    requests, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY) if keyboard is None else keyboard, 0)
    os.dup2(2, 1)
    raw = _NoInput() if keyboard is None else io.FileIO(0, closefd=False)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(raw))
    with contextlib.suppress(OSError):
        _Server(FilePlayer(file, started_in, is_alone=True), requests, answers).run()
    _finish_as_python_would()
    _end()


def _finish_as_python_would() -> None:
    """Except that it does not wait for the bot's threads."""
    atexit._run_exitfuncs()
    for each in gc.get_objects():
        if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                each.flush()


def _end_with(parent: int) -> None:
    """A bot that hangs would never see its pipe close."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_S)
    _end()


def _end() -> NoReturn:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # along with whatever the bot has started
    os._exit(0)


def _main(file: str, started_in: str = "", keyboard: str = "", parent: str = "") -> None:
    if parent and sys.platform != "win32":
        threading.Thread(target=_end_with, args=(int(parent),), daemon=True).start()
    descriptor = None
    if keyboard:
        descriptor = int(keyboard) if keyboard.isdigit() else os.open(keyboard, os.O_RDONLY)
    serve(Path(file), Path(started_in) if started_in else None, descriptor)


if __name__ == "__main__":
    _main(*sys.argv[1:])
