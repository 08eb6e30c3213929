"""Making a sound data file from all that can be read of a damaged one, and naming the rest."""

import contextlib
import itertools
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from highwater_protocol.codec import unpack
from highwater_server.store.interface import Damaged, StoreError
from highwater_server.store.sqlite.file import (
    MIGRATIONS,
    is_damage,
    migrate_file,
    open_to_read,
    require_ours,
)
from highwater_server.store.sqlite.packing import pack_run, unpack_origin, unpack_run
from highwater_server.store.sqlite.rows import ROOM_COLUMNS
from highwater_server.store.sqlite.store import REMOVAL

UNREADABLE = "unreadable"
"""Only in a copy of a damaged PostgreSQL database: the names of the tables that lack rows."""

_NONSENSE = (zlib.error, ValueError, TypeError)
_DERIVED = "makers"
_NOT_MISSED = ("abandoned", "seats", "service", *ROOM_COLUMNS)
"""What these lack is made good, or shows as a lost room."""
_CONTENTS = {
    "tail": "the latest moves of some games that were under way",
    "entries": "some moves",
    "receipts": "some replies that were kept for repeated requests",
    "documents": "some of the arena's records",
}


def has_lost_rows(path: Path) -> bool:
    """For a file that passes SQLite's check, which sees nothing wrong with zeros in a value."""
    with contextlib.closing(open_to_read(path)) as db:
        return UNREADABLE in _tables(db) or any(
            _readable_up_to(db, room) != _filed_up_to(db, room) for room in _room_ids(db)
        )


def salvage(source: Path, target: Path) -> list[str]:
    """Write a new file, and return what it lacks. The source is only read."""
    try:
        with (
            contextlib.closing(open_to_read(source)) as old,
            contextlib.closing(sqlite3.connect(target, isolation_level=None)) as new,
        ):
            if not require_ours(old, source):
                raise Damaged(f"{source} is damaged, or is not Highwater's data (it is empty)")
            new.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF")
            migrate_file(new, MIGRATIONS[: old.execute("PRAGMA user_version").fetchone()[0]])
            new.execute("BEGIN")
            lost = [*_copy_tables(old, new), *_mend_rooms(new)]
            new.execute("COMMIT")
            new.executescript("PRAGMA incremental_vacuum")
            return list(dict.fromkeys(lost))
    except sqlite3.Error as error:
        if is_damage(error):
            raise Damaged(f"{source} is too damaged to read ({error})") from None
        raise StoreError(f"cannot copy {source} to {target.parent}: {error}") from None


def _copy_tables(old: sqlite3.Connection, new: sqlite3.Connection) -> Iterator[str]:
    service = new.execute("SELECT * FROM service").fetchone()
    new.execute("DELETE FROM service")
    lacking = []
    if UNREADABLE in _tables(old):
        lacking = [name for (name,) in old.execute(f"SELECT * FROM {UNREADABLE}")]
    for table, definition in _tables(new).items():
        if table == _DERIVED:
            continue
        rows = _rows_by_key(old, table) if "WITHOUT ROWID" in definition else _rows(old, table)
        for row in rows:
            if isinstance(row, tuple):
                _insert(new, table, row)
            elif table == "documents" and row:
                yield f"the arena's record {row}"
            else:
                lacking.append(table)
    if not new.execute("SELECT * FROM service").fetchone():
        _insert(new, "service", service)
    for table in lacking:
        if table not in _NOT_MISSED:
            yield _CONTENTS.get(table, f"some of the {table}")


def _rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...] | str]:
    """Each row, or in place of an unreadable one its key, which is empty if that is lost too.

    A scan stops at a damaged page. So rows are found from both ends of the table and of its
    index, and are then read one by one.
    """
    keys: dict[int, str] = {}
    by_rowid = f"SELECT rowid, '' FROM {table} NOT INDEXED ORDER BY rowid"
    scans = [by_rowid]
    for (key,) in db.execute(f"SELECT name FROM pragma_index_info('{_index_of(table)}') LIMIT 1"):
        scans.append(f"SELECT rowid, {key} FROM {table} INDEXED BY {_index_of(table)} ORDER BY 2")
    whole = False
    for sql, direction in itertools.product(scans, ("", "DESC")):
        with _up_to_damage():
            for rowid, key in db.execute(f"{sql} {direction}"):
                keys[rowid] = key
            whole = True
    rowids = sorted(keys)
    if not whole:
        yield ""
        rowids = list(range(rowids[0] - 1, rowids[-1] + 2)) if rowids else []
    for rowid in rowids:
        found: list[Any] = [str(keys.get(rowid, ""))]
        with _up_to_damage():
            found = db.execute(f"SELECT * FROM {table} WHERE rowid = ?", (rowid,)).fetchall()
        yield from found


