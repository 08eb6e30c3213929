"""Stopping a command as tidily for SIGTERM as for Ctrl-C."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Like `asyncio.run`, but SIGTERM too cancels the work and then raises `KeyboardInterrupt`.

    Passing it on as SIGINT would not do: a script's `&` starts a program with that ignored.
    """

    async def run() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
        before = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        try:
            await task
        finally:
            signal.signal(signal.SIGTERM, before)

    try:
        asyncio.run(run())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
