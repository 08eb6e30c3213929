"""One budget for all the rooms that run by themselves, so that they cannot starve the rest."""

from typing import Protocol

from highwater_server.clock import Clock, Timer
from highwater_server.shares import Lane, Shares

_SLICE_MS = 4
"""Steps are taken a few at a time, and other work gets the loop in between."""


class Ticking(Protocol):
    def take_step(self, now: int) -> tuple[float, bool]:
        """Returns what the step cost, in plain steps, and whether another is due."""


class Ticker:
    """When more is due than the budget allows, it is shared equally among the rooms' makers, and
    each one's part between its played games and its simulations. What one does not need goes to
    the others, so a played game, which needs little, keeps its pace."""

    def __init__(self, clock: Clock, steps_per_s: int) -> None:
        self._clock = clock
        self._steps_per_ms = steps_per_s / 1000
        self._due: Shares[Ticking] = Shares()
        self._free_at = 0.0
        self._timer: Timer | None = None

    def request(self, room: Ticking, maker: str | None, *, played: bool) -> None:
        self._due.add(Lane(maker, played), room)
        if self._timer is None:
            self._timer = self._clock.call_at(self._free_at, self._run_slice)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _run_slice(self) -> None:
        now, spent = self._clock.now(), 0.0
        while spent < self._steps_per_ms * _SLICE_MS and self._due.waiting:
            lane, room = self._due.take()
            cost, again = room.take_step(now)
            spent += cost
            self._due.charge(lane, cost)
            if again:
                self._due.add(lane, room)
            if self._clock.now() - now > _SLICE_MS:  # the budget counts steps, and some are slow
                break
        self._free_at = now + max(_SLICE_MS, spent / self._steps_per_ms)
        if self._due.waiting:
            self._timer = self._clock.call_at(self._free_at, self._run_slice)
        else:
            self._timer = None
            self._due.forget()
