"""Moving everything between PostgreSQL and a SQLite data file."""

import asyncio
import contextlib
import itertools
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from pathlib import Path
from typing import Any

from highwater_protocol.codec import pack
from highwater_server.store.backups import TABLES, Contents, Row
from highwater_server.store.interface import StoreError
from highwater_server.store.postgres.database import (
    DAMAGE,
    Connection,
    acquired,
    migrate,
    open_pool,
    translating,
)
from highwater_server.store.postgres.leases import LEASE_MS, RENEWAL_MS
from highwater_server.store.salvage import UNREADABLE
from highwater_server.store.sqlite.file import migrate_file
from highwater_server.store.sqlite.packing import pack_origin, pack_run

_ROWS_AT_ONCE = 200
_PLACES_IN_PAGE = 512
"""More rows than a page of 8 KiB holds."""
_PAGES_AT_ONCE = 16
_IN_BULK = """
    SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL enable_seqscan = on
"""
_SINCE_REPORT_MS = "extract(epoch FROM clock_timestamp() - at) * 1000"
# Nodes report the time only at each renewal, and their entries may be later than that.
_NOW = f"""
    SELECT now + least({RENEWAL_MS * 3 // 2}, greatest(0, ceil({_SINCE_REPORT_MS})))::bigint
    FROM service
"""
_STATE = f"""
    SELECT EXISTS (TABLE nodes) AND {_SINCE_REPORT_MS} < {LEASE_MS},
        EXISTS (TABLE rooms) OR EXISTS (TABLE documents)
    FROM service
"""


async def export(url: str, path: Path, not_before: int) -> None:
    """One snapshot, on a connection of its own. A thread does the packing and the writing."""
    try:
        await _export(url, path, not_before)
    except sqlite3.Error as error:
        raise StoreError(f"cannot copy the database to {path.parent}: {error}") from None


async def _export(url: str, path: Path, not_before: int) -> None:
    loop = asyncio.get_running_loop()
    # Leaving waits for the thread, and only then closes the file that it writes.
    with contextlib.closing(_Writer(path)) as file, ThreadPoolExecutor(1) as thread:

        async def in_thread(write: Callable[..., None], *arguments: object) -> None:
            await loop.run_in_executor(thread, write, *arguments)

        await in_thread(file.begin)
        async with _transaction(url, isolation="repeatable_read", readonly=True) as db:
            now = max(not_before, await db.fetchval(_NOW))
            salt = await db.fetchval("SELECT salt FROM service")
            for table in TABLES:
                try:
                    async with db.transaction():
                        async for rows in _pages(db, table):
                            await in_thread(file.add, table, rows)
                except DAMAGE:
                    await in_thread(file.clear, table)
                    async for found in _readable_rows(db, table):
                        await in_thread(file.add_unordered, table, found)
        await in_thread(file.finish, now, salt)


async def load(url: str, contents: Contents) -> None:
    """Fill an empty database, and read it all back, in one transaction."""
    async with _transaction(url) as db:
        if await db.fetchval("SELECT to_regclass('highwater.nodes')"):
            await _require_empty(db)  # before any lock, which would hold up a live cluster
        await migrate(db)
        await db.execute("LOCK TABLE service, nodes, rooms, documents IN EXCLUSIVE MODE")
        await _require_empty(db)
        await db.execute("DELETE FROM leases; DELETE FROM nodes; DELETE FROM receipts")
        await db.execute("DELETE FROM daily")
        for table, columns in TABLES.items():
            sent, stored = _Tally(), _Tally()
            rows = sent.passing(contents.rows(table))
            await db.copy_records_to_table(table, records=rows, columns=columns)
            async for page in _pages(db, table):
                stored.add(page)
            if (stored.count, stored.sum) != (contents.counts[table], sent.sum):
                raise StoreError(f"the table {table} did not read back as it was written")
        await db.execute(
            "UPDATE service SET now = $1, salt = $2, at = clock_timestamp()",
            contents.now,
            contents.salt,
        )
        await db.execute(
            "SELECT setval(pg_get_serial_sequence('rooms', 'position'), max(position)) FROM rooms;"
            f"ANALYZE {', '.join(TABLES)}"
        )


