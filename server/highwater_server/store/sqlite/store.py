"""The SQLite store.

A commit appends one row to `tail`, however many rooms it touches, so it dirties one page where
a row for each room would dirty one page each. Entries wait there, and in memory, until their
room's next snapshot files them in `history` as one compressed run.
"""

import asyncio
import contextlib
import sqlite3
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

import attrs

from highwater_protocol.codec import pack, unpack
from highwater_protocol.rest import LobbyQuery
from highwater_server.store.interface import (
    AT_ONCE,
    ROOM_BYTES,
    Changes,
    DailyRow,
    Damaged,
    EntryRow,
    RoomFilter,
    Space,
    StoredRoom,
    StoreError,
)
from highwater_server.store.sqlite.backup import copy_in_steps
from highwater_server.store.sqlite.file import FILE_NAME, explain, is_damage, open_database
from highwater_server.store.sqlite.packing import pack_origin, pack_run, unpack_origin, unpack_run
from highwater_server.store.sqlite.rows import remove_room, write_record, write_unrelated_to_rooms
from highwater_server.store.sqlite.space import FileSpace, make_room_to_open
from highwater_server.store.sqlite.writeback import Writeback

_TAIL_ROWS = 40_000
_TAIL_ENTRIES = 100_000
"""A room's entries move to `history` without a snapshot once this many others follow them, so that
the tail can be cut. That bounds memory, and the work of a restart."""

_FILED_AT_ONCE = 8
_SCANNED_AT_ONCE = 500

REMOVAL = 0
"""The `seq` of a mark in the tail: the entries before it belong to an earlier room of that id."""

_KEPT = "id NOT IN abandoned"


@attrs.define
class _Unfiled:
    first_row: int
    appended_before: int
    last_seq: int
    entries: list[bytes]


