"""The SQLite store for `--survive-power-loss`: a commit ends once its log is on the disk.

SQLite would wait for the disk inside `COMMIT`, and the event loop with it. So it commits without
waiting, and a thread syncs the write-ahead log. Until that is done the commit can be read but may
still be lost, so a read that could show it waits too. No other read does.
"""

import asyncio
import contextlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from highwater_protocol.rest import LobbyQuery
from highwater_server.store.interface import Changes, DailyRow, RoomFilter, StoredRoom, StoreError
from highwater_server.store.sqlite.store import SqliteStore

if sys.platform == "darwin":
    import fcntl

T = TypeVar("T")


def sync_file(path: Path) -> None:
    try:
        with path.open("r+b", buffering=0) as file:
            if sys.platform == "darwin":  # a plain fsync stops at the drive's cache
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            else:
                os.fsync(file)
    except OSError as error:
        raise StoreError(f"cannot sync {path}: {error.strerror}") from None


class SyncedStore(SqliteStore):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._writeback = None
        self._thread = ThreadPoolExecutor(1, "sync")
        self._unsynced = Changes()
        self._sync: asyncio.Future[None] | None = None
        """None once the last commit is on the disk. It stays if it has failed."""
        try:
            self._db.execute("PRAGMA fullfsync = ON")
            self._checkpoint()  # the last server may have been killed before its sync
        except StoreError:
            self._db.close()
            raise

    async def commit(self, changes: Changes, now: int) -> None:
        if self._sync is not None:
            # After a failed sync, the system may call the next one a success without writing what
            # the first left out. Copying the log into the database writes all of it again.
            self._checkpoint()
            self._sync = None
        await super().commit(changes, now)
        self._unsynced = changes
        self._sync = asyncio.get_running_loop().run_in_executor(self._thread, sync_file, self._log)
        await asyncio.shield(self._sync)
        self._unsynced, self._sync = Changes(), None

    async def room(self, room_id: str) -> StoredRoom | None:
        return await self._once_synced(await super().room(room_id), self._unsynced.has(room_id))

    async def entries(self, room_id: str, after: int) -> list[bytes]:
        entries = await super().entries(room_id, after)
        return await self._once_synced(entries, self._unsynced.has(room_id))

    async def lobby(self, query: LobbyQuery, before: int | None) -> list[tuple[int, bytes]]:
        return await self._once_synced(await super().lobby(query, before), self._lists_differ())

    async def all_rooms(
        self, wanted: RoomFilter, before: int | None, limit: int
    ) -> list[tuple[int, bool, bytes]]:
        """It reads a stretch at a time, so any commit since it began may be in the result."""
        return await self._once_synced(await super().all_rooms(wanted, before, limit), True)

    async def rooms_of(self, account: str, limit: int) -> list[str]:
        return await self._once_synced(await super().rooms_of(account, limit), self._lists_differ())

    async def receipt(self, key: bytes) -> bytes | None:
        is_new = any(receipt.key == key for receipt in self._unsynced.receipts)
        return await self._once_synced(await super().receipt(key), is_new)

    async def documents(self, first: str, end: str, limit: int) -> list[tuple[str, bytes]]:
        have_changed = any(first <= key < end for key in self._unsynced.documents)
        return await self._once_synced(await super().documents(first, end, limit), have_changed)

    async def daily_rows(self, game: str, day: str) -> list[DailyRow]:
        return await self._once_synced(await super().daily_rows(game, day), self._unsynced.daily)

    async def close(self) -> None:
        with contextlib.suppress(StoreError):
            await self._once_synced(None, True)
        self._thread.shutdown()
        await super().close()

    def _lists_differ(self) -> object:
        return self._unsynced.records or self._unsynced.removed

    async def _once_synced(self, result: T, could_show_it: object) -> T:
        if could_show_it and self._sync is not None:
            await asyncio.shield(self._sync)
        return result

    def _checkpoint(self) -> None:
        with self._translating():
            self._db.execute("PRAGMA wal_checkpoint(RESTART)")