def _rows_by_key(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...] | str]:
    for direction in ("", "DESC"):
        with _up_to_damage():
            yield from db.execute(f"SELECT * FROM {table} ORDER BY 1 {direction}")
            return
    yield ""


def _take_tail(db: sqlite3.Connection, tail: dict[str, dict[int, bytes]]) -> Iterator[str]:
    """Move the tail's entries into a map, by room and `seq`."""
    for now, packed in db.execute("SELECT now, entries FROM tail ORDER BY position").fetchall():
        db.execute("UPDATE service SET now = max(now, ?)", (now,))
        try:
            for room, seq, entry in unpack(packed):
                tail[room][seq] = entry
                if seq == REMOVAL:
                    del tail[room]
        except _NONSENSE:
            yield _CONTENTS["tail"]
    db.execute("DELETE FROM tail")


def _mend_rooms(db: sqlite3.Connection) -> Iterator[str]:
    """Keep each room that is whole as far as its snapshot, up to its first missing entry."""
    tail: dict[str, dict[int, bytes]] = defaultdict(dict)
    yield from _take_tail(db, tail)
    deleted = set()
    if "abandoned" in _tables(db):
        deleted = {room for (room,) in db.execute("SELECT id FROM abandoned")}
        db.execute("DELETE FROM abandoned")
    for room in _room_ids(db):
        if room in deleted or (seq := _readable_up_to(db, room)) is None:
            for table, column in ROOM_COLUMNS.items():
                db.execute(f"DELETE FROM {table} WHERE {column} = ?", (room,))
            if room not in deleted:
                yield f"room {room}"
            continue
        last, run = max([_filed_up_to(db, room), *tail[room]]), []
        db.execute("DELETE FROM history WHERE room = ? AND last_seq > ?", (room, seq))
        while seq + 1 in tail[room]:
            run.append(tail[room][seq := seq + 1])
        if run:
            _insert(db, "history", (room, seq, pack_run(run)))
        if seq < last:
            yield f"the moves of room {room} after seq {seq}"


def _readable_up_to(db: sqlite3.Connection, room: str) -> int | None:
    """The last `seq` to which the room's history is whole. None if the room cannot be loaded."""
    seq = 0
    with contextlib.suppress(*_NONSENSE):
        sql = "SELECT last_seq, entries FROM history WHERE room = ? ORDER BY last_seq"
        for last_seq, run in db.execute(sql, (room,)):
            if seq + len(unpack_run(run)) != last_seq:
                break
            seq = last_seq
    with contextlib.suppress(*_NONSENSE):
        sql = "SELECT seq, snapshot, origins.* FROM rooms JOIN origins ON room = id WHERE id = ?"
        snapshot_seq, snapshot, _, origin, *packed = db.execute(sql, (room,)).fetchone()
        unpack(snapshot), unpack(unpack_origin(origin, any(packed)))
        return seq if seq >= snapshot_seq else None
    return None


def _filed_up_to(db: sqlite3.Connection, room: str) -> int:
    sql = "SELECT coalesce(max(last_seq), 0) FROM history WHERE room = ?"
    return int(db.execute(sql, (room,)).fetchone()[0])


def _room_ids(db: sqlite3.Connection) -> list[str]:
    """All that any table knows of."""
    sql = " UNION ".join(f"SELECT {column} FROM {table}" for table, column in ROOM_COLUMNS.items())
    return [room for (room,) in db.execute(sql)]


def _tables(db: sqlite3.Connection) -> dict[str, str]:
    sql = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return dict(db.execute(sql))


def _index_of(table: str) -> str:
    return f"sqlite_autoindex_{table}_1"


def _insert(db: sqlite3.Connection, table: str, row: tuple[Any, ...]) -> None:
    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


@contextlib.contextmanager
def _up_to_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # Python's own error, for text that is not UTF-8, has no code.
        if hasattr(error, "sqlite_errorname") and not is_damage(error):
            raise
