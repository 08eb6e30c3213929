"""A room in memory: the one writer of its table.

A change is applied at once, so that the next can build on it, but nothing that shows it leaves
before its batch is stored. That goes for snapshots and refusals as much as for diffs.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

from highwater_games.registry import is_built_in
from highwater_protocol.codec import pack
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.values import MAX_DEPTH, Map, check_value
from highwater_server.clock import Clock, Timer
from highwater_server.rooms import saving
from highwater_server.rooms.audience import Audience, Output
from highwater_server.rooms.deadlines import AGE, NEVER, REMOVE, next_deadline
from highwater_server.rooms.house_bots import HouseBots
from highwater_server.rooms.journal import Batch, Journal, unavailable
from highwater_server.rooms.table import PLAY, Input, Table
from highwater_server.rooms.ticker import Ticker
from highwater_server.settings import Limits

T = TypeVar("T")

_log = logging.getLogger(__name__)

_SNAPSHOT_EVERY = 500
"""Entries between snapshots, which is the most that loading a room has to play again."""
_DIFF_DEPTH = MAX_DEPTH + 3
"""A value in a diff lies inside the message, its list of ops and one op."""
_REPEAT_PAUSE_MS = 5000
_STEP_BACKLOG_MS = 100
"""A room that has fallen further behind than this runs slow, instead of rushing to catch up."""
_AGEING_INTERVAL_MS = 100
_READERS_PER_STEP = 10
"""Sending a step to this many readers costs about as much as taking it."""


def no_such_room() -> Refusal:
    return Refusal(Code.NO_SUCH_ROOM, "there is no such room: check the code, or it has expired")


class Host(Protocol):
    """What a room needs from the hub."""

    clock: Clock
    journal: Journal
    ticker: Ticker
    house_bots: HouseBots
    limits: Limits
    on_arranged_end: Callable[[str], None]

    def forget(self, room: "Room", *, game_failed: bool = False) -> None: ...

    def start_sequel(self, room: "Room") -> object: ...


class Room:
    def __init__(self, table: Table, host: Host, *, parked: bool) -> None:
        """`parked` says that the store has the room as it is, with its wake-up time."""
        self.id = table.setup.id
        self.table = table
        self.audience = Audience()
        self.chat: list[Map] = []
        self.presence_timer: Timer | None = None
        self.gone: Refusal | None = None
        """Set once this object has stopped standing for the room."""
        self.visitors = 0
        self.used_at = host.clock.now()
        self._host = host
        self._parked = parked
        self._checks_values = not is_built_in(table.setup.game)
        self._snapshot_seq = table.progress.seq
        self._last_batch: Batch | None = None
        self._open_output: Output | None = None
        self._pollers: list[asyncio.Event] = []
        self._deadline = next_deadline(table, host.limits)
        self._step_at: float | None = None
        self._awaiting_step = False
        self._repeat_at = 0
        self._timer: Timer | None = None
        self._timer_at: float = NEVER

    # Changing

    def submit(self, change: Input, now: int | None = None) -> None:
        """Apply an input, or raise its refusal."""
        if self.gone is not None:
            raise self.gone
        table, host = self.table, self._host
        now = host.clock.now() if now is None else now
        seq = table.progress.seq + 1
        try:
            diff = table.apply(change, now)
            if self._checks_values:
                check_value(diff, _DIFF_DEPTH)
            frame = pack(diff)
            self._deadline = next_deadline(table, host.limits)
            if table.setup.timing != "turns":
                table.tick_rate()  # if it raises, let that be here and not in the shared ticker
            routine = change[0] in PLAY and table.progress.status == "playing" and not self._parked
            in_order = routine and seq - self._snapshot_seq < _SNAPSHOT_EVERY
            record = None if in_order else saving.record_of(table, None)
        except Exception as error:
            if isinstance(error, Refusal) and table.progress.seq < seq and change[0] != "tick":
                raise
            raise self._fail() from None
        batch = host.journal.batch()
        batch.changes.entries.append((self.id, seq, pack((now, change, frame))))
        if record is not None:
            batch.changes.records[self.id] = record
            self._parked, self._snapshot_seq = False, seq
            if table.setup.event is not None and table.progress.result is not None:
                host.on_arranged_end(self.id)
        if batch is self._last_batch and self._open_output is not None:
            self._open_output.messages.append(frame)
        else:
            self._last_batch, self._open_output = batch, Output(frame)
            batch.deliveries.append((self._publish, self._open_output))
        self.reschedule(now)

    def act(self, seat: int, action: Any, action_id: int | None, if_seq: int | None) -> int | None:
        """Returns None, or for a retry the `seq` that the action led to the first time."""
        now = self._host.clock.now()
        if now >= self._deadline[0]:
            self.catch_up(now)
        table = self.table
        if action_id is not None and table.seat(seat).is_repeat(action_id, action):
            return table.seat(seat).last_seq
        if if_seq is not None and table.progress.seq > if_seq:
            raise Refusal(Code.STALE, f"the room is at seq {table.progress.seq}, past {if_seq}")
        self.submit(("act", seat, action_id, action), now)
        return None

    def catch_up(self, now: int) -> None:
        """Let happen whatever has fallen due. Raises if the room is gone, or goes by it."""
        while self.gone is None and now >= self._deadline[0]:
            if self._deadline[1] is REMOVE:
                self.remove()
            else:
                self.submit(self._deadline[1], now)
        if self.gone is not None:
            raise self.gone

    def remove(self) -> None:
        self._join_batch().changes.removed.append(self.id)
        self._retire(no_such_room())
        self._host.forget(self)
        self._dismiss_when_settled(Close.NO_SUCH_ROOM)

    # Showing

    def state(self) -> Map:
        """The state now, which may be shown only through `when_saved` or after `saved`."""
        try:
            return saving.checked_state(self.table)
        except Exception:
            raise self._fail() from None

    def when_saved(self, deliver: Callable[[T], None], argument: T) -> None:
        """Make a call once all changes so far are stored, in order with their diffs."""
        batch = self._last_batch
        if batch is None or batch.stored:
            deliver(argument)
        elif batch.stored is None:
            batch.deliveries.append((deliver, argument))
            self._open_output = None

    async def saved(self) -> None:
        if self._last_batch is not None:
            await self._last_batch.wait()

    @contextlib.contextmanager
    def polling(self) -> Iterator[asyncio.Event]:
        """An event that is set when a diff goes out or the room goes. It counts as watching."""
        changed = asyncio.Event()
        self._pollers.append(changed)
        self.reschedule(self._host.clock.now())
        try:
            yield changed
        finally:
            self._pollers.remove(changed)

    def _publish(self, output: Output) -> None:
        self.audience.send(output)
        for poller in self._pollers:
            poller.set()

    # Keeping time

    @property
    def watched(self) -> bool:
        return bool(self.audience or self._pollers)

    def wake_at(self) -> float:
        """When the room next has something to do by itself."""
        table = self.table
        at: float
        at, change = self._deadline
        if change is AGE:
            # Nobody sees an unwatched game age, so it can wait until it might be due for removal.
            wait = _AGEING_INTERVAL_MS if self.watched else self._host.limits.dormant_s * 1000
            at = max(at, table.progress.aged_to + wait)
        if self._step_at is not None and not self._awaiting_step:
            at = min(at, self._step_at)
        if table.setup.pace is not None and self._repeats():
            at = min(at, max(self._repeat_at, table.progress.changed_at + _REPEAT_PAUSE_MS))
        return at

    def reschedule(self, now: int) -> None:
        if self.gone is not None:
            return
        if self.table.setup.timing != "turns":
            self._plan_step(now)
        elif self.house_bot_to_move():
            self._host.house_bots.wake(self)
        # A timer that fires too early only sets itself again, which is far cheaper than moving
        # it after every move.
        if (at := self.wake_at()) < self._timer_at:
            if self._timer is not None:
                self._timer.cancel()
            self._timer_at, self._timer = at, self._host.clock.call_at(at, self._on_timer)

    def house_bot_to_move(self) -> bool:
        turn = self.table.turn
        seat = None if turn is None else self.table.progress.seats[turn]
        return seat is not None and seat.house_bot is not None

    def take_step(self, now: int) -> tuple[float, bool]:
        cost = 0.0
        if self._step_due(now) and (rate := self.table.tick_rate()):
            self._step_at = max((self._step_at or 0) + 1000 / rate, now - _STEP_BACKLOG_MS)
            cost = 1 + len(self.audience.readers) / _READERS_PER_STEP
            with contextlib.suppress(Refusal):  # the room has dealt with its game's failure
                self.submit(("tick",), now)
        self._awaiting_step = self._step_due(now)
        self.reschedule(now)
        return cost, self._awaiting_step

    def _step_due(self, now: int) -> bool:
        return self.gone is None and self._step_at is not None and self._step_at <= now

    def _plan_step(self, now: int) -> None:
        rate = self.table.tick_rate()
        if rate is None or (self.table.setup.channel and not self.watched):
            self._step_at = None
        else:
            self._step_at = min(self._step_at or NEVER, now + 1000 / rate)

    def _repeats(self) -> bool:
        setup, progress = self.table.setup, self.table.progress
        wanted = setup.pace is not None and setup.pace.repeat and (self.watched or setup.channel)
        return wanted and progress.status == "finished" and progress.next is None

    def _on_timer(self) -> None:
        self._timer, self._timer_at = None, NEVER
        now = self._host.clock.now()
        with contextlib.suppress(Refusal):  # it has expired or failed, and has dealt with that
            if now >= self.wake_at():
                self.catch_up(now)
                if self._repeats():
                    self._repeat_at = now + _REPEAT_PAUSE_MS  # to try again, should this fail
                    self._host.start_sequel(self)
                if self._step_due(now) and not self._awaiting_step:
                    self._awaiting_step = True
                    self._host.ticker.request(self, played=bool(self.table.progress.seats))
            self.reschedule(now)

    # Entering and leaving memory

    def save(self, *, origin: bool = False, wake_at: int | None = None) -> None:
        """Store a snapshot. Without `wake_at`, the room stays in this server's care."""
        try:
            record = saving.record_of(self.table, wake_at)
            origins = {self.id: saving.origin_of(self.table)} if origin else {}
        except Exception:
            raise self._fail() from None
        changes = self._join_batch().changes
        changes.records[self.id] = record
        changes.origins.update(origins)
        self._parked, self._snapshot_seq = wake_at is not None, self.table.progress.seq

    def is_idle(self, until: int) -> bool:
        """Whether nobody needs the room, and it has nothing to do before `until`."""
        busy = self.visitors or self.watched or self._step_at is not None
        return not busy and self.wake_at() > until

    def park(self, *, always_save: bool = False) -> None:
        """Leave memory. The store knows when to bring the room back."""
        if always_save or not self._parked:
            self.save(wake_at=int(self.wake_at()))
        self._retire(unavailable("the room was put away"))
        self._host.forget(self)

    def abandon(self, code: Close, reason: Refusal) -> None:
        """Drop this object and its sockets now. The store has all that anyone was shown."""
        self._retire(reason)
        self._dismiss(code)

    def _join_batch(self) -> Batch:
        self._last_batch, self._open_output = self._host.journal.batch(), None
        return self._last_batch

    def _retire(self, reason: Refusal) -> None:
        self.gone = reason
        for timer in (self._timer, self.presence_timer):
            if timer is not None:
                timer.cancel()

    def _dismiss_when_settled(self, code: Close) -> None:
        """The hub has forgotten the room, so it would not close these sockets if saving failed."""
        self.when_saved(self._dismiss, code)
        if (batch := self._last_batch) is not None and batch.stored is None:
            batch.if_lost += (lambda: self.abandon(Close.BUSY, unavailable()),)

    def _dismiss(self, code: Close) -> None:
        assert self.gone is not None
        self.audience.close(code, self.gone)
        for poller in self._pollers:
            poller.set()

    def _fail(self) -> Refusal:
        """The game may be half changed, so the hub must end the room from what was stored."""
        _log.exception("the game in room %s failed", self.id)
        reason = unavailable("this room's game has failed")
        self._retire(reason)
        self._host.forget(self, game_failed=True)
        self._dismiss_when_settled(Close.BUSY)
        return reason
