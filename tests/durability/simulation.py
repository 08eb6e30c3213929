"""Drops, retries, slow and failed commits, crashes and leaps in time, all in one process.

python -m tests.durability.simulation --seeds 50

The seed chooses the games, moves and faults. The sockets are real, so their order can still vary.
"""

import argparse
import asyncio
import logging
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from highwater_server.store.sqlite.store import SqliteStore
from tests.durability.crowd import Crowd
from tests.durability.faulty_store import FaultyStore
from tests.durability.history import History, Usage, report
from tests.durability.link import Link
from tests.support.servers import LocalServer, ManualClock

_LENGTHS = (20, 60)
_FAILURE_RATE = 0.01
_OUTAGE_MS = 5000
_MISHAPS = ("crash", "crash", "restart", "full disk", "leap in time")


class Simulation:
    def __init__(self, data, seed, open_store=SqliteStore):
        self._seed, self._rng, self._history = seed, random.Random(seed), History()
        self._overcharges = []

        def open_faulty_store():
            rng = random.Random(self._rng.random())
            self._store = FaultyStore(open_store(data), rng)
            return self._store

        self._server = LocalServer(
            data, ManualClock(), open_faulty_store, rate_limits=False, channel=False
        )

    async def run(self, mishaps):
        """Returns the totals and the violations."""
        before = _usage()
        async with self._server:
            await self._server.hub.settle()
            idle = _usage()
            self._link = link = Link(self._history)
            async with link.http, asyncio.TaskGroup() as tasks:
                self._open_for_play()
                time = tasks.create_task(self._keep_time())
                async with Crowd(link, self._seed, _LENGTHS).playing():
                    for number in range(mishaps):
                        await link.let_play(self._rng.randint(20, 300))
                        await self._suffer(_MISHAPS[number % len(_MISHAPS)])
                    self._store.failure_rate = 0
                time.cancel()
            violations = self._overcharges + await idle.regained(_usage)
            await self._server.restart()  # so that the audit reads the disk, and not memory
            async with (link := Link(self._history)).http:
                link.point_at(self._server.url)
                violations += await link.audit()
        return self._history.totals(), violations + await before.regained(_usage)

    async def _keep_time(self):
        while True:
            await self._pass(10)
            await asyncio.sleep(0.001)

    async def _pass(self, ms):
        # Unlike `LocalServer.advance`, it waits for no commit: timers are to fire during them.
        clock = self._server.clock
        until = clock.now() + ms
        while clock.fire_next(until):
            for peer in self._server.services.peers.open:
                peer.silent_rounds = 0
        await asyncio.sleep(0)

    async def _suffer(self, mishap):
        self._history.counts[mishap] += 1
        if mishap == "leap in time":  # rooms leave memory, and clocks run out
            self._server.clock.jump(40_000)
        elif mishap == "full disk":
            self._store.broken, failures = True, self._store.failures
            while self._store.failures < failures + 20:  # noqa: ASYNC110
                await asyncio.sleep(0.001)
            clock = self._server.hub.clock
            began = clock.now()
            await self._pass(_OUTAGE_MS)
            if (charged_ms := clock.now() - began) > 2000:
                self._overcharges.append(f"a full disk took {charged_ms} ms of service time")
            self._store.broken = False
        else:
            if mishap == "crash":  # nothing more is stored, and no socket is told
                self._store.broken = True
                for peer in list(self._server.services.peers.open):
                    peer.abort()
            await self._restart()

    async def _restart(self):
        self._link.point_at(None)
        await self._server.stop()
        self._history.counts["store failures"] += self._store.failures
        await self._server.start()
        self._open_for_play()

    def _open_for_play(self):
        self._store.failure_rate = _FAILURE_RATE  # not before: a server refuses to start on one
        self._link.point_at(self._server.url)


def _usage():
    return Usage.of(tasks=asyncio.all_tasks())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seeds", type=int, default=10, help="how many runs")
    parser.add_argument("--first", type=int, default=1, help="the first run's seed")
    arguments = parser.parse_args()
    logging.getLogger().addHandler(handler := logging.StreamHandler())
    handler.addFilter(lambda record: bool(record.exc_info))  # the rest is about planted failures
    totals, violations = Counter(), []
    for seed in range(arguments.first, arguments.first + arguments.seeds):
        print(f"seed {seed}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as data:
            counts, found = asyncio.run(Simulation(Path(data), seed).run(mishaps=20))
        totals += counts
        violations += [f"seed {seed}: {violation}" for violation in found]
    return report(totals, violations)


if __name__ == "__main__":
    sys.exit(main())
