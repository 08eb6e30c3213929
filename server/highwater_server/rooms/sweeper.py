"""Bringing rooms into memory when they fall due, and letting idle ones go."""

import asyncio
import contextlib

from highwater_protocol.errors import Code, Refusal
from highwater_server.clock import Periodic
from highwater_server.rooms.hub import PARK_AHEAD_MS, Hub
from highwater_server.store.interface import Elsewhere

_SWEEP_MS = 2000
_IDLE_MS = 30_000
_WAKE_AHEAD_MS = 2 * _SWEEP_MS
"""Rooms are loaded this long before their deadline, so that their own timer meets it exactly."""
_ROOMS_AT_ONCE = 16
"""Parked or woken between two looks at the sockets."""


class Sweeper:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._rounds = Periodic(hub.clock, _SWEEP_MS, self.start)
        self.start()

    def start(self) -> None:
        self._hub.journal.batch()  # records the time, so that a crash takes back only a moment
        self._hub.run_once("sweep", "", self._sweep())

    def cancel(self) -> None:
        self._rounds.cancel()

    async def _sweep(self) -> None:
        hub = self._hub
        dropped, hub.dropped = hub.dropped, set()
        stuck = await self._wake(list(dropped))
        hub.dropped.update(stuck)
        tried: set[str] = set()
        while hub.journal.healthy and not hub.closing:
            by = hub.clock.now() + _WAKE_AHEAD_MS
            due = await hub.store.due(by, len(tried) + _ROOMS_AT_ONCE)
            if not (fresh := [room_id for room_id in due if room_id not in tried]):
                break
            tried.update(await self._wake(fresh))
            await hub.journal.drain()
        await self._park_idle()

    async def _wake(self, room_ids: list[str]) -> list[str]:
        """Returns the rooms that could not be woken."""
        woken = await asyncio.gather(*map(self._wake_one, room_ids))
        return [room_id for room_id, done in zip(room_ids, woken, strict=True) if not done]

    async def _wake_one(self, room_id: str) -> bool:
        hub = self._hub
        try:
            if isinstance(room := await hub.locate(room_id), Elsewhere):
                return True
            room.catch_up(hub.clock.now())
            room.hold()
            # Its players may be on their way back, so it stays unless memory is short.
            crowded = len(hub.rooms) > hub.limits.rooms_in_memory // 2
            if crowded and room.is_idle(hub.clock.now() + PARK_AHEAD_MS):
                room.park()
        except Exception as error:  # logged already, by the load or by the room
            return isinstance(error, Refusal) and error.code == Code.NO_SUCH_ROOM
        return True

    async def _park_idle(self) -> None:
        now, parked = self._hub.clock.now(), 0
        for room in [room for room in self._hub.rooms.values() if not room.audience]:
            unused = room.gone is None and now - room.used_at >= _IDLE_MS
            if unused and room.is_idle(now + PARK_AHEAD_MS):
                with contextlib.suppress(Refusal):
                    room.park()
                parked += 1
                if parked % _ROOMS_AT_ONCE == 0:
                    await asyncio.sleep(0)
