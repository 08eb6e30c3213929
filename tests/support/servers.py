"""Real servers on loopback: in this process, with or without a manual clock, or as a program."""

import asyncio
import contextlib
import datetime
import heapq
import itertools
import re
import subprocess
import sys

import attrs

from highwater.cli.common.hosting import BROWSER_FILES
from highwater_server.server import serving
from highwater_server.settings import Settings


@attrs.define(eq=False)
class _Timer:
    callback: object

    def cancel(self):
        self.callback = None


class ManualClock:
    """Stands still until a test moves it."""

    def __init__(self):
        self._now = 0
        self._timers = []
        self._order = itertools.count()

    def resume_from(self, now):
        self._now, self._timers = now, []

    def now(self):
        return self._now

    def today(self):
        return datetime.date(2030, 1, 1) + datetime.timedelta(milliseconds=self._now)

    def call_at(self, when, callback):
        timer = _Timer(callback)
        heapq.heappush(self._timers, (-int(-when // 1), next(self._order), timer))
        return timer

    def jump(self, ms):
        self._now += ms

    def fire_next(self, until):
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

    def __init__(self, data, clock=None, store=None, **settings):
        defaults = {"port": 0, "browser_files": BROWSER_FILES}
        self.settings = Settings(data=data, **defaults | settings)
        self.clock = clock
        self._make_store = store or (lambda: None)
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        running = serving(self.settings, clock=self.clock, store=self._make_store())
        server = await self._stack.enter_async_context(running)
        self.url, self.services, self.hub = server.url, server.services, server.services.hub
        self.port = int(self.url.rpartition(":")[2])
        self.settings = attrs.evolve(self.settings, port=self.port)

    async def stop(self):
        await self._stack.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    async def advance(self, ms, *, heartbeats=False):
        """Let time pass, firing timers in order. A long stretch is jumped, apart from its end.

        Clients cannot answer pings in no time, so sockets count as alive, unless `heartbeats`.
        """
        until = self.clock.now() + ms
        if ms > self.LONGEST_WALK_MS:
            self.clock.jump(ms - 5000)
        while self.clock.fire_next(until):
            if not heartbeats:
                for peer in self.services.peers.open:
                    peer.silent_rounds = 0
            await self.hub.settle()
        await asyncio.sleep(0)


@contextlib.contextmanager
def server_process(data, *arguments, port=0, prefix=(), **popen):
    """`highwater serve` as a program. The process gets `url` and `banner` attributes."""
    command = [*prefix, sys.executable, "-m", "highwater", "serve", "--port", str(port)]
    with subprocess.Popen(
        [*command, "--data", str(data), *arguments], stdout=subprocess.PIPE, text=True, **popen
    ) as process:
        try:
            process.banner = ""
            while "Ctrl-C" not in process.banner:
                line = process.stdout.readline()
                assert line, f"the server did not start: {process.banner}"
                process.banner += line
            process.url = re.search(r"http://\S+", process.banner)[0]
            yield process
        finally:
            process.kill()
