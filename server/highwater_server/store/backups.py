"""Checking a data file and putting it back. A backup is a data file, whichever store made it."""

import contextlib
import sqlite3
import zlib
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from highwater_server.store.interface import Damaged, StoreError
from highwater_server.store.scratch import scratch_folder
from highwater_server.store.sqlite.file import (
    FILE_NAME,
    explain,
    is_damage,
    open_database,
    open_to_read,
    require_ours,
)
from highwater_server.store.sqlite.packing import unpack_origin, unpack_run
from highwater_server.store.sqlite.store import SqliteStore

TABLES = {
    "rooms": (
        *("position", "id", "game", "status", "listed", "channel"),
        *("wake_at", "listing", "seq", "snapshot", "maker", "size"),
    ),
    "origins": ("room", "origin"),
    "entries": ("room", "seq", "entry"),
    "seats": ("room", "account"),
    "receipts": ("key", "expires_at", "reply"),
    "documents": ("key", "document"),
    "daily": ("game", "day", "bot", "name", "score", "at"),
}
"""With the service time and salt, all that any store keeps. SQLite packs `entries` into runs."""

Row = tuple[Any, ...]


class Contents:
    """A private copy of a data file, in today's schema and with nothing left in its tail."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.now: int = db.execute("SELECT now FROM service").fetchone()[0]
        self.salt: bytes = db.execute("SELECT salt FROM service").fetchone()[0]
        self.counts = {table: sum(1 for _ in self.rows(table)) for table in TABLES}

    def rows(self, table: str) -> Iterator[Row]:
        if table == "entries":
            yield from self._entries()
            return
        if table == "origins":
            for room, *origin in self._db.execute("SELECT room, origin, packed FROM origins"):
                yield room, unpack_origin(*origin)
            return
        for row in self._db.execute(f"SELECT {', '.join(TABLES[table])} FROM {table}"):
            yield (*row[:4], bool(row[4]), bool(row[5]), *row[6:]) if table == "rooms" else row

    def restore_into(self, folder: Path) -> None:
        """One transaction, under the lock that a server would take."""
        path = folder / FILE_NAME
        try:
            if path.exists():  # before opening it to write, which would upgrade it
                with contextlib.closing(open_to_read(path)) as target:
                    _require_empty(target, path)
            with contextlib.closing(open_database(folder)) as target:
                _require_empty(target, path)
                target.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
                self._db.backup(target)
        except sqlite3.Error as error:
            raise (_in_the_way(path) if is_damage(error) else explain(path, error)) from None
        except OSError as error:
            raise StoreError(f"cannot use the data folder {folder}: {error.strerror}") from None

    def _entries(self) -> Iterator[Row]:
        for room, snapshot_seq in self._db.execute("SELECT id, seq FROM rooms"):
            seq = 0
            sql = "SELECT last_seq, entries FROM history WHERE room = ? ORDER BY last_seq"
            for last_seq, run in self._db.execute(sql, (room,)):
                for entry in unpack_run(run):
                    yield room, (seq := seq + 1), entry
                if seq != last_seq:
                    raise ValueError(f"room {room} lacks some of its moves")
            if seq < snapshot_seq:
                raise ValueError(f"room {room} lacks its last moves")


@contextlib.asynccontextmanager
async def contents_of(path: Path) -> AsyncIterator[Contents]:
    """Check all of a backup, or of a stopped server's file. The file itself is only read."""
    with scratch_folder() as folder:
        copy = folder / FILE_NAME
        with _reading_soundly(path) as source, contextlib.closing(sqlite3.connect(copy)) as target:
            try:
                source.backup(target)
            except sqlite3.OperationalError as error:
                message = f"cannot make a working copy in {folder}: {error}. TMPDIR chooses where"
                raise StoreError(message) from None
        try:
            await _empty_tail(SqliteStore(folder))
        except StoreError as error:
            raise type(error)(str(error).replace(str(copy), str(path))) from None
        with contextlib.closing(open_to_read(copy)) as db:
            try:
                contents = Contents(db)
            except (zlib.error, ValueError, TypeError) as error:
                raise _unsound(path, str(error)) from None
            yield contents


def check_file(path: Path) -> None:
    """Raises `StoreError` unless the file is a whole and sound data file."""
    with _reading_soundly(path):
        pass


async def _empty_tail(store: SqliteStore) -> None:
    try:
        store.empty_tail()
    finally:
        await store.close()


@contextlib.contextmanager
def _reading_soundly(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with contextlib.closing(open_to_read(path)) as db:
            if not require_ours(db, path):
                raise _unsound(path, "it is empty")
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise _unsound(path, verdict.splitlines()[-1])
            # SQLite would read the missing end of a last page as zeros.
            if path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise _unsound(path, "it is cut short")
            yield db
    except sqlite3.Error as error:
        if is_damage(error):
            raise _unsound(path, str(error)) from None
        if _name(error).startswith("SQLITE_BUSY"):
            raise StoreError(
                f"a server is using {path}. Stop it first, or use `highwater admin backup`."
            ) from None
        raise StoreError(f"cannot read {path}: {error}") from None


def _require_empty(db: sqlite3.Connection, path: Path) -> None:
    sql = "SELECT EXISTS (SELECT 1 FROM rooms) OR EXISTS (SELECT 1 FROM documents)"
    if require_ours(db, path) and db.execute(sql).fetchone()[0]:
        raise _in_the_way(path)


def _in_the_way(path: Path) -> StoreError:
    return StoreError(
        f"{path.parent} holds a server's data already. Nothing was changed: "
        "move that folder aside, or choose another."
    )


def _unsound(path: Path, cause: str) -> Damaged:
    return Damaged(f"{path} is damaged, or is not Highwater's data ({cause})")


def _name(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
