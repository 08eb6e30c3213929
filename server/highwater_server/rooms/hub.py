"""All rooms: making them, loading them on demand, and letting idle ones go."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from typing import Any

import attrs

from highwater_games.registry import game_names
from highwater_games.running import AnyGame
from highwater_protocol.errors import Close, Code, Refusal
from highwater_server import credentials
from highwater_server.clock import Clock, Periodic
from highwater_server.rooms import saving
from highwater_server.rooms.attendance import pause_for_absence
from highwater_server.rooms.house_bots import HouseBots
from highwater_server.rooms.journal import Journal, unavailable
from highwater_server.rooms.room import Room, no_such_room
from highwater_server.rooms.seat import Seat
from highwater_server.rooms.setup import Setup, prepare_sequel
from highwater_server.rooms.table import Table
from highwater_server.rooms.ticker import Ticker
from highwater_server.rooms.workshop import Workshop
from highwater_server.settings import Limits
from highwater_server.store.interface import AT_ONCE, Store, StoreError

_log = logging.getLogger(__name__)

_SWEEP_MS = 2000
_IDLE_MS = 30_000
_WAKE_AHEAD_MS = 2 * _SWEEP_MS
"""Rooms are loaded this long before their deadline, so that their own timer meets it exactly."""
_PARK_AHEAD_MS = 60_000
_ROOMS_AT_ONCE = 16
"""Parked or woken between two looks at the sockets."""
_SHUTDOWN_SNAPSHOTS = 2000
"""The journal has every room anyway; a snapshot only spares the next start some work."""
_FAILED = ("stop", "error", "The game stopped because of a fault in its code.")


class Hub:
    def __init__(self, store: Store, clock: Clock, limits: Limits) -> None:
        self.store, self.clock, self.limits = store, clock, limits
        self.journal = Journal(store, clock, self._drop_unsaved)
        self.ticker = Ticker(clock, limits.steps_per_s)
        self.house_bots = HouseBots()
        self.workshop = Workshop()
        self.rooms: dict[str, Room] = {}
        self.closing = False
        self.on_arranged_end: Callable[[str], None] = lambda _: None
        """Told the id of a ladder or tournament room that has finished, before that is stored."""
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._failed: set[str] = set()
        self._dropped: set[str] = set()
        """Rooms that the store believes to be in memory, and so would never wake."""
        self._sweeps = Periodic(clock, _SWEEP_MS, self._start_sweep)
        self._start_sweep()

    @contextlib.asynccontextmanager
    async def visit(self, room_id: str) -> AsyncIterator[Room]:
        """Use a room. Leaving waits for its changes to be stored, even with a refusal in hand."""
        room = await self._find(room_id.upper())
        room.visitors += 1
        try:
            room.catch_up(self.clock.now())
            yield room
        finally:
            room.visitors -= 1
            room.used_at = self.clock.now()
            await room.outbox.saved()

    async def create(self, setup: Setup, game: AnyGame, seated: Sequence[Seat]) -> Room:
        """The new room is in the open batch when this returns: await its `saved`."""
        if len(self.rooms) >= self.limits.rooms_in_memory:
            self._make_space()
        while await self.store.room(setup.id) or setup.id in self.rooms:
            setup = attrs.evolve(setup, id=credentials.new_room_id())
        self._require_open()
        now = self.clock.now()
        room = self.rooms[setup.id] = Room(Table.new(setup, game, seated, now), self, parked=False)
        room.save(origin=True)
        room.schedule.update(now)
        return room

    def start_sequel(self, room: Room) -> asyncio.Task[None]:
        """Make the rematch, or the next day, and point the room's `next` at it."""
        return self.run_once("sequel", room.id, self._make_sequel(room))

    def forget(self, room: Room, *, game_failed: bool = False) -> None:
        if self.rooms.get(room.id) is room:
            del self.rooms[room.id]
        if game_failed:
            self._failed.add(room.id)
            self._dropped.add(room.id)

    def run_once(self, job: str, key: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start some work in the background, or return the same work that is under way."""
        if (task := self._tasks.get((job, key))) is not None and not task.done():
            work.close()
            return task

        def finished(task: asyncio.Task[None]) -> None:
            if self._tasks.get((job, key)) is task:
                del self._tasks[job, key]
            error = None if task.cancelled() else task.exception()
            if error is not None and not isinstance(error, Refusal):
                trace = None if isinstance(error, StoreError) else error
                _log.error("%s %s failed: %s", job, key, error, exc_info=trace)

        task = self._tasks[job, key] = asyncio.create_task(work)
        task.add_done_callback(finished)
        return task

    async def settle(self) -> None:
        """Wait until the work under way is done and stored."""
        await self.journal.drain()
        while self._tasks:
            await asyncio.wait(list(self._tasks.values()))
            await self.journal.drain()

    async def close(self) -> None:
        self.closing = True
        self._sweeps.cancel()
        self.ticker.cancel()
        await self.house_bots.close()
        await self.journal.drain()
        rooms, restarting = list(self.rooms.values()), unavailable("the server is restarting")
        for room in rooms:
            room.outbox.when_saved(lambda room: room.abandon(Close.RESTART, restarting), room)
            room.gone = restarting
        for room in rooms[:_SHUTDOWN_SNAPSHOTS]:
            with contextlib.suppress(Refusal):
                room.save()
        await self.settle()
        await self.journal.close()
        self.workshop.close()

    def _require_open(self) -> None:
        if self.closing:
            raise unavailable("the server is restarting")

    async def _find(self, room_id: str) -> Room:
        self._require_open()
        while (room := self.rooms.get(room_id)) is None:
            if not credentials.is_room_id(room_id):
                raise no_such_room()
            await asyncio.shield(self.run_once("load", room_id, self._load(room_id)))
        return room

    async def _load(self, room_id: str) -> None:
        await self.journal.drain()  # the room's last changes may still be on their way
        stored = await self.store.room(room_id)
        if stored is None:
            self._failed.discard(room_id)
            raise no_such_room()
        with saving.reading(room_id):
            runs = saving.entries_of(self.store, room_id, stored.seq)
            entries = [entry async for run in runs for entry in run]
            setup = saving.Origin.of(stored).setup
        self._require_open()
        if setup.game not in game_names():
            raise unavailable(f"this room's game, {setup.game}, is no longer installed")
        table = None
        if room_id not in self._failed:
            try:
                table, amendments = saving.restore(setup, stored, entries)
                room = Room(table, self, parked=stored.wake_at not in (None, AT_ONCE))
            except Exception:
                _log.exception("the game in room %s cannot be restored", room_id)
                table = None
        if table is None:
            with saving.reading(room_id):
                picture = saving.restore_picture(setup, stored, entries)
            room = Room(picture, self, parked=False)
        self.rooms[room_id] = room
        self._failed.discard(room_id)
        if table is None and room.table.progress.status != "finished":
            room.submit(_FAILED)
        elif table is not None and amendments:
            room.submit(("amend", amendments))
        if room.table.tick_rate():
            pause_for_absence(room)
        room.schedule.update(self.clock.now())
        await room.outbox.saved()  # else a full disk would have `_find` load and lose it for ever

    async def _make_sequel(self, room: Room) -> None:
        progress = room.table.progress
        setup, game = await self.workshop.run(
            "sequels", prepare_sequel, room.table.setup, progress.steps_per_s
        )
        if room.gone is None and progress.next is None:
            players = [seat.again() for seat in progress.seats[: setup.needed_seats] if seat]
            sequel = await self.create(setup, game, players[1:] + players[:1])
            room.submit(("next", sequel.id))

    def _drop_unsaved(self, room_ids: set[str]) -> None:
        self._dropped |= room_ids
        for room_id in room_ids:
            if (room := self.rooms.pop(room_id, None)) is not None:
                room.abandon(Close.BUSY, unavailable())

    def _make_space(self) -> None:
        until = self.clock.now() + _PARK_AHEAD_MS
        idle = next((room for room in self.rooms.values() if room.is_idle(until)), None)
        if idle is None:
            message = "this server has as many rooms in use as it allows; try again shortly"
            raise Refusal(Code.RATE_LIMITED, message, retry_after=10)
        idle.park()

    def _start_sweep(self) -> None:
        self.journal.batch()  # records the time, so that a crash takes back only a moment of it
        self.run_once("sweep", "", self._sweep())

    async def _sweep(self) -> None:
        dropped, self._dropped = self._dropped, set()
        await self._wake(list(dropped))
        tried: set[str] = set()
        while self.journal.healthy and not self.closing:
            by = self.clock.now() + _WAKE_AHEAD_MS
            due = await self.store.due(by, len(tried) + _ROOMS_AT_ONCE)
            if not (fresh := [room_id for room_id in due if room_id not in tried]):
                break
            tried.update(await self._wake(fresh))
            await self.journal.drain()
        await self._park_idle()

    async def _wake(self, room_ids: list[str]) -> list[str]:
        """Returns the rooms that could not be woken."""
        stuck = []
        for room_id in room_ids:
            try:
                room = await self._find(room_id)
                room.catch_up(self.clock.now())
                room.hold()
                # Its players may be on their way back, so it stays unless memory is short.
                crowded = len(self.rooms) > self.limits.rooms_in_memory // 2
                if crowded and room.is_idle(self.clock.now() + _PARK_AHEAD_MS):
                    room.park()
            except Exception as error:  # logged already, by the load or by the room
                if not (isinstance(error, Refusal) and error.code == Code.NO_SUCH_ROOM):
                    stuck.append(room_id)
        return stuck

    async def _park_idle(self) -> None:
        now, parked = self.clock.now(), 0
        for room in [room for room in self.rooms.values() if not room.audience]:
            unused = room.gone is None and now - room.used_at >= _IDLE_MS
            if unused and room.is_idle(now + _PARK_AHEAD_MS):
                with contextlib.suppress(Refusal):
                    room.park()
                parked += 1
                if parked % _ROOMS_AT_ONCE == 0:
                    await asyncio.sleep(0)
