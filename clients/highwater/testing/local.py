"""A server in a test's own event loop, and a clock that the test moves."""

import asyncio
import contextlib
import datetime
import heapq
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import attrs

from highwater.hosting import BROWSER_FILES
from highwater_server.server import serving
from highwater_server.settings import Settings
from highwater_server.store.interface import Store


@attrs.define(eq=False)
class _Timer:
    callback: Callable[[], None] | None

    def cancel(self) -> None:
        self.callback = None


class ManualClock:
    """Stands still until a test moves it."""

    def __init__(self) -> None:
        self._now = 0
        self._timers: list[tuple[int, int, _Timer]] = []
        self._order = itertools.count()

    def resume_from(self, now: int) -> None:
        self._now, self._timers = now, []

    def now(self) -> int:
        return self._now

    def today(self) -> datetime.date:
        return datetime.date(2030, 1, 1) + datetime.timedelta(milliseconds=self._now)

    def call_at(self, when: float, callback: Callable[[], None]) -> _Timer:
        timer = _Timer(callback)
        heapq.heappush(self._timers, (-int(-when // 1), next(self._order), timer))
        return timer

    def jump(self, ms: int) -> None:
        self._now += ms

    def fire_next(self, until: int) -> bool:
        """Move to the first timer due by `until` and fire it, or else to `until`."""
        while self._timers and self._timers[0][0] <= until:
            when, _, timer = heapq.heappop(self._timers)
            if timer.callback is not None:
                self._now = max(self._now, when)
                timer.callback()
                return True
        self._now = max(self._now, until)
        return False


class LocalServer:
    """A server in the test's own event loop. It can be stopped and started on the same port."""

    LONGEST_WALK_MS = 120_000

    def __init__(
        self,
        data: Path,
        clock: ManualClock | None = None,
        store: Callable[[], Store] | None = None,
        **settings: Any,
    ) -> None:
        defaults: dict[str, Any] = {"port": 0, "browser_files": BROWSER_FILES}
        self.settings = Settings(data=data, **defaults | settings)
        self.clock = clock
        self._make_store: Callable[[], Store | None] = store or (lambda: None)
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        running = serving(self.settings, clock=self.clock, store=self._make_store())
        server = await self._stack.enter_async_context(running)
        self.url, self.services, self.hub = server.url, server.services, server.services.hub
        self.port = int(self.url.rpartition(":")[2])
        self.settings = attrs.evolve(self.settings, port=self.port)

    async def stop(self) -> None:
        await self._stack.aclose()

    async def restart(self) -> None:
        await self.stop()
        await self.start()

    async def advance(self, ms: int, *, heartbeats: bool = False) -> None:
        """Let time pass, firing timers in order. A long stretch is jumped, apart from its end.

        Clients cannot answer pings in no time, so sockets count as alive, unless `heartbeats`.
        """
        assert self.clock is not None
        until = self.clock.now() + ms
        if ms > self.LONGEST_WALK_MS:
            self.clock.jump(ms - 5000)
        while self.clock.fire_next(until):
            if not heartbeats:
                for peer in self.services.peers.open:
                    peer.silent_rounds = peer.unanswered_probes = 0
            await self.hub.settle()
        await asyncio.sleep(0)