async def _require_empty(db: Connection) -> None:
    [(in_use, holds_data)] = await db.fetch(_STATE)
    if in_use or holds_data:
        problem = "a server is using the database" if in_use else "the database holds data already"
        raise StoreError(f"{problem}. Nothing was changed: choose an empty database.")


@contextlib.asynccontextmanager
async def _transaction(url: str, **mode: Any) -> AsyncIterator[Connection]:
    with translating(url):
        pool = await open_pool(url, 1)
        try:
            async with acquired(pool) as db, db.transaction(**mode):
                await db.execute(_IN_BULK)
                yield db
        finally:
            pool.terminate()


async def _pages(db: Connection, table: str) -> AsyncIterator[list[Row]]:
    order = " ORDER BY room, seq" if table == "entries" else ""
    cursor = await db.cursor(f"SELECT {', '.join(TABLES[table])} FROM {table}{order}")
    while rows := await cursor.fetch(_ROWS_AT_ONCE):
        yield [tuple(row) for row in rows]


async def _readable_rows(db: Connection, table: str) -> AsyncIterator[list[Row] | None]:
    """A damaged table's rows, found by their places. None stands for an unreadable one."""
    await db.execute("SET LOCAL enable_seqscan = off")
    sql = "SELECT pg_relation_size($1::text) / current_setting('block_size')::int"
    end, step = await db.fetchval(sql, table) * _PLACES_IN_PAGE, _PAGES_AT_ONCE * _PLACES_IN_PAGE
    sql = f"SELECT {', '.join(TABLES[table])} FROM {table} WHERE ctid BETWEEN $1 AND $2"
    stretches = [range(start, start + step) for start in range(0, end, step)]
    while stretches:
        places = stretches.pop()
        try:
            async with db.transaction():
                rows = await db.fetch(sql, *(divmod(places[n], _PLACES_IN_PAGE) for n in (0, -1)))
        except DAMAGE:
            if half := len(places) // 2:
                stretches += places[:half], places[half:]
            else:
                yield None
        else:
            yield [tuple(row) for row in rows]


class _Tally:
    """A checksum of rows that does not depend on their order."""

    def __init__(self) -> None:
        self.count = self.sum = 0

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.count += 1
            self.sum += int.from_bytes(blake2b(pack(row), digest_size=16).digest())

    def passing(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.add([row])
            yield row


class _Writer:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)

    def begin(self) -> None:
        self._db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        self._db.execute("PRAGMA auto_vacuum = INCREMENTAL")
        migrate_file(self._db)
        self._db.execute("BEGIN")

    def add(self, table: str, rows: Sequence[Row]) -> None:
        columns = TABLES[table]
        if table == "entries":
            runs = [list(run) for _, run in itertools.groupby(rows, key=lambda row: row[0])]
            rows = [(*run[-1][:2], pack_run([entry for *_, entry in run])) for run in runs]
            table, columns = "history", ("room", "last_seq", "entries")
        elif table == "origins":
            rows = [(room, *pack_origin(origin)) for room, origin in rows]
            columns = (*columns, "packed")
        marks = ", ".join("?" * len(columns))
        self._db.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", rows)

    def clear(self, table: str) -> None:
        self._db.execute(f"DELETE FROM {'history' if table == 'entries' else table}")

    def add_unordered(self, table: str, rows: Sequence[Row] | None) -> None:
        """None records that the table lacks a row."""
        if rows is None:
            self._db.execute(f"CREATE TABLE IF NOT EXISTS {UNREADABLE} (name TEXT PRIMARY KEY)")
            self._db.execute(f"INSERT OR IGNORE INTO {UNREADABLE} VALUES (?)", (table,))
        for row in rows or ():
            self.add(table, [row])

    def finish(self, now: int, salt: bytes) -> None:
        self._db.execute("UPDATE service SET now = ?, salt = ?", (now, salt))
        self._db.execute("COMMIT")

    def close(self) -> None:
        self._db.close()