class SqliteStore:
    """Runs on the event loop: a commit takes less time than handing it to a thread would."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        make_room_to_open(folder)
        self._db = open_database(folder)
        self._space = FileSpace(self._db, self._path)
        self._log = self._path.with_name(f"{FILE_NAME}-wal")
        self._writeback: Writeback | None = Writeback(self._log)
        self._unfiled: dict[str, _Unfiled] = {}  # in the order of their first rows
        self._appended = 0
        self._next_row = 1
        try:
            with self._translating():
                self.opened_at: int = self._recover()
                self.salt: bytes = self._db.execute("SELECT salt FROM service").fetchone()[0]
                self._space.make_shrinkable()
                self._space.make_reserve()
        except StoreError:
            self._db.close()
            raise

    def require_current(self) -> None:
        """The file's lock is this server's lease of everything, and it does not lapse."""

    async def lease(self, name: str) -> None:
        """This server has every lease."""

    async def claim(self, room_id: str) -> StoredRoom | None:
        return await self.room(room_id)

    async def commit(self, changes: Changes, now: int) -> None:
        if self._writeback is not None:
            self._writeback.count_commit()
        overdue = self._overdue_rooms()
        try:
            if changes.removed:
                self._commit_removal(changes, now)
                return
            self._space.require_reserve()
            if overdue or not changes.is_only_entries():
                self._commit_everything(changes, now, [*changes.records, *overdue])
            else:
                self._append_to_tail(changes.entries, now)
                self._remember(self._next_row, changes.entries)
        except sqlite3.Error as error:
            self._roll_back()
            raise explain(self._path, error) from None

    async def room(self, room_id: str) -> StoredRoom | None:
        rows = self._select(
            "SELECT origin, packed, snapshot, seq, wake_at FROM rooms JOIN origins ON room = id "
            "WHERE id = ?1 AND ?1 NOT IN abandoned",
            room_id,
        )
        with self._translating():
            return StoredRoom(unpack_origin(*rows[0][:2]), *rows[0][2:]) if rows else None

    async def entries(self, room_id: str, after: int) -> list[bytes]:
        rows = self._select(
            "SELECT last_seq, entries FROM history WHERE room = ? AND last_seq > ? "
            "ORDER BY last_seq LIMIT 1",
            room_id,
            after,
        )
        if rows:
            with self._translating():
                last_seq, run = rows[0][0], unpack_run(rows[0][1])
        elif (unfiled := self._unfiled.get(room_id)) and unfiled.last_seq > after:
            last_seq, run = unfiled.last_seq, unfiled.entries
        else:
            return []
        return list(run[after - last_seq :])

    async def lobby(self, query: LobbyQuery, before: int | None) -> list[tuple[int, bytes]]:
        filters = {"game = ?": query.game, "status = ?": query.status, "position < ?": before}
        chosen = {test: value for test, value in filters.items() if value is not None}
        where = " AND ".join(["listed AND channel" if query.channel else "listed", _KEPT, *chosen])
        index = "INDEXED BY lobby_channels" if query.channel else ""
        return self._select(
            f"SELECT position, listing FROM rooms {index} WHERE {where} "
            "ORDER BY position DESC LIMIT ?",
            *chosen.values(),
            query.limit + 1,
        )

    async def due(self, by: int, limit: int) -> list[str]:
        sql = f"SELECT id FROM rooms WHERE wake_at <= ? AND {_KEPT} ORDER BY wake_at LIMIT ?"
        return [room_id for (room_id,) in self._select(sql, by, limit)]

    async def receipt(self, key: bytes) -> bytes | None:
        rows = self._select("SELECT reply FROM receipts WHERE key = ?", key)
        return rows[0][0] if rows else None

    async def rooms_of(self, account: str, limit: int) -> list[str]:
        sql = (
            f"SELECT id FROM seats JOIN rooms ON id = room WHERE account = ? AND {_KEPT} "
            "ORDER BY position DESC LIMIT ?"
        )
        return [room_id for (room_id,) in self._select(sql, account, limit)]

    async def documents(self, first: str, end: str, limit: int) -> list[tuple[str, bytes]]:
        sql = "SELECT * FROM documents WHERE key >= ? AND key < ? ORDER BY key DESC LIMIT ?"
        return self._select(sql, first, end, limit)

    async def daily_rows(self, game: str, day: str) -> list[DailyRow]:
        sql = "SELECT * FROM daily WHERE game = ? AND day = ? ORDER BY score DESC, at, name"
        return [DailyRow(*row) for row in self._select(sql, game, day)]

    async def all_rooms(
        self, wanted: RoomFilter, before: int | None, limit: int
    ) -> list[tuple[int, bool, bytes]]:
        """No index serves these filters, since every new room would pay for it. So this reads a
        stretch of the table at a time, and lets rooms play in between."""
        chosen = wanted.chosen()
        tests = "".join(f" AND {column} = ?" for column in chosen)
        sql = (
            "SELECT position, listed, listing FROM rooms WHERE position >= ? AND position < ?"
            f"{tests} AND {_KEPT} ORDER BY position DESC LIMIT ?"
        )
        found: list[Any] = []
        end = 2**62 if before is None else before
        while end and len(found) < limit:
            start = 0 if wanted.id else self._start_of_stretch(end)
            found += self._select(sql, start, end, *chosen.values(), limit - len(found))
            end = start
            await asyncio.sleep(0)
        return [(position, bool(listed), listing) for position, listed, listing in found]

    async def stored_by(self, maker: str) -> int:
        rows = self._select("SELECT size FROM makers WHERE maker = ?", maker)
        return rows[0][0] if rows else 0

    async def space(self) -> Space:
        with self._translating():
            return self._space.measure()

    async def shrink(self) -> None:
        with self._translating():
            await self._space.shrink()

    async def back_up(self, path: Path) -> None:
        try:
            await copy_in_steps(self._db, path)
        except sqlite3.Error as error:
            raise StoreError(f"cannot copy the database to {path.parent}: {error}") from None

    def empty_tail(self) -> None:
        """File every entry in `history`, for a reader that knows nothing of the tail."""
        with self._translating():
            self._commit_everything(Changes(), self.opened_at, list(self._unfiled))

    async def close(self) -> None:
        if self._writeback is not None:
            self._writeback.finish()
        self._space.drop_reserve()
        self._db.close()

    def _start_of_stretch(self, end: int) -> int:
        [(last,)] = self._select("SELECT max(position) FROM rooms WHERE position < ?", end)
        return max(0, int(last or 0) - _SCANNED_AT_ONCE)

    def _recover(self) -> int:
        now: int = self._db.execute("SELECT now FROM service").fetchone()[0]
        filed: dict[str, int | None] = {}
        for row, row_now, packed in self._db.execute("SELECT * FROM tail ORDER BY position"):
            now = max(now, row_now)
            waiting, entries = [], unpack(packed)
            for room_id, seq, entry in entries:
                if room_id not in filed:
                    filed[room_id] = self._filed_up_to(room_id)
                if seq == REMOVAL:
                    self._unfiled.pop(room_id, None)
                elif (last_filed := filed[room_id]) is not None and seq > last_filed:
                    waiting.append((room_id, seq, entry))
            self._remember(row, waiting)
            self._appended += len(entries) - len(waiting)
        sql = f"UPDATE rooms SET wake_at = ? WHERE wake_at IS NULL AND {_KEPT}"
        self._db.execute(sql, (AT_ONCE,))
        return now

    def _filed_up_to(self, room_id: str) -> int | None:
        """None if the room has been removed."""
        row = self._db.execute(
            "SELECT (SELECT coalesce(max(last_seq), 0) FROM history WHERE room = id) "
            "FROM rooms WHERE id = ?1 AND ?1 NOT IN abandoned",
            (room_id,),
        ).fetchone()
        return None if row is None else int(row[0])

    def _append_to_tail(self, entries: list[EntryRow], now: int) -> None:
        self._db.execute("INSERT INTO tail VALUES (?, ?, ?)", (self._next_row, now, pack(entries)))

    def _remember(self, row: int, entries: list[EntryRow]) -> None:
        self._next_row = row + 1
        for room_id, seq, entry in entries:
            if unfiled := self._unfiled.get(room_id):
                unfiled.last_seq = seq
                unfiled.entries.append(entry)
            else:
                self._unfiled[room_id] = _Unfiled(row, self._appended, seq, [entry])
        self._appended += len(entries)

    def _overdue_rooms(self) -> list[str]:
        overdue: list[str] = []
        for room_id, unfiled in self._unfiled.items():
            crowded = self._appended - unfiled.appended_before > _TAIL_ENTRIES
            too_old = self._next_row - unfiled.first_row > _TAIL_ROWS
            if len(overdue) == _FILED_AT_ONCE or not (crowded or too_old):
                break
            overdue.append(room_id)
        return overdue

    def _commit_removal(self, changes: Changes, now: int) -> None:
        """Removing is the cure for a full disk and for a damaged room, so it must survive both."""
        to_file = list(changes.records)
        try:
            self._commit_everything(changes, now, to_file)
        except sqlite3.Error as error:
            self._roll_back()
            if is_damage(error):
                damaged = [room for room in changes.removed if not self._can_remove(room)]
                self._commit_everything(changes, now, to_file, damaged)
            else:
                with self._space.using_reserve():
                    self._commit_everything(changes, now, to_file)

    def _can_remove(self, room_id: str) -> bool:
        self._db.execute("BEGIN")
        try:
            remove_room(self._db, room_id)
        except sqlite3.Error as error:
            return not is_damage(error)
        finally:
            self._roll_back()
        return True

    def _roll_back(self) -> None:
        if self._db.in_transaction:
            with contextlib.suppress(sqlite3.Error):
                self._db.execute("ROLLBACK")

    def _commit_everything(
        self, changes: Changes, now: int, to_file: list[str], damaged: Container[str] = ()
    ) -> None:
        """Memory changes only after the transaction has succeeded."""
        db = self._db
        rooms = (*to_file, *changes.origins, *changes.removed)
        leaving: dict[str, list[EntryRow]] = {room: [] for room in rooms}
        staying: list[EntryRow] = []
        for entry in changes.entries:
            leaving.get(entry[0], staying).append(entry)
        oldest_row = next(
            (unfiled.first_row for room, unfiled in self._unfiled.items() if room not in leaving),
            self._next_row,
        )
        db.execute("BEGIN")
        db.execute("UPDATE service SET now = ?", (now,))
        db.execute("DELETE FROM tail WHERE position < ?", (oldest_row,))
        if appended := staying + [(room_id, REMOVAL, b"") for room_id in changes.removed]:
            self._append_to_tail(appended, now)
        db.executemany("UPDATE rooms SET wake_at = NULL WHERE id = ?", zip(changes.held))
        for room_id, fresh in leaving.items():
            if room_id in damaged:
                db.execute("INSERT OR IGNORE INTO abandoned VALUES (?)", (room_id,))
            elif room_id in changes.removed:
                remove_room(self._db, room_id)
            else:
                self._write_room(room_id, changes, fresh)
        write_unrelated_to_rooms(db, changes, now)
        db.execute("COMMIT")
        for room_id in leaving:
            self._unfiled.pop(room_id, None)
        self._remember(self._next_row, staying)

    def _write_room(self, room_id: str, changes: Changes, fresh: list[EntryRow]) -> None:
        added = self._file(room_id, fresh)
        if room_id in changes.origins:
            origin, packed = pack_origin(changes.origins[room_id])
            self._db.execute("INSERT INTO origins VALUES (?, ?, ?)", (room_id, origin, packed))
            added += len(origin) + ROOM_BYTES
        if record := changes.records.get(room_id):
            write_record(self._db, record, added)
        else:
            self._db.execute("UPDATE rooms SET size = size + ? WHERE id = ?", (added, room_id))

    def _file(self, room_id: str, fresh: list[EntryRow]) -> int:
        """Returns the bytes that it added to `history`."""
        waiting = self._unfiled.get(room_id) or _Unfiled(0, 0, 0, [])
        if run := [*waiting.entries, *(entry for _, _, entry in fresh)]:
            last_seq = fresh[-1][1] if fresh else waiting.last_seq
            packed = pack_run(run)
            self._db.execute("INSERT INTO history VALUES (?, ?, ?)", (room_id, last_seq, packed))
            return len(packed)
        return 0

    def _select(self, sql: str, *values: object) -> list[Any]:
        with self._translating():
            return self._db.execute(sql, values).fetchall()

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise explain(self._path, error) from None
        except (zlib.error, ValueError, TypeError) as error:
            raise Damaged(f"{self._path} is damaged ({error})") from None
