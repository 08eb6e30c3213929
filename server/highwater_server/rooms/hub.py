"""All rooms: making them, and loading them on demand."""

import asyncio
import contextlib
import copy
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from highwater_games.engine import inputs
from highwater_games.engine.machine import Engine
from highwater_games.engine.progress import Progress
from highwater_games.engine.seat import Seat
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.teams import rotations
from highwater_games.registry import game_names
from highwater_games.running import AnyGame
from highwater_protocol.errors import Close, Refusal
from highwater_server import credentials
from highwater_server.clock import ServiceClock
from highwater_server.rooms import saving
from highwater_server.rooms.attendance import pause_for_absence
from highwater_server.rooms.blocking_pool import BlockingPool
from highwater_server.rooms.daily import todays_challenge
from highwater_server.rooms.house_bots import HouseBots
from highwater_server.rooms.journal import Journal, unavailable
from highwater_server.rooms.news import News
from highwater_server.rooms.parting import part
from highwater_server.rooms.recent_states import RecentStates
from highwater_server.rooms.residents import Residents
from highwater_server.rooms.room import Room, no_such_room
from highwater_server.rooms.schedule import Schedule
from highwater_server.rooms.setup import prepare_sequel
from highwater_server.rooms.ticker import Ticker
from highwater_server.settings import Limits
from highwater_server.shares import Lane
from highwater_server.store.interface import (
    AT_ONCE,
    Elsewhere,
    HeldElsewhere,
    Store,
    StoredRoom,
    StoreError,
)
from highwater_server.work_queue import WorkQueue

_log = logging.getLogger(__name__)

T = TypeVar("T")

PARK_AHEAD_MS = 60_000
"""A room with something to do within this time stays in memory."""
_SHUTDOWN_SNAPSHOTS = 2000
"""The journal has every room anyway; a snapshot only spares the next start some work."""
_DRIFT_MS = 100
"""Nodes' clocks differ by less than this unless one has stalled."""
_FAILED = inputs.Stop("error", "The game stopped because of a fault in its code.")


