"""The PostgreSQL store, which many nodes share. Each writes only what it holds the lease of."""

import contextlib
import operator
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import attrs

from highwater_protocol.rest import LobbyQuery
from highwater_server.store.interface import (
    DAILY_ROWS,
    DOCUMENTS,
    ROOM_BYTES,
    Changes,
    DailyRow,
    Elsewhere,
    RoomFilter,
    RoomRecord,
    Space,
    StoredRoom,
    StoreError,
)
from highwater_server.store.postgres.batcher import Batcher
from highwater_server.store.postgres.database import (
    Connection,
    Pool,
    acquired,
    borrowed,
    migrate,
    open_pool,
    require_own_sessions,
    translating,
)
from highwater_server.store.postgres.leases import Leases
from highwater_server.store.postgres.transfer import export

_READERS = 4
_NO_EPOCH = 0
_ENTRIES_AT_ONCE = 500
_ENTRY_BYTES = 80
"""About what an entry's row and index entry take, besides its contents."""

# The lock keeps each lease from being taken until this transaction has ended.
_CHECK_AND_APPEND = """
    WITH held AS (
        SELECT FROM leases JOIN unnest($1::text[], $2::bigint[]) AS ours (name, epoch)
        USING (name, epoch) FOR SHARE OF leases
    ), checked AS (SELECT count(*) = cardinality($1) AS passed FROM held),
    appended AS (
        INSERT INTO entries SELECT * FROM unnest($3::text[], $4::bigint[], $5::bytea[])
        WHERE (SELECT passed FROM checked)
    ) SELECT passed FROM checked
"""
_READ_ROOMS = """
    SELECT id, (SELECT origin FROM origins WHERE room = id), snapshot, seq, wake_at, left_at
    FROM rooms WHERE id = ANY($1)
"""
_READ_RUNS = f"""
    SELECT id, after, array(
        SELECT entry FROM entries WHERE room = id AND seq > after
        ORDER BY seq LIMIT {_ENTRIES_AT_ONCE}
    ) FROM unnest($1::text[], $2::bigint[]) AS asked (id, after)
"""
_WRITE_RECORD = f"""
    INSERT INTO rooms
        (id, seq, snapshot, game, status, listed, channel, listing, wake_at, maker, size)
    VALUES (
        $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, {ROOM_BYTES} + length($3::bytea)
        + coalesce((SELECT pg_column_size(origin) FROM origins WHERE room = $1), 0)
    )
    ON CONFLICT (id) DO UPDATE
    SET seq = $2, snapshot = $3, status = $5, listing = $8, wake_at = $9, left_at = NULL,
        size = rooms.size - length(rooms.snapshot) + length($3::bytea) + (
            SELECT coalesce(sum(pg_column_size(entry) + {_ENTRY_BYTES}), 0) FROM entries
            WHERE room = $1 AND entries.seq > rooms.seq AND entries.seq <= $2
        )
"""
_USED = """
    SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
    WHERE relnamespace = 'highwater'::regnamespace AND relkind = 'r'
"""
_record_row = operator.attrgetter(
    "id", "seq", "snapshot", "game", "status", "listed", "channel", "listing", "wake_at", "maker"
)
_WRITE_SEATS = """
    WITH seated (room, account) AS (SELECT * FROM unnest($2::text[], $3::text[])),
    vacated AS (DELETE FROM seats WHERE room = ANY($1) AND (room, account) NOT IN (TABLE seated))
    INSERT INTO seats TABLE seated ON CONFLICT DO NOTHING
"""
_REMOVE = """
    WITH a AS (DELETE FROM origins WHERE room = ANY($1)),
    b AS (DELETE FROM entries WHERE room = ANY($1)),
    c AS (DELETE FROM seats WHERE room = ANY($1))
    DELETE FROM rooms WHERE id = ANY($1)
"""
_WRITE_DOCUMENTS = """
    WITH changed (key, document) AS (SELECT * FROM unnest($1::text[], $2::bytea[])),
    removed AS (DELETE FROM documents WHERE key IN (SELECT key FROM changed WHERE document IS NULL))
    INSERT INTO documents SELECT * FROM changed WHERE document IS NOT NULL
    ON CONFLICT (key) DO UPDATE SET document = excluded.document
"""
_WRITE_DAILY = """
    INSERT INTO daily VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (game, day, bot, name)
    DO UPDATE SET score = $5, at = $6 WHERE daily.score < $5
"""
# Rows that another node is writing are left for a later commit, so that neither waits.
_TRIM_DAILY = f"""
    DELETE FROM daily WHERE (game, day, bot, name) IN (
        SELECT game, day, bot, name FROM daily
        WHERE game = $1 AND (day <= $4 OR day = $2 AND bot = $3 AND name NOT IN (
            SELECT name FROM daily WHERE (game, day, bot) = ($1, $2, $3)
            ORDER BY score DESC, at, name LIMIT {DAILY_ROWS}
        )) FOR UPDATE SKIP LOCKED
    )
"""
_WRITE_RECEIPT = """
    INSERT INTO receipts (key, reply, expires_at) VALUES ($1, $2, $3)
    ON CONFLICT (key) DO UPDATE SET reply = $2, expires_at = $3
"""
_EXPIRE_RECEIPTS = """
    DELETE FROM receipts
    WHERE key IN (SELECT key FROM receipts WHERE expires_at < $1 LIMIT 1000 FOR UPDATE SKIP LOCKED)
"""


