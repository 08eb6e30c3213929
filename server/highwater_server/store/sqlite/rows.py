"""The statements that write a commit's rows, within its transaction."""

import sqlite3

import attrs

from highwater_server.store.interface import DAILY_ROWS, Changes, DailyRow, RoomRecord

ROOM_COLUMNS = {"rooms": "id", "origins": "room", "history": "room", "seats": "room"}
_WRITE_RECORD = """
    INSERT INTO rooms
        (id, game, status, listed, channel, wake_at, listing, seq, snapshot, maker, size)
    VALUES (
        :id, :game, :status, :listed, :channel, :wake_at, :listing, :seq, :snapshot, :maker,
        :added + length(:snapshot)
    )
    ON CONFLICT (id) DO UPDATE
    SET status = :status, wake_at = :wake_at, listing = :listing, seq = :seq, snapshot = :snapshot,
        size = size - length(snapshot) + excluded.size
"""


def write_record(db: sqlite3.Connection, record: RoomRecord, added: int) -> None:
    db.execute(_WRITE_RECORD, attrs.asdict(record, recurse=False) | {"added": added})
    db.execute("DELETE FROM seats WHERE room = ?", (record.id,))
    for account in record.accounts:
        db.execute("INSERT INTO seats VALUES (?, ?)", (record.id, account))


def remove_room(db: sqlite3.Connection, room_id: str) -> None:
    for table, column in ROOM_COLUMNS.items():
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (room_id,))


def write_unrelated_to_rooms(db: sqlite3.Connection, changes: Changes, now: int) -> None:
    for key, document in changes.documents.items():
        if document is None:
            db.execute("DELETE FROM documents WHERE key = ?", (key,))
        else:
            db.execute("INSERT OR REPLACE INTO documents VALUES (?, ?)", (key, document))
    for daily in changes.daily:
        _write_daily(db, daily)
    db.execute("DELETE FROM receipts WHERE expires_at < ?", (now,))
    db.executemany(
        "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)",
        [(receipt.key, receipt.expires_at, receipt.reply) for receipt in changes.receipts],
    )


def _write_daily(db: sqlite3.Connection, row: DailyRow) -> None:
    db.execute(
        "INSERT INTO daily VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (game, day, bot, name) "
        "DO UPDATE SET score = excluded.score, at = excluded.at WHERE excluded.score > score",
        row,
    )
    db.execute(
        "DELETE FROM daily WHERE rowid IN (SELECT rowid FROM daily WHERE game = ? AND day = ? "
        "AND bot = ? ORDER BY score DESC, at, name LIMIT -1 OFFSET ?)",
        (*row[:3], DAILY_ROWS),
    )
    db.execute("DELETE FROM daily WHERE game = ? AND day <= ?", (row.game, row.expired_day))
