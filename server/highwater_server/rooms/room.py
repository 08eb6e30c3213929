"""A room in memory: the one writer of its engine.

A change is applied at once, so that the next can build on it, but nothing that shows it leaves
before its batch is stored. That goes for snapshots and refusals as much as for diffs.
"""

import logging
from collections.abc import Callable
from typing import Any, Protocol

from highwater_games.engine import choices, inputs
from highwater_games.engine.diffs import Differ
from highwater_games.engine.inputs import PLAY, Input
from highwater_games.engine.machine import Engine
from highwater_games.engine.visibility import state_for
from highwater_games.registry import is_built_in
from highwater_protocol.codec import pack
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.rest import Viewer
from highwater_protocol.values import MAX_DEPTH, Map, check_value
from highwater_server.clock import ServiceClock, Timer
from highwater_server.rooms import saving
from highwater_server.rooms.audience import Audience, Output, Peer
from highwater_server.rooms.daily import DailyWatch
from highwater_server.rooms.deadlines import NEVER, REMOVE, next_deadline
from highwater_server.rooms.journal import Journal, unavailable
from highwater_server.rooms.news import Change, News, account_subject
from highwater_server.rooms.outbox import Outbox
from highwater_server.rooms.recent_states import RecentStates
from highwater_server.settings import Limits
from highwater_server.store.interface import RoomRecord

_log = logging.getLogger(__name__)

_SNAPSHOT_EVERY = 500
"""Entries between snapshots, which is the most that loading a room has to play again."""
_DIFF_DEPTH = MAX_DEPTH + 3
"""A value in a diff lies inside the message, its list of ops and one op."""


def no_such_room() -> Refusal:
    return Refusal(Code.NO_SUCH_ROOM, "there is no such room: check the code, or it has expired")


def _refuse_growth(change: Input, timing: str) -> None:
    """Refuse what could be asked for without end. Games that do not last are stopped instead."""
    endless = (inputs.Sit, inputs.OfferSeat, inputs.ReplaceToken)
    if isinstance(change, endless) or (timing == "lasting" and isinstance(change, inputs.Act)):
        message = "the address that made this room has stored too much: delete some of its rooms"
        raise Refusal(Code.RATE_LIMITED, message, retry_after=3600)


class Scheduler(Protocol):
    """Runs what a room does by itself."""

    def update(self, now: int) -> None:
        """Call after any change to the room, or to who watches it."""

    def wake_at(self) -> float:
        """When the room next has something to do."""

    def is_clear(self, until: int) -> bool: ...

    def cancel(self) -> None: ...


class _NoSchedule:
    def update(self, now: int) -> None:
        pass

    def wake_at(self) -> float:
        return NEVER

    def is_clear(self, until: int) -> bool:
        return False

    def cancel(self) -> None:
        pass


class Host(Protocol):
    """What a room needs from the hub."""

    clock: ServiceClock
    journal: Journal
    limits: Limits
    news: News
    recent_states: RecentStates
    on_arranged_end: Callable[[str], None]
    overdrawn: set[str]

    def forget(self, room: "Room", *, game_failed: bool = False) -> None: ...

    def schedule_for(self, room: "Room") -> Scheduler: ...


