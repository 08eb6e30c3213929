"""Small changes to give a store, and ways to read them back."""

import contextlib
import sqlite3

from highwater_server.store.interface import Changes, RoomRecord


def record(room, seq=0, **fields):
    usual = {"game": "duel", "status": "playing", "listed": True, "channel": False, "wake_at": None}
    usual["snapshot"] = f"{room} at {seq}".encode()
    return RoomRecord(id=room, seq=seq, listing=room.encode(), **usual | fields)


def opening(*rooms, **fields):
    return Changes(
        origins={room: f"{room} began".encode() for room in rooms},
        records={room: record(room, **fields) for room in rooms},
    )


def texts(room, first, last):
    return [f"{room} {seq}".encode() for seq in range(first, last + 1)]


def moves(room, first, last=None, *, snapshot=False):
    last = last or first
    entries = [(room, seq, text) for seq, text in enumerate(texts(room, first, last), first)]
    return Changes(entries, records={room: record(room, last)} if snapshot else {})


async def all_entries(store, room, after=0):
    entries = []
    while run := await store.entries(room, after + len(entries)):
        entries += run
    return entries


def run_sql(file, sql, *values):
    with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as db:
        return db.execute(sql, values).fetchall()
