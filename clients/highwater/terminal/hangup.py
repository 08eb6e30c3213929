"""Leaving in good order when the terminal is closed or the process is told to stop."""

import asyncio
import contextlib
import io
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any


class _LossyOutput(io.FileIO):
    """Drops what a closed terminal cannot take."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextlib.contextmanager
def quitting_on_hangup(quit_app: Callable[[], object]) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    loop = asyncio.get_running_loop()
    # One that is ignored, as under nohup, stays ignored.
    signals = [s for s in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(s) != signal.SIG_IGN]
    # Textual draws on this stream from a thread. One failed write would end that thread, and the
    # app would wait for it for ever, with its room not left and the data folder locked.
    original = sys.__stderr__
    stream = io.TextIOWrapper(
        io.BufferedWriter(_LossyOutput(2, "w", closefd=False)), "utf-8", "replace"
    )
    sys.__stderr__ = stream  # type: ignore[misc]
    for number in signals:
        loop.add_signal_handler(number, quit_app)
    try:
        yield
    finally:
        for number in signals:
            loop.remove_signal_handler(number)
        sys.__stderr__ = original  # type: ignore[misc]
        stream.close()
