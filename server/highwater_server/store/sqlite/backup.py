"""Copying a database through the connection that is writing to it.

SQLite's backup API copies some pages at each step, and sends a later write on the same connection
to the copy too. Python offers the steps only as one blocking call, so that call runs in a thread
which takes turns with the event loop. The two never use the connection at the same time.
"""

import asyncio
import contextlib
import queue
import sqlite3
import threading
from pathlib import Path

_PAGES_AT_ONCE = 64
_PAUSE_S = 0.001


async def copy_in_steps(source: sqlite3.Connection, path: Path) -> None:
    """The source must allow other threads, and be in no transaction whenever the loop is free."""
    with contextlib.closing(sqlite3.connect(path, check_same_thread=False)) as target:
        # A failed copy is thrown away, so it need not keep every room waiting for the disk.
        target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        with contextlib.closing(_Copier(source, target)) as copier:
            while copier.step():  # noqa: ASYNC110 (each turn does work)
                await asyncio.sleep(_PAUSE_S)
    await asyncio.to_thread(_turn_off_wal, path)


def _turn_off_wal(path: Path) -> None:
    """The copy has the source's header, which would have readers make a `-wal` file beside it."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE")


class _Abandoned(Exception):
    pass


class _Copier:
    def __init__(self, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
        self._go_on: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[bool | Exception] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(source, target), daemon=True)
        self._thread.start()

    def step(self) -> bool:
        """Block for one step. Returns whether there is more to do."""
        self._go_on.put(True)
        if isinstance(outcome := self._outcomes.get(), Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        self._go_on.put(False)
        self._thread.join()

    def _run(self, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
        try:
            self._wait_for_turn()
            source.backup(target, pages=_PAGES_AT_ONCE, progress=self._after_step, sleep=0)
        except Exception as error:
            self._outcomes.put(error)
        else:
            self._outcomes.put(False)

    def _after_step(self, status: int, remaining: int, total: int) -> None:
        self._outcomes.put(True)
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        if not self._go_on.get():
            raise _Abandoned
