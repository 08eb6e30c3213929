"""A room's past, as a replay and as a log. Both are read from the journal, not played again."""

import asyncio
from collections.abc import AsyncIterator

import attrs

from highwater_games.engine.transcripts import RoomLog, replay_header, replay_line
from highwater_protocol.codec import unpack
from highwater_protocol.rest import Viewer
from highwater_server.rooms.room import no_such_room
from highwater_server.rooms.saving import Entry, Origin, entries_of
from highwater_server.store.interface import Store

_ENTRIES_AT_ONCE = 100


async def origin_of(store: Store, room_id: str) -> Origin:
    if (stored := await store.room(room_id)) is None:
        raise no_such_room()
    return Origin.of(stored)


@attrs.frozen
class History:
    """What one viewer may see of a room up to `seq`."""

    _store: Store
    origin: Origin
    seq: int
    finished: bool
    viewer: Viewer

    async def replay(self) -> AsyncIterator[bytes]:
        origin, viewer = self.origin, self.viewer
        yield replay_header(origin.setup, origin.state, viewer, finished=self.finished)
        async for entries in self._entries():
            yield b"".join(replay_line(unpack(e.frame), viewer, e.at - origin.at) for e in entries)

    async def log(self) -> AsyncIterator[bytes]:
        origin = self.origin
        room_log = RoomLog(origin.setup, origin.state, self.viewer, finished=self.finished)
        yield room_log.title().encode()
        async for entries in self._entries():
            lines = (room_log.lines(e.change, unpack(e.frame), e.at - origin.at) for e in entries)
            yield "".join(lines).encode()

    async def _entries(self) -> AsyncIterator[list[Entry]]:
        left = self.seq
        async for run in entries_of(self._store, self.origin.setup.id, 0):
            run = run[:left]
            for start in range(0, len(run), _ENTRIES_AT_ONCE):
                yield run[start : start + _ENTRIES_AT_ONCE]
                await asyncio.sleep(0)  # a long download must not hold up play
            left -= len(run)
            if left == 0:
                return
