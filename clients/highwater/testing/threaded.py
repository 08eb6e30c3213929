"""A server on a thread of its own, which suits plain tests and any asyncio plugin alike."""

import asyncio
import contextlib
import threading
from collections.abc import Coroutine, Iterator
from pathlib import Path
from typing import Any

from highwater.testing.local import LocalServer, ManualClock


class ThreadedServer:
    def __init__(self, server: LocalServer, loop: asyncio.AbstractEventLoop) -> None:
        self._server, self._loop = server, loop

    @property
    def url(self) -> str:
        return self._server.url

    def advance(self, ms: int) -> None:
        """Let time pass. When this returns, every clock and tick that fell due has had effect."""
        if ms < 0:
            raise ValueError(f"time cannot go back: ms is {ms}")
        _run(self._server.advance(ms), self._loop)

    def restart(self) -> None:
        """Stop, and start again at the same address, so that every room is loaded from disk."""
        _run(self._server.restart(), self._loop)


@contextlib.contextmanager
def threaded_server(data: Path) -> Iterator[ThreadedServer]:
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop, server = runner.get_loop(), LocalServer(data, ManualClock(), channel=False)
        thread = threading.Thread(target=loop.run_forever, name="highwater server", daemon=True)
        thread.start()
        try:
            _run(server.start(), loop)
            try:
                yield ThreadedServer(server, loop)
            finally:
                _run(server.stop(), loop)
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()


def _run(work: Coroutine[Any, Any, None], loop: asyncio.AbstractEventLoop) -> None:
    asyncio.run_coroutine_threadsafe(work, loop).result()
