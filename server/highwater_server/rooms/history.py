"""A room's past, as a replay and as a log. Both are read from the journal, not played again."""

import asyncio
from collections.abc import AsyncIterator

from highwater_games.engine.transcripts import RoomLog, replay_header, replay_line
from highwater_protocol.codec import unpack
from highwater_server.rooms.room import no_such_room
from highwater_server.rooms.saving import Entry, Origin, entries_of
from highwater_server.store.interface import Store

_ENTRIES_AT_ONCE = 100


async def origin_of(store: Store, room_id: str) -> Origin:
    if (stored := await store.room(room_id)) is None:
        raise no_such_room()
    return Origin.of(stored)


async def replay(store: Store, origin: Origin, seq: int, *, finished: bool) -> AsyncIterator[bytes]:
    """JSON Lines: a header with the first state, then each diff up to `seq`."""
    yield replay_header(origin.setup, origin.state, finished=finished)
    async for entries in _entries(store, origin.setup.id, seq):
        yield b"".join(replay_line(unpack(e.frame), e.at - origin.at) for e in entries)


async def log(store: Store, origin: Origin, seq: int) -> AsyncIterator[bytes]:
    """One line for each move, change of score, event and ending, after its `seq` and time."""
    room_log = RoomLog(origin.setup, origin.state)
    yield room_log.title().encode()
    async for entries in _entries(store, origin.setup.id, seq):
        lines = (room_log.lines(e.change, unpack(e.frame), e.at - origin.at) for e in entries)
        yield "".join(lines).encode()


async def _entries(store: Store, room_id: str, seq: int) -> AsyncIterator[list[Entry]]:
    async for run in entries_of(store, room_id, 0):
        run = run[:seq]
        for start in range(0, len(run), _ENTRIES_AT_ONCE):
            yield run[start : start + _ENTRIES_AT_ONCE]
            await asyncio.sleep(0)  # a long download must not hold up play
        seq -= len(run)
        if seq == 0:
            return
