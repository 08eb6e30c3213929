"""Sharing the event loop: all that a client asks for is timed, and waits its turn if it must.

Work runs at once while there is time left in the current *slice* and nothing is waiting. Otherwise
it joins its lane, and is done after the loop has looked at the sockets again, in the order that
gives each address, and each of its lanes, an equal share of the time. Players' messages have a
larger slice of their own, which waiting work does not close.
"""

import asyncio
import logging
import types
from collections.abc import Callable, Coroutine, Generator
from time import perf_counter
from typing import Any, TypeAlias, TypeVar

from highwater_server.shares import Lane, Shares

_log = logging.getLogger(__name__)

T = TypeVar("T")
_Work: TypeAlias = Callable[[], object] | asyncio.Future[float]
"""A call to make, or a task to wake with what it has been charged in advance."""

_SLICE_S = 0.002
_PLAYERS_SLICE_S = 0.012
_LONG_S = 0.005
_PAUSE_S = 0.001
_REST_S = 0.01
"""After a long stretch, lanes that have had one wait this long. A request needs several passes of
the loop, and would otherwise meet a long stretch in each."""


class WorkQueue:
    def __init__(self) -> None:
        self.left_s, self.players_left_s = _SLICE_S, _PLAYERS_SLICE_S
        """Work that runs at once takes its time off one of these."""
        self.current: Lane | None = None
        """The lane of the coroutine that is running now."""
        self._shares: Shares[_Work] = Shares()
        self._costly: set[Lane] = set()
        self._resting: list[tuple[Lane, _Work]] | None = None
        self._is_serving = False
        self._guess_s = _SLICE_S / 10
        """A running mean of what a task needs when it is woken. If too many are woken for one
        slice, the rest have to queue again."""

    @property
    def is_free(self) -> bool:
        return self.left_s > 0 and not self._shares.waiting

    def charge_players(self, spent_s: float) -> None:
        self.players_left_s -= spent_s
        if self.players_left_s < _PLAYERS_SLICE_S / 2:  # renewed early, since queueing costs time
            self._serve_soon()

    def add(self, lane: Lane, work: Callable[[], object]) -> None:
        """Call `work` in its turn."""
        self._shares.add(lane, work)
        self._serve_soon()

    async def run(self, lane: Lane, work: Coroutine[Any, Any, T]) -> T:
        """Await `work`. Each stretch of it, from one wait to the next, takes a turn."""
        return await self._run_in_stretches(lane, work)

    @types.coroutine
    def _run_in_stretches(self, lane: Lane, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
        error: BaseException | None = None
        while True:
            if error is None and (not self.is_free or (self._resting and lane in self._costly)):
                try:
                    yield from self._wait_for_turn(lane)
                except BaseException as cancellation:
                    error = cancellation
            began, self.current = perf_counter(), lane
            try:
                awaited = work.send(None) if error is None else work.throw(error)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                error = self.current = None
                self.left_s -= (spent_s := perf_counter() - began)
                self._charge(lane, spent_s)
                self._guess_s += (min(spent_s, _SLICE_S) - self._guess_s) / 16
            try:
                yield awaited
            except BaseException as thrown:
                error = thrown
            del awaited  # a failed future refers to this frame, and would keep the request alive

    def _wait_for_turn(self, lane: Lane) -> Generator[Any, Any, None]:
        again = False
        while not again or self.left_s <= 0:  # those woken with it may have used up the slice
            turn = asyncio.get_running_loop().create_future()
            self._shares.add(lane, turn, first=again)
            self._serve_soon()
            self._shares.charge(lane, -(yield from turn))
            again = True

    def _charge(self, lane: Lane, spent_s: float) -> None:
        """A lane's first long stretch may be the collector's doing, or the system's. Charged in
        full, the lane would wait until each of hundreds of others had used as much."""
        is_long = spent_s > _LONG_S
        self._shares.charge(lane, _PAUSE_S if is_long and lane not in self._costly else spent_s)
        if is_long:
            self._costly.add(lane)
            if self._resting is None:
                self._resting = []
                asyncio.get_running_loop().call_later(_REST_S, self._end_rest)

    def _end_rest(self) -> None:
        rested, self._resting = self._resting or [], None
        self._costly &= {lane for lane, _ in rested}
        for lane, work in rested:
            self._shares.add(lane, work)
        self._serve_soon()

    def _serve_soon(self) -> None:
        if not self._is_serving:
            self._is_serving = True
            asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        shares, left_s = self._shares, _SLICE_S
        if (is_quiet := not shares.waiting) and self._resting is None:
            shares.forget()
            self._costly.clear()
        while shares.waiting and left_s > 0:
            lane, work = shares.take()
            if self._resting is not None and lane in self._costly:
                self._resting.append((lane, work))
                continue
            spent_s = _start(work, self._guess_s)
            self._charge(lane, spent_s)
            left_s -= spent_s
        self.left_s, self.players_left_s = _SLICE_S, _PLAYERS_SLICE_S
        self._is_serving = False
        if not is_quiet:
            self._serve_soon()


def _start(work: _Work, guess_s: float) -> float:
    """Returns the time that it took, or for a task will take."""
    if isinstance(work, asyncio.Future):
        if work.cancelled():
            return 0
        work.set_result(guess_s)
        return guess_s
    began = perf_counter()
    try:
        work()
    except Exception:
        _log.exception("queued work failed")
    return perf_counter() - began