class PostgresStore:
    def __init__(self, url: str, readers: Pool, writer: Pool, renewer: Pool) -> None:
        self.url, self.leases = url, Leases(readers, renewer)
        self.opened_at = self._committed_at = 0
        self.salt = b""
        self._readers, self._writer, self._pools = readers, writer, (readers, writer, renewer)
        self._rooms, self._runs = Batcher(self._read_rooms), Batcher(self._read_runs)

    @classmethod
    async def open(cls, url: str) -> Self:
        with contextlib.ExitStack() as on_failure, translating(url):
            pools = []
            for size in (_READERS, 1, 1):
                pools.append(await open_pool(url, size))
                on_failure.callback(pools[-1].terminate)
            store = cls(url, *pools)
            async with acquired(store._writer) as db, acquired(store._readers) as other:
                await require_own_sessions(db, other)
                await migrate(db)
                store.salt = await db.fetchval("SELECT salt FROM service")
            store.opened_at = store._committed_at = await store.leases.join()
            on_failure.pop_all()
        return store

    def require_current(self) -> None:
        self.leases.require_current()

    async def lease(self, name: str) -> Elsewhere | None:
        with translating(self.url):
            taken = await self.leases.take(name, is_room=False)
        return taken if isinstance(taken, Elsewhere) else None

    async def claim(self, room_id: str) -> StoredRoom | Elsewhere | None:
        with translating(self.url):
            taken = await self.leases.take(room_id, is_room=True)
        if isinstance(taken, Elsewhere):
            return taken
        return await self.room(room_id) if taken else None

    async def commit(self, changes: Changes, now: int) -> None:
        self.require_current()
        epochs = self.leases.epochs
        ending = [name for name in changes.released if name in epochs] + changes.removed
        touched = {*changes.rooms(), *ending, *([DOCUMENTS] if changes.documents else ())}
        fence = {name: epochs.get(name, _NO_EPOCH) for name in touched - changes.origins.keys()}
        for name in ending:
            epochs.pop(name, None)
        with translating(self.url):
            async with borrowed(self._writer) as db:
                if changes.is_only_entries():
                    await _check_and_append(db, fence, changes)
                else:
                    async with db.transaction():
                        await _check_and_append(db, fence, changes)
                        await _write(db, changes, now)
                        await self.leases.begin_and_end(db, list(changes.origins), ending)
        self._committed_at = now

    async def room(self, room_id: str) -> StoredRoom | None:
        return await self._rooms.get(room_id)

    async def entries(self, room_id: str, after: int) -> list[bytes]:
        return await self._runs.get((room_id, after)) or []

    async def lobby(self, query: LobbyQuery, before: int | None) -> list[tuple[int, bytes]]:
        filters = {"game =": query.game, "status =": query.status, "position <": before}
        chosen = {test: value for test, value in filters.items() if value is not None}
        tests = [f"{test} ${number}" for number, test in enumerate(chosen, 2)]
        where = " AND ".join(["listed AND channel" if query.channel else "listed", *tests])
        return await self._select(
            f"SELECT position, listing FROM rooms WHERE {where} ORDER BY position DESC LIMIT $1",
            query.limit + 1,
            *chosen.values(),
        )

    async def due(self, by: int, limit: int) -> list[str]:
        rows = await self._select(
            "SELECT id FROM rooms WHERE wake_at <= $1 "
            "AND NOT EXISTS (SELECT FROM leases WHERE name = id AND node <> $3) "
            "ORDER BY wake_at LIMIT $2",
            by,
            limit,
            self.leases.node,
        )
        for (room_id,) in rows:
            self.leases.forget_holder(room_id)
        return [room_id for (room_id,) in rows]

    async def receipt(self, key: bytes) -> bytes | None:
        rows = await self._select("SELECT reply FROM receipts WHERE key = $1", key)
        return rows[0][0] if rows else None

    async def rooms_of(self, account: str, limit: int) -> list[str]:
        sql = (
            "SELECT id FROM seats JOIN rooms ON id = room WHERE account = $1 "
            "ORDER BY position DESC LIMIT $2"
        )
        return [room_id for (room_id,) in await self._select(sql, account, limit)]

    async def documents(self, first: str, end: str, limit: int) -> list[tuple[str, bytes]]:
        sql = "SELECT * FROM documents WHERE key >= $1 AND key < $2 ORDER BY key DESC LIMIT $3"
        return await self._select(sql, first, end, limit)

    async def daily_rows(self, game: str, day: str) -> list[DailyRow]:
        sql = "SELECT * FROM daily WHERE game = $1 AND day = $2 ORDER BY score DESC, at, name"
        return [DailyRow(*row) for row in await self._select(sql, game, day)]

    async def all_rooms(
        self, wanted: RoomFilter, before: int | None, limit: int
    ) -> list[tuple[int, bool, bytes]]:
        chosen = wanted.chosen()
        tests = "".join(f" AND {column} = ${number}" for number, column in enumerate(chosen, 3))
        return await self._select(
            f"SELECT position, listed, listing FROM rooms WHERE position < $1{tests} "
            "ORDER BY position DESC LIMIT $2",
            2**62 if before is None else before,
            limit,
            *chosen.values(),
        )

    async def stored_by(self, maker: str) -> int:
        [(size,)] = await self._select("SELECT sum(size) FROM rooms WHERE maker = $1", maker)
        return int(size or 0)

    async def space(self) -> Space:
        return Space((await self._select(_USED))[0][0])

    async def shrink(self) -> None:
        """PostgreSQL's own autovacuum does that."""

    async def back_up(self, path: Path) -> None:
        await export(self.url, path, self._committed_at)

    async def close(self) -> None:
        """Give up every lease. If that fails, they lapse."""
        try:
            with contextlib.suppress(StoreError), translating(self.url):
                await self.leases.leave(self._committed_at)
        finally:
            self.abort()

    def abort(self) -> None:
        """Cut the connections, which fails whatever waits for them."""
        for pool in self._pools:
            pool.terminate()

    async def _read_rooms(self, ids: list[str]) -> dict[str, StoredRoom]:
        return {row[0]: StoredRoom(*row[1:]) for row in await self._select(_READ_ROOMS, ids)}

    async def _read_runs(self, asked: list[tuple[str, int]]) -> dict[tuple[str, int], list[bytes]]:
        rows = await self._select(_READ_RUNS, *_columns(asked, 2))
        return {(room_id, after): run for room_id, after, run in rows}

    async def _select(self, sql: str, *values: object) -> list[Any]:
        with translating(self.url):
            async with borrowed(self._readers) as db:
                return [tuple(row) for row in await db.fetch(sql, *values)]


