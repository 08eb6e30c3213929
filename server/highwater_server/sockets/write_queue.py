"""Bounding the writes to spectators in each pass of the loop, so that moves are taken in between.

First come, first served is fair enough here, and far cheaper than the work queue: a socket has one
place at most, however much waits for it, and an address may open only so many.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter

_SPARE_WRITES = 1000
"""About 10 ms of small writes, which need no encoding. Queueing one adds a fifth to its cost."""
_SLICE_S = 0.002


class WriteQueue:
    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._spare = _SPARE_WRITES
        self._is_serving = False

    def take_spare(self) -> bool:
        """Whether a small write may be made at once."""
        if not self._is_serving:
            self._serve_soon()
        self._spare -= 1
        return self._spare >= 0

    def add(self, write: Callable[[], None]) -> None:
        self._waiting.append(write)
        if not self._is_serving:
            self._serve_soon()

    def _serve_soon(self) -> None:
        self._is_serving = True
        asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        waiting, until = self._waiting, perf_counter() + _SLICE_S
        try:
            while waiting and perf_counter() < until:
                waiting.popleft()()
        finally:
            # While any wait, later writes go behind them, where they gather into fewer.
            self._spare, self._is_serving = 0 if waiting else _SPARE_WRITES, False
            if waiting:
                self._serve_soon()