class Hub:
    def __init__(
        self, store: Store, clock: ServiceClock, limits: Limits, *, by_address: bool
    ) -> None:
        self.store, self.clock, self.limits = store, clock, limits
        self.journal = Journal(store, clock, self._drop_unsaved)
        self.ticker = Ticker(clock, limits.steps_per_s)
        self.house_bots = HouseBots()
        self.blocking_pool = BlockingPool()
        self.queue = WorkQueue()
        self.news = News(clock.uptime)
        self.recent_states = RecentStates()
        self._residents = Residents(limits, shared=by_address)
        self.rooms: Mapping[str, Room] = self._residents.rooms
        self.closing = False
        self.why_closing = "the server is restarting"
        self.on_arranged_end: Callable[[str], None] = lambda _: None
        """Told the id of a ladder or tournament room that has finished, perhaps not yet stored."""
        self.admit: Callable[[RoomSetup], Awaitable[None]] | None = None
        """Raises if there is no space for a new room, or its maker has had its share."""
        self.overdrawn: set[str] = set()
        """Makers whose rooms have stored so much that they may grow no further."""
        self._tasks: dict[tuple[str, str], asyncio.Task[Any]] = {}
        self._failed: set[str] = set()
        self.dropped: set[str] = set()
        """Rooms that the store believes to be in memory, and so would never wake."""

    @contextlib.asynccontextmanager
    async def visit(self, room_id: str) -> AsyncIterator[Room]:
        """Use a room. Leaving waits for its changes to be stored, even with a refusal in hand.

        Raises `HeldElsewhere` before the block if another node runs the room.
        """
        room = await self.find(room_id.upper())
        room.visitors += 1
        try:
            room.catch_up(self.clock.now())
            yield room
        finally:
            room.visitors -= 1
            room.used_at = self.clock.now()
            await room.outbox.saved()

    async def peek(self, room_id: str) -> tuple[RoomSetup, Progress]:
        """A room as it is stored now, whichever node runs it."""
        room_id = room_id.upper()
        if not isinstance(await self.locate(room_id), Elsewhere):
            async with self.visit(room_id) as room:
                return room.setup, copy.deepcopy(room.engine.progress)
        engine = await self.read_stored(room_id)
        return engine.setup, engine.progress

    async def read_stored(self, room_id: str) -> Engine:
        """Without loading the room or running its game, so it can only be looked at."""
        if (stored := await self.store.room(room_id)) is None:
            raise no_such_room()
        setup, entries = await saving.read_since_snapshot(self.store, room_id, stored)
        with saving.reading(room_id):
            return saving.restore_without_rules(setup, stored, entries)

    def attended(self) -> set[str]:
        """The waiting rooms whose players are connected here, to the room or to a feed."""
        listed = (room for room in self.rooms.values() if room.setup.listed)
        waiting = (room for room in listed if room.engine.progress.status == "waiting")
        in_use = {room.id for room in waiting if room.audience.players or room.audience.pollers}
        return in_use.union(*self.news.awaited.values())

    async def create(self, setup: RoomSetup, game: AnyGame, seated: Sequence[Seat]) -> Room:
        """The new room is in the open batch when this returns: await its `saved`."""
        if self.admit is not None:
            await self.admit(setup)
        while await self.store.room(setup.id) or setup.id in self.rooms:
            setup = attrs.evolve(setup, id=credentials.new_room_id())
        self.require_open()
        self.make_space(setup)
        now, setup = self.clock.now(), attrs.evolve(setup, made_at=int(time.time()))
        room = Room(Engine.new(setup, game, seated, now), self, parked=False)
        self._residents.add(room)
        room.save(origin=True)
        room.announce()
        room.schedule.update(now)
        return room

    def add_played(self, played: saving.PlayedRoom) -> None:
        """Put a finished room in the open batch. Its id must be free."""
        room = Room(played.engine, self, parked=False)
        with contextlib.suppress(Refusal):  # it is idle, and so the first to make way for another
            self.make_space(room.setup)
        self._residents.add(room)
        changes = room.outbox.changes()
        changes.origins[room.id] = played.origin
        changes.entries += [(room.id, seq, entry) for seq, entry in enumerate(played.entries, 1)]
        room.save()
        room.schedule.update(self.clock.now())

    async def erase(self, room_id: str) -> None:
        """Remove a room that an attempt to load has just found to be damaged."""
        self.journal.changes().removed.append(room_id)
        await self.journal.stored()

    def make_space(self, setup: RoomSetup) -> None:
        """Raises unless one more room like this may be in use."""
        self._residents.make_space(setup, self.clock.now() + PARK_AHEAD_MS)

    def lane(self, owner: str, kind: str, room_id: str = "", token: str | None = None) -> Lane:
        """An address has a lane for each kind of work, room and seat. Only those that exist count,
        since a new lane goes first. `token` is a digest."""
        if (room := self.rooms.get(room_id.upper())) is None:
            return Lane(owner, kind)
        return Lane(owner, (kind, room.id, room.engine.progress.seat_of(token, None)))

    def schedule_for(self, room: Room) -> Schedule:
        return Schedule(room, self)

    def start_sequel(self, room: Room, *, same_seed: bool = False) -> asyncio.Task[None]:
        """Make the rematch, or the next day, and point the room's `next` at it."""
        return self.run_once("sequel", room.id, self._make_sequel(room, same_seed=same_seed))

    def forget(self, room: Room, *, game_failed: bool = False) -> None:
        if self.rooms.get(room.id) is room:
            self._residents.remove(room)
        if game_failed:
            self._failed.add(room.id)
            self.dropped.add(room.id)

    def run_once(self, job: str, room_id: str, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start some work in the background, or return the same work that is under way.

        `room_id` is empty for work that is for no one room.
        """
        if (task := self._tasks.get((job, room_id))) is not None and not task.done():
            work.close()
            return task

        def finished(task: asyncio.Task[T]) -> None:
            if self._tasks.get((job, room_id)) is task:
                del self._tasks[job, room_id]
            error = None if task.cancelled() else task.exception()
            expected = (Refusal, StoreError) if self.closing else Refusal
            if error is not None and not isinstance(error, expected):
                trace = None if isinstance(error, StoreError) else error
                _log.error(
                    "%s failed: %s", job, error, exc_info=trace, extra={"room": room_id or None}
                )

        task = self._tasks[job, room_id] = asyncio.create_task(work)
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
        self.ticker.cancel()
        await self.house_bots.close()
        await self.journal.drain()
        rooms, restarting = list(self.rooms.values()), unavailable(self.why_closing)
        for room in rooms:
            room.outbox.when_saved(lambda room: room.abandon(Close.RESTART, restarting), room)
            room.gone = restarting
        for room in rooms[:_SHUTDOWN_SNAPSHOTS]:
            with contextlib.suppress(Refusal):
                room.save()
        await self.settle()
        await self.journal.close()
        self.blocking_pool.close()

    def skip_to(self, now: int) -> None:
        """Catch up with the other nodes' time, which runs on while this node stalls."""
        if (behind_ms := now - self.clock.now()) > 0:
            self.clock.skip(behind_ms)
            for room in self.rooms.values() if behind_ms > _DRIFT_MS else ():
                room.refund(behind_ms)

    def require_open(self) -> None:
        if self.closing:
            raise unavailable(self.why_closing)
        self.store.require_current()

    async def find(self, room_id: str) -> Room:
        if isinstance(found := await self.locate(room_id), Elsewhere):
            raise HeldElsewhere(found)
        return found

    async def locate(self, room_id: str) -> Room | Elsewhere:
        """The room, loaded if no node runs it, or else which node does."""
        self.require_open()
        while (room := self.rooms.get(room_id)) is None:
            if not credentials.is_room_id(room_id):
                raise no_such_room()
            if lease := await asyncio.shield(self._start_loading(room_id)):
                return lease
        return room

    def _start_loading(self, room_id: str) -> asyncio.Task[Elsewhere | None]:
        """Loading is charged to whoever asks for it first."""

        async def load() -> Elsewhere | None:
            return await self.queue.run(lane, self._load(room_id))

        lane = self.queue.current or Lane(None, "load")
        return self.run_once("load", room_id, load())

    async def _load(self, room_id: str) -> Elsewhere | None:
        await self.journal.drain_room(room_id)
        stored = await self.store.claim(room_id)
        if isinstance(stored, Elsewhere):
            return stored
        if stored is None:
            self._failed.discard(room_id)
            raise no_such_room()
        await self._restore(room_id, stored)
        return None

    async def _restore(self, room_id: str, stored: StoredRoom) -> None:
        setup, entries = await saving.read_since_snapshot(self.store, room_id, stored)
        self.require_open()
        if setup.game not in game_names():
            raise unavailable(f"this room's game, {setup.game}, is no longer installed")
        engine, parked = None, stored.wake_at not in (None, AT_ONCE)
        if room_id not in self._failed:
            try:
                engine, amendments = saving.restore(setup, stored, entries)
                room = Room(engine, self, parked=parked)
            except Exception:
                _log.exception(
                    "the game in room %s cannot be restored", room_id, extra={"room": room_id}
                )
                engine = None
        if engine is None:
            with saving.reading(room_id):
                frozen = saving.restore_without_rules(setup, stored, entries)
            room = Room(frozen, self, parked=False)
        self.skip_to(room.engine.progress.changed_at)  # its last node may have been ahead
        self._residents.add(room)
        self._failed.discard(room_id)
        if stored.left_at is not None:
            room.refund_downtime(stored.left_at)
        if setup.event is not None and room.engine.progress.result is not None and not parked:
            self.on_arranged_end(room_id)  # a last commit that seemed to fail has told nobody
        if engine is None and room.engine.progress.status != "finished":
            room.submit(_FAILED)
        elif engine is not None and amendments:
            room.submit(inputs.Amend(amendments))
        for seat in room.engine.progress.parting:  # their sockets went with the last server
            part(room, seat, room.engine.progress.changed_at)
        if room.engine.tick_rate():
            pause_for_absence(room)
        room.schedule.update(self.clock.now())
        await room.outbox.saved()  # else a full disk would have it loaded and lost for ever

    async def _make_sequel(self, room: Room, *, same_seed: bool) -> None:
        progress = room.engine.progress
        today = todays_challenge(self.store, self.clock, room.setup.game)
        seed = room.setup.seed if same_seed else None
        setup, game = await self.blocking_pool.run(
            "sequels", prepare_sequel, room.setup, progress.steps_per_s, today, seed
        )
        if room.gone is not None:
            raise room.gone
        if progress.next is None:
            players = [seat.again() for seat in progress.seats[: setup.needed_seats] if seat]
            shift = (
                [*rotations(len(players), setup.teams), 0][1] if players and not same_seed else 0
            )
            sequel = await self.create(setup, game, players[shift:] + players[:shift])
            room.submit(inputs.SetNext(sequel.id))

    def _drop_unsaved(self, room_ids: set[str]) -> None:
        self.dropped |= room_ids
        for room_id in room_ids:
            if (room := self.rooms.get(room_id)) is not None:
                self._residents.remove(room)
                room.abandon(Close.BUSY, unavailable())
