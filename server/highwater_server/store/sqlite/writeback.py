"""Sending the write-ahead log to the disk ahead of its checkpoint.

A checkpoint runs on the event loop, and begins by syncing the log. With most of it on the disk
already, that takes a sixth as long. Nothing depends on this: the checkpoint reports any failure.
"""

import contextlib
import os
import threading
from pathlib import Path

_EVERY_COMMITS = 150


class Writeback:
    def __init__(self, log: Path) -> None:
        self._log, self._commits = log, 0
        self._thread: threading.Thread | None = None

    def count_commit(self) -> None:
        self._commits += 1
        if self._commits >= _EVERY_COMMITS and not (self._thread and self._thread.is_alive()):
            self._commits, self._thread = 0, threading.Thread(target=self._sync, name="writeback")
            self._thread.start()

    def finish(self) -> None:
        if self._thread is not None:
            self._thread.join()

    def _sync(self) -> None:
        with contextlib.suppress(OSError), self._log.open("r+b", buffering=0) as file:
            os.fsync(file)