async def _check_and_append(db: Connection, fence: dict[str, int], changes: Changes) -> None:
    arguments = *_columns(fence.items(), 2), *_columns(changes.entries, 3)
    if (fence or changes.entries) and not await db.fetchval(_CHECK_AND_APPEND, *arguments):
        raise StoreError("this node has lost the lease of something that it was writing")


async def _write(db: Connection, changes: Changes, now: int) -> None:
    if changes.origins:
        await db.executemany("INSERT INTO origins VALUES ($1, $2)", changes.origins.items())
    if changes.held:
        await db.execute("UPDATE rooms SET wake_at = NULL WHERE id = ANY($1)", changes.held)
    if changes.records:
        await _write_records(db, changes.records)
    if changes.removed:
        await db.execute(_REMOVE, changes.removed)
    if changes.documents:
        await db.execute(_WRITE_DOCUMENTS, *_columns(changes.documents.items(), 2))
    if changes.daily:
        await db.executemany(_WRITE_DAILY, sorted(changes.daily))  # in one order, so no deadlock
        await db.executemany(_TRIM_DAILY, {(*row[:3], row.expired_day) for row in changes.daily})
    if changes.receipts:
        await db.executemany(_WRITE_RECEIPT, map(attrs.astuple, changes.receipts))
    if changes.receipts or not changes.rooms():
        await db.execute(_EXPIRE_RECEIPTS, now)


async def _write_records(db: Connection, records: dict[str, RoomRecord]) -> None:
    await db.executemany(_WRITE_RECORD, map(_record_row, records.values()))
    seated = [(record.id, account) for record in records.values() for account in record.accounts]
    await db.execute(_WRITE_SEATS, list(records), *_columns(seated, 2))


def _columns(rows: Iterable[tuple[Any, ...]], width: int) -> list[tuple[Any, ...]]:
    return list(zip(*rows, strict=True)) or [()] * width
