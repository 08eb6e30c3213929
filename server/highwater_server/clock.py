"""Service time: milliseconds that pass only while a server can take a move.

Every deadline is in service time. So an outage runs no clock and ages no game, and setting
the machine's date changes nothing. It is built on *uptime*, which passes while the loop runs.
"""

import asyncio
import contextlib
import datetime
import math
import time
from collections.abc import Callable, Iterator
from typing import Protocol, Self

_END_OF_TIME = 2**62


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> int: ...

    def today(self) -> datetime.date:
        """The date in UTC. It names the challenge of the day, and no deadline depends on it."""

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        """The callback may come early: check the time again in it."""


class Uptime(Clock, Protocol):
    def resume_from(self, now: int) -> None:
        """Continue from the time that the store last recorded."""


class MonotonicClock:
    """While it is `watching_the_loop`, a stall of any length counts as `LONGEST_STALL_MS`."""

    LONGEST_STALL_MS = 250
    _BEAT_S = 0.1
    _LONGEST_WAIT_MS = 3_600_000

    def __init__(self, read_ns: Callable[[], int] = time.monotonic_ns) -> None:
        self._read_ns = read_ns
        self._stops_at = _END_OF_TIME
        self._offset = 0
        self.resume_from(0)

    def resume_from(self, now: int) -> None:
        self._offset += now - self.now()

    def now(self) -> int:
        ms = self._read_ns() // 1_000_000
        return (ms if ms < self._stops_at else self._stops_at) + self._offset

    def today(self) -> datetime.date:
        return datetime.datetime.now(datetime.UTC).date()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        wait_ms = min(max(when - self.now(), 1), self._LONGEST_WAIT_MS)
        return asyncio.get_running_loop().call_later(wait_ms / 1000, callback)

    @contextlib.contextmanager
    def watching_the_loop(self) -> Iterator[Self]:
        self._beat()
        try:
            yield self
        finally:
            self._next_beat.cancel()

    def _beat(self) -> None:
        ms = self._read_ns() // 1_000_000
        self._offset -= max(0, ms - self._stops_at)
        self._stops_at = ms + self.LONGEST_STALL_MS
        self._next_beat = asyncio.get_running_loop().call_later(self._BEAT_S, self._beat)


class ServiceClock:
    """Uptime, less the time for which the journal has stopped it."""

    def __init__(self, uptime: Clock) -> None:
        self.uptime = uptime
        """For what must go on while nothing can be saved: retries, rates and connections."""
        self._offset = 0
        self._stops_at = _END_OF_TIME
        self._stopped_timers: list[_ServiceTimer] = []

    def now(self) -> int:
        now = self.uptime.now() + self._offset
        return now if now < self._stops_at else self._stops_at

    def today(self) -> datetime.date:
        return self.uptime.today()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        timer = _ServiceTimer(math.ceil(when), callback)
        self._set(timer)
        return timer

    def stop_at(self, when: int) -> None:
        """Go no further than this, or than an earlier stop, until `run_on`."""
        if when < self._stops_at:
            self._stops_at = when

    def run_on(self) -> None:
        if (stood_ms := self.uptime.now() + self._offset - self._stops_at) > 0:
            self._offset -= stood_ms
        self._stops_at = _END_OF_TIME
        if self._stopped_timers:
            timers, self._stopped_timers = self._stopped_timers, []
            for timer in timers:
                self._set(timer)

    def skip(self, ms: int) -> None:
        self._offset += ms
        self._stops_at += ms

    def _set(self, timer: "_ServiceTimer") -> None:
        if timer.callback is not None:
            timer.pending = self.uptime.call_at(
                timer.when - self._offset, lambda: self._fire(timer)
            )

    def _fire(self, timer: "_ServiceTimer") -> None:
        timer.pending, now = None, self.now()
        if now == self._stops_at:
            self._stopped_timers.append(timer)
        elif now < timer.when - 1:
            self._set(timer)
        elif timer.callback is not None:
            timer.callback()


class _ServiceTimer:
    __slots__ = ("callback", "pending", "when")

    def __init__(self, when: int, callback: Callable[[], None]) -> None:
        self.when = when
        self.callback: Callable[[], None] | None = callback
        self.pending: Timer | None = None

    def cancel(self) -> None:
        self.callback = None
        if self.pending is not None:
            self.pending.cancel()
            self.pending = None


class Periodic:
    """Calls something every `period_ms` of a clock's time, until it is cancelled."""

    def __init__(self, clock: Clock, period_ms: int, callback: Callable[[], None]) -> None:
        self._clock, self._period_ms, self._callback = clock, period_ms, callback
        self._timer = clock.call_at(clock.now() + period_ms, self._fire)

    def cancel(self) -> None:
        self._timer.cancel()

    def _fire(self) -> None:
        self._timer = self._clock.call_at(self._clock.now() + self._period_ms, self._fire)
        self._callback()


async def wait_for_news(clock: Clock, news: asyncio.Event, until: int) -> None:
    """Wait until an event is set, or about until a time, and clear it for the next wait."""
    timer = clock.call_at(until, news.set)
    try:
        await news.wait()
    finally:
        timer.cancel()
    news.clear()
