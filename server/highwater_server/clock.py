"""Service time: milliseconds that pass only while a server runs on this data.

Every deadline is in service time. So downtime runs no clock and ages no game, and setting
the machine's date changes no deadline.
"""

import asyncio
import datetime
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def resume_from(self, now: int) -> None:
        """Continue from the time that the store last recorded."""

    def now(self) -> int: ...

    def today(self) -> datetime.date:
        """The date in UTC. It names the challenge of the day, and no deadline depends on it."""

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        """The callback may come a little early: check the time again in it."""


class MonotonicClock:
    _LONGEST_WAIT_MS = 3_600_000

    def __init__(self) -> None:
        self.resume_from(0)

    def resume_from(self, now: int) -> None:
        self._offset = now - time.monotonic_ns() // 1_000_000

    def now(self) -> int:
        return time.monotonic_ns() // 1_000_000 + self._offset

    def today(self) -> datetime.date:
        return datetime.datetime.now(datetime.UTC).date()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        wait_ms = min(max(when - self.now(), 1), self._LONGEST_WAIT_MS)
        return asyncio.get_running_loop().call_later(wait_ms / 1000, callback)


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
