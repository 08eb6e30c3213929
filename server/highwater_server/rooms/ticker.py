"""One budget for all the rooms that run by themselves, so that they cannot starve the rest."""

from collections import deque
from typing import Protocol

from highwater_server.clock import Clock, Timer

_SLICE_MS = 4
"""Steps are taken a few at a time, and other work gets the loop in between."""


class Ticking(Protocol):
    def take_step(self, now: int) -> tuple[float, bool]:
        """Returns what the step cost, in plain steps, and whether another is due."""


class Ticker:
    """When more is due than the budget allows, rooms take turns and all slow down alike."""

    def __init__(self, clock: Clock, steps_per_s: int) -> None:
        self._clock = clock
        self._steps_per_ms = steps_per_s / 1000
        self._played: deque[Ticking] = deque()
        self._simulated: deque[Ticking] = deque()
        self._free_at = 0.0
        self._timer: Timer | None = None

    def request(self, room: Ticking, *, played: bool) -> None:
        """Rooms that someone plays in real time go before simulations."""
        (self._played if played else self._simulated).append(room)
        if self._timer is None:
            self._timer = self._clock.call_at(self._free_at, self._run_slice)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _run_slice(self) -> None:
        now, spent = self._clock.now(), 0.0
        while spent < self._steps_per_ms * _SLICE_MS and (queue := self._played or self._simulated):
            room = queue.popleft()
            cost, again = room.take_step(now)
            spent += cost
            if again:
                queue.append(room)
            if self._clock.now() - now > _SLICE_MS:  # the budget counts steps, and some are slow
                break
        self._free_at = now + max(_SLICE_MS, spent / self._steps_per_ms)
        busy = self._played or self._simulated
        self._timer = self._clock.call_at(self._free_at, self._run_slice) if busy else None
