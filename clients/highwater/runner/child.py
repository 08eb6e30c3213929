"""The program in a bot's own process. `bot_pipe` describes what it is asked."""

import contextlib
import io
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

import attrs

from highwater.runner.faults import BotFailed
from highwater.runner.loading import ReadsInput
from highwater.runner.players import LocalPlayer, Seating
from highwater_protocol.bot_pipe import Answer, answer_requests

_PARENT_CHECK_S = 0.5


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise ReadsInput


def serve(path: Path) -> NoReturn:
    # The two pipes move to private descriptors, so that nothing the bot prints or reads, from
    # Python or from C, can touch them.
    requests, answers = os.fdopen(os.dup(0), "rb", buffering=0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin, sys.argv = io.TextIOWrapper(io.BufferedReader(_NoInput())), [str(path)]
    player = LocalPlayer(path)

    def answer(kind: str, *arguments: Any) -> Answer:
        try:
            if kind == "begin":
                player.begin(Seating(*arguments))
            return player.move(*arguments) if kind == "move" else None, None
        except BotFailed as failure:
            return None, attrs.astuple(failure.fault)

    with contextlib.suppress(OSError):
        answer_requests(requests, answers, answer)
    _end()


def _end_with(parent: int) -> None:
    """A bot that hangs would never see its pipe close."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_S)
    _end()


def _end() -> NoReturn:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # along with whatever the bot has started
    os._exit(0)


if __name__ == "__main__":
    if sys.platform != "win32":
        threading.Thread(target=_end_with, args=(int(sys.argv[2]),), daemon=True).start()
    serve(Path(sys.argv[1]))