class Room:
    def __init__(self, engine: Engine, host: Host, *, parked: bool) -> None:
        """`parked` says that the store has the room as it is, with its wake-up time."""
        self.id = engine.setup.id
        self.engine, self.setup = engine, engine.setup
        self.deadline = next_deadline(engine, host.limits)
        self.audience = Audience()
        self.outbox = Outbox(host.journal, self.audience)
        self.schedule = host.schedule_for(self)
        self.chat: list[Map] = []
        self.presence_timer: Timer | None = None
        self.gone: Refusal | None = None
        """Why this object can no longer be used: it was unloaded, deleted or has failed."""
        self.visitors = 0
        self.used_at = host.clock.now()
        self._host = host
        self._identity = object()
        """Not the id: after a lost commit, the same room may have another state at one `seq`."""
        self._differ = Differ(engine)
        may_score = self.setup.day is not None or self.setup.timing == "lasting"
        self._daily = DailyWatch(engine) if may_score else None
        self._parked = parked
        self._checks_values = not is_built_in(engine.setup.game)
        self._snapshot_seq = engine.progress.seq
        self._is_opening = True
        """Some seat may have yet to move, so a move may change more than the turn."""

    # Changing

    def submit(self, change: Input, now: int | None = None) -> None:
        """Apply an input, or raise its refusal."""
        if self.gone is not None:
            raise self.gone
        engine, host = self.engine, self._host
        if host.overdrawn and self.setup.maker in host.overdrawn:
            _refuse_growth(change, self.setup.timing)
        now = host.clock.now() if now is None else now
        seq = engine.progress.seq + 1
        try:
            diff = self._differ.apply(change, now)
            if self._checks_values:
                check_value(diff, _DIFF_DEPTH)
            frame = pack(diff)
            self.deadline = next_deadline(engine, host.limits)
            if engine.setup.timing != "turns":
                engine.tick_rate()  # if it raises, let that be here and not in the shared ticker
            routine = (
                type(change) in PLAY and engine.progress.status == "playing" and not self._parked
            )
            snapshot_due = not routine or seq - self._snapshot_seq >= _SNAPSHOT_EVERY
            record = saving.record_of(engine, None) if snapshot_due else None
            daily_row = self._daily and self._daily.row_after(change, now)
        except Exception as error:
            if (
                isinstance(error, Refusal)
                and engine.progress.seq < seq
                and type(change) is not inputs.Tick
            ):
                raise
            raise self._fail() from None
        entry = self.id, seq, pack((now, inputs.dump_input(change), frame))
        if self.setup.per_seat:
            self.outbox.add_diff_with_secrets(entry, frame)
        else:
            self.outbox.add_diff(entry, frame)
        if daily_row:
            self.outbox.changes().daily.append(daily_row)
        if record is not None:
            self._keep(record)
        if not routine or (self._is_opening and type(change) is inputs.Act):
            self.announce()
            self.tell_choices(list(self.audience.choosers))
        elif (host.news.broadcast or self.id in host.news.followers) and type(change) is inputs.Act:
            self.outbox.when_saved(host.news.tell, {self.id: engine.waiting()})
        self.schedule.update(now)

    def _keep(self, record: RoomRecord) -> None:
        self.outbox.changes().records[self.id] = record
        self._parked, self._snapshot_seq = False, record.seq
        if self.setup.event is not None and self.engine.progress.result is not None:
            self._host.on_arranged_end(self.id)

    def act(self, seat: int, action: Any, action_id: int | None, if_seq: int | None) -> int | None:
        """Returns None, or for a retry the `seq` that the action led to the first time."""
        now = self._host.clock.now()
        if now >= self.deadline[0]:
            self.catch_up(now)
        engine = self.engine
        if action_id is not None and engine.seat(seat).is_repeat(action_id, action):
            return engine.seat(seat).last_seq
        if if_seq is not None and engine.progress.seq > if_seq:
            raise Refusal(Code.STALE, f"the room is at seq {engine.progress.seq}, past {if_seq}")
        self.submit(inputs.Act(seat, action_id, action), now)
        self._host.journal.moves += 1
        return None

    def catch_up(self, now: int) -> None:
        """Apply every deadline that has passed. Raises if the room is gone, or has expired."""
        while self.gone is None and now >= self.deadline[0]:
            if self.deadline[1] is REMOVE:
                self.remove()
            else:
                self.submit(self.deadline[1], now)
        if self.gone is not None:
            raise self.gone

    def announce(self) -> None:
        """Have the feeds of this room's players look at it again."""
        setup, progress = self.setup, self.engine.progress
        self._is_opening = setup.needed_seats > 1 and bool(choices.yet_to_move(setup, progress))
        accounts = (seat.account for seat in progress.seats if seat and seat.account)
        changes: dict[str, Change] = dict.fromkeys([self.id, *map(account_subject, accounts)])
        self.outbox.when_saved(self._host.news.tell, changes)

    def tell_choices(self, peers: list[Peer]) -> None:
        if peers:
            output = Output.of(choices.everyones(self.setup, self.engine.progress))
            for peer in peers:
                self.outbox.when_saved(peer.send, output)

    def remove(self) -> None:
        self.outbox.changes().removed.append(self.id)
        self.announce()
        self._retire(no_such_room())
        self._host.forget(self)
        self._dismiss_when_settled(Close.NO_SUCH_ROOM)

    def state(self, viewer: Viewer) -> Map:
        """The state now, which may be shown only by way of the outbox."""
        try:
            return state_for(saving.checked_state(self.engine), viewer)
        except Exception:
            raise self._fail() from None

    def shared_state(self, viewer: Viewer) -> Map:
        """Like `state`, for what many may ask for."""
        key = self._identity, self.engine.progress.seq, viewer
        return self._host.recent_states.get(key, lambda: self.state(viewer))

    # Entering and leaving memory

    def save(self, *, origin: bool = False, wake_at: int | None = None) -> None:
        """Store a snapshot. Without `wake_at`, the store counts the room as in memory."""
        try:
            record = saving.record_of(self.engine, wake_at)
            origins = {self.id: saving.origin_of(self.engine)} if origin else {}
        except Exception:
            raise self._fail() from None
        changes = self.outbox.changes()
        changes.records[self.id] = record
        changes.origins.update(origins)
        self._parked, self._snapshot_seq = wake_at is not None, self.engine.progress.seq

    def refund_downtime(self, since: int) -> None:
        """Give back the time in which no node ran the room.

        There is no diff: whoever reconnects gets a snapshot, which has the clock.
        """
        lost_ms = self._host.clock.now() - max(since, self.engine.progress.changed_at)
        if self.refund(max(0, lost_ms)):
            self.save()

    def refund(self, lost_ms: int) -> bool:
        """Put back the players' clock, if one runs. The next change stores that."""
        progress = self.engine.progress
        if progress.clock is None or progress.status != "playing":
            return False
        progress.began_at += lost_ms
        progress.clock.turn_began_at += lost_ms
        self.deadline = next_deadline(self.engine, self._host.limits)
        self._snapshot_seq = -_SNAPSHOT_EVERY
        return True

    def hold(self) -> None:
        """Tell the store that the room is in memory, so that it stops listing it as due."""
        self.outbox.changes().held.append(self.id)
        self._parked = False

    def is_idle(self, until: int) -> bool:
        """Whether nobody needs the room, and it has nothing to do before `until`."""
        return not (self.visitors or self.audience) and self.schedule.is_clear(until)

    def park(self) -> None:
        """Leave memory. The store knows when to bring the room back."""
        if not self._parked:
            self.save(wake_at=int(self.schedule.wake_at()))
        self.outbox.changes().released.append(self.id)
        self._retire(unavailable("the room was unloaded"))
        self._host.forget(self)

    def abandon(self, code: Close, reason: Refusal) -> None:
        """Drop this object and its sockets now. The store has all that anyone was shown."""
        self._retire(reason)
        self._dismiss(code)

    def _retire(self, reason: Refusal) -> None:
        self.gone = reason
        self.schedule.cancel()
        self.schedule = _NoSchedule()  # or the two would keep each other until a full collection
        if self.presence_timer is not None:
            self.presence_timer.cancel()

    def _dismiss_when_settled(self, code: Close) -> None:
        """The hub has forgotten the room, so it would not close these sockets if saving failed."""
        self.outbox.when_saved(self._dismiss, code)
        self.outbox.if_lost(lambda: self.abandon(Close.BUSY, unavailable()))

    def _dismiss(self, code: Close) -> None:
        assert self.gone is not None
        self.audience.close(code, self.gone)

    def _fail(self) -> Refusal:
        """The game may be half changed, so the hub must end the room from what was stored."""
        _log.exception("the game in room %s failed", self.id, extra={"room": self.id})
        reason = unavailable("this room's game has failed")
        self._retire(reason)
        self._host.forget(self, game_failed=True)
        self._dismiss_when_settled(Close.BUSY)
        return reason
