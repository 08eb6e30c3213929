"""The room that the database takes on its disk: giving it back, and keeping some for deleting."""

import asyncio
import contextlib
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from highwater_server.store.interface import Space, StoreError

_log = logging.getLogger(__name__)

_RESERVE_NAME = "reserve"
_RESERVE_BYTES = 4 * 1024 * 1024
"""Enough to move a whole write-ahead log into the file, and then to log a deletion."""
_PAGES_AT_ONCE = 64
_INCREMENTAL = 2


def make_room_to_open(folder: Path) -> None:
    """Opening needs some space, so on a full disk the reserve that a killed server left must go."""
    with contextlib.suppress(OSError):
        if shutil.disk_usage(folder).free < _RESERVE_BYTES // 8:
            (folder / _RESERVE_NAME).unlink()


class FileSpace:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path
        self._reserve = path.with_name(_RESERVE_NAME)
        self._reserve_bytes = 0
        self._is_spent = False

    def measure(self) -> Space:
        try:
            disk = shutil.disk_usage(self._path.parent)
        except OSError as error:
            raise StoreError(f"cannot measure {self._path.parent}: {error.strerror}") from None
        used = self._pragma("page_count") * self._pragma("page_size")
        return Space(used, disk.free, disk.used + disk.free)

    def make_shrinkable(self) -> None:
        """Rewrite a file of the first release, which can only grow. This is all or nothing."""
        if self._pragma("auto_vacuum") == _INCREMENTAL:
            return
        try:
            self._db.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
        except sqlite3.Error as error:
            message = "%s could not be rewritten (%s), so it will not shrink until a later start"
            _log.warning(message, self._path, error, extra={"event": "cannot_shrink"})
        with contextlib.suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    async def shrink(self) -> None:
        """Cut unused pages off the file, a few at a time. The last few are soon used again."""
        unused = self._pragma("freelist_count")
        if unused > _PAGES_AT_ONCE and self._pragma("auto_vacuum") == _INCREMENTAL:
            for _ in range(0, unused, _PAGES_AT_ONCE):
                self._cut_some()
                await asyncio.sleep(0.001)
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def make_reserve(self) -> None:
        self.drop_reserve()
        self._reserve_bytes = min(_RESERVE_BYTES, (self.measure().free or 0) // 2)
        self._fill_reserve()

    def _fill_reserve(self) -> bool:
        """Returns whether the disk had room for all of it. What did fit is kept."""
        try:
            with self._reserve.open("ab") as file:
                file.write(bytes(max(0, self._reserve_bytes - file.tell())))
        except OSError:
            return False
        return True

    def drop_reserve(self) -> None:
        with contextlib.suppress(OSError):
            self._reserve.unlink()

    def require_reserve(self) -> None:
        """Nothing but deleting may use up the reserve, or the next deletion would find none."""
        if self._is_spent:
            self._is_spent = not self._fill_reserve() and not self.measure().free
        if self._is_spent:
            raise StoreError(f"cannot use {self._path}: the disk is full")

    @contextlib.contextmanager
    def using_reserve(self) -> Iterator[None]:
        """For a deletion on a full disk. The block must not await, so that nothing else writes."""
        self.drop_reserve()
        try:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            yield
            with contextlib.suppress(sqlite3.Error):  # the deletion is stored by now
                for _ in range(0, _RESERVE_BYTES // self._pragma("page_size"), _PAGES_AT_ONCE):
                    self._cut_some()
                    self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self._is_spent = not self._fill_reserve()

    def _cut_some(self) -> None:
        self._db.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])
