"""What a room does by itself, on one timer: deadlines, steps, and starting its next run."""

import contextlib
from typing import Protocol

from highwater_games.engine.inputs import Tick
from highwater_protocol.errors import Refusal
from highwater_server.clock import Timer
from highwater_server.rooms.attendance import pause_for_absence
from highwater_server.rooms.deadlines import AGE, NEVER
from highwater_server.rooms.house_bots import HouseBots
from highwater_server.rooms.parting import probe_parting
from highwater_server.rooms.room import Host, Room
from highwater_server.rooms.ticker import Ticker

_TICK = Tick()
_REPEAT_PAUSE_MS = 5000
_STEP_BACKLOG_MS = 100
"""A room that has fallen further behind than this runs slow, instead of rushing to catch up."""
_DESERTED_MS = 60_000
_AGEING_INTERVAL_MS = 100
_READERS_PER_STEP = 10
"""Sending a step to this many readers costs about as much as taking it."""


class ScheduleHost(Host, Protocol):
    ticker: Ticker
    house_bots: HouseBots

    def start_sequel(self, room: Room) -> object: ...


class Schedule:
    __slots__ = (
        "_awaiting_step",
        "_host",
        "_repeat_at",
        "_room",
        "_step_at",
        "_timer",
        "_timer_at",
    )

    def __init__(self, room: Room, host: ScheduleHost) -> None:
        self._room, self._host = room, host
        self._step_at: float | None = None
        self._awaiting_step = False
        self._repeat_at = 0
        self._timer: Timer | None = None
        self._timer_at: float = NEVER

    def update(self, now: int) -> None:
        room = self._room
        if room.gone is not None:
            return
        at: float = room.deadline[0]
        if room.setup.timing != "turns":
            self._plan_step(now)
            at = self.wake_at()
        elif room.engine.house_bot_to_move() is not None:
            self._host.house_bots.wake(room)
        # A timer that fires too early only sets itself again, which is far cheaper than moving
        # it after every move.
        if at < self._timer_at:
            self.cancel()
            self._timer_at, self._timer = at, self._host.clock.call_at(at, self._on_timer)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def wake_at(self) -> float:
        room, engine = self._room, self._room.engine
        at: float
        at, change = room.deadline
        if change is AGE:
            # Nobody sees an unwatched game age, so it can wait until it might be due for removal.
            wait = _AGEING_INTERVAL_MS if room.audience else self._host.limits.dormant_s * 1000
            at = max(at, engine.progress.aged_to + wait)
        if self._step_at is not None and not self._awaiting_step:
            at = min(at, self._step_at)
        if engine.setup.pace is not None and self._repeats():
            at = min(at, max(self._repeat_at, engine.progress.changed_at + _REPEAT_PAUSE_MS))
        return at

    def is_clear(self, until: int) -> bool:
        return self._step_at is None and self.wake_at() > until

    def take_step(self, now: int) -> tuple[float, bool]:
        room, cost = self._room, 0.0
        if self._step_due(now) and (rate := room.engine.tick_rate()):
            self._step_at = max((self._step_at or 0) + 1000 / rate, now - _STEP_BACKLOG_MS)
            cost = 1 + len(room.audience.readers) / _READERS_PER_STEP
            with contextlib.suppress(Refusal):  # the room has dealt with its game's failure
                room.submit(_TICK, now)
                if self._is_deserted(now):
                    pause_for_absence(room)
        self._awaiting_step = self._step_due(now)
        self.update(now)
        return cost, self._awaiting_step

    def _is_deserted(self, now: int) -> bool:
        """Someone who plays over REST has no socket to close, and leaves by asking no more."""
        room = self._room
        is_attended = room.audience.players or room.visitors or not room.engine.progress.seats
        return not is_attended and now - room.used_at >= _DESERTED_MS

    def _step_due(self, now: int) -> bool:
        return self._room.gone is None and self._step_at is not None and self._step_at <= now

    def _plan_step(self, now: int) -> None:
        room = self._room
        rate = room.engine.tick_rate()
        if rate is None or (room.setup.channel and not room.audience):
            self._step_at = None
        else:
            self._step_at = min(self._step_at or NEVER, now + 1000 / rate)

    def _repeats(self) -> bool:
        engine = self._room.engine
        if engine.progress.status != "finished" or engine.progress.next is not None:
            return False
        return engine.repeats() and (engine.setup.channel or bool(self._room.audience))

    def _on_timer(self) -> None:
        self._timer, self._timer_at = None, NEVER
        room, now = self._room, self._host.clock.now()
        with contextlib.suppress(Refusal):  # it has expired or failed, and has dealt with that
            if now >= self.wake_at():
                room.catch_up(now)
                probe_parting(room)
                if self._repeats():
                    self._repeat_at = now + _REPEAT_PAUSE_MS  # to try again, should this fail
                    self._host.start_sequel(room)
                if self._step_due(now) and not self._awaiting_step:
                    self._awaiting_step = True
                    played = bool(room.engine.progress.seats)
                    self._host.ticker.request(self, room.setup.maker, played=played)
            self.update(now)
