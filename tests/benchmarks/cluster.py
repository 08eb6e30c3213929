"""What a move and a frame cost on a room's node and on a relay, and how soon rooms play again.

python -m tests.benchmarks.cluster [WORKLOAD…]
"""

import argparse
import asyncio
import contextlib
import functools
import os
import statistics
import tempfile
import time
from pathlib import Path

import attrs
import psutil

from highwater import Client
from highwater.cli.common.runtime import run_with_many_sockets
from highwater.tools.loadtest.load import Load
from highwater.tools.loadtest.scripts import script
from highwater.tools.loadtest.targets import Highwater
from tests.cluster.processes import node_processes
from tests.support.services import Nats, Postgres

_script = functools.cache(script)


class _Cluster(Highwater):
    """Makes its rooms on the owner, and opens their sockets at `endpoint`."""

    def __init__(self, client, owner, relay, postgres, nats):
        super().__init__(client)
        self.owner, self.relay, self.endpoint = owner, relay, relay.url
        parts = {"owner": owner, "relay": relay, "PostgreSQL": postgres, "NATS": nats}
        self._processes = {name: psutil.Process(part.process.pid) for name, part in parts.items()}

    async def open_room(self, script, watchers):
        endpoints = await super().open_room(script, watchers)
        return [
            attrs.evolve(d, url=d.url.replace(self.owner.url, self.endpoint)) for d in endpoints
        ]

    async def load(self, duels, watchers=0, moves=10_000):
        load = Load(self)
        await load.open_rooms([_script(n % 8, moves) for n in range(duels)], watchers)
        return load

    async def cost(self, load, unit, **how):
        before = self._cpu_s()
        figures = await _played(load, **how)
        count = figures.moves if unit == "move" else figures.frames
        spent = {
            f"µs a {unit}, {n}": (s - before[n]) * 1e6 / count for n, s in self._cpu_s().items()
        }
        load.close()
        return spent | {"p50 ms": figures.latency_ms(50), "p99 ms": figures.latency_ms(99)}

    def memory_kib(self):
        return {name: self._processes[name].memory_info().rss / 1024 for name in ("owner", "relay")}

    def _cpu_s(self):
        return {
            name: sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))
            for name, process in self._processes.items()
        }


@contextlib.asynccontextmanager
async def _cluster():
    with tempfile.TemporaryDirectory() as folder, Postgres(fsync=True) as postgres, Nats() as nats:
        starting = node_processes(2, Path(folder), postgres.emptied_database(), nats.url)
        async with starting as (owner, relay), Client(owner.url) as client:
            yield _Cluster(client, owner, relay, postgres, nats)


async def _played(load, **how):
    figures = await load.play(**{"seconds": 60} | how)
    assert (figures.unanswered, figures.lost_sockets) == (0, 0)
    return figures


async def relayed(cluster, **how):
    load = await cluster.load(200)
    await _played(load, moves_each=50)
    return await cluster.cost(load, "move", **how or {"moves_each": 400})


async def direct(cluster, **how):
    cluster.endpoint = cluster.owner.url
    return await relayed(cluster, **how)


async def relayed_light(cluster):
    return await relayed(cluster, seconds=6, rate=2000)


async def direct_light(cluster):
    return await direct(cluster, seconds=6, rate=2000)


async def spectators(cluster):
    load = await cluster.load(1, watchers=1000)
    await _played(load, moves_each=40)
    return await cluster.cost(load, "frame", seconds=10, rate=20)


async def killed(cluster, duels, end=lambda owner: asyncio.to_thread(owner.kill)):
    before = cluster.memory_kib()
    load = await cluster.load(duels, moves=6)
    await _played(load, moves_each=2)
    grown = {
        f"KiB a duel, {n}": (kib - before[n]) / duels for n, kib in cluster.memory_kib().items()
    }
    began, ending = time.perf_counter(), asyncio.create_task(end(cluster.owner))
    async with asyncio.timeout(120):  # the load would not count a move that came in a snapshot
        while load.later_snapshots < 2 * duels:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    await _played(load, moves_each=1)
    seconds = time.perf_counter() - began
    await ending
    load.close()
    return grown | {"s until every duel has moved again": seconds}


async def stopped(cluster, duels):
    return await killed(cluster, duels, lambda owner: owner.terminate())


WORKLOADS = {
    each.__name__: each for each in (direct, relayed, direct_light, relayed_light, spectators)
} | {
    f"{each.__name__}_{duels}": functools.partial(each, duels=duels)
    for duels in (200, 2000, 5000)
    for each in (killed, stopped)
}


async def measure(name, runs):
    rounds = []
    for _ in range(runs):
        async with _cluster() as cluster:
            rounds.append(await WORKLOADS[name](cluster))
    for what in rounds[0]:
        values = [one[what] for one in rounds]
        spread = f"{min(values):.2f} to {max(values):.2f}"
        print(f"{name:<15}{statistics.median(values):8.2f} {what} ({spread})", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(WORKLOADS)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--pythonpath", help="the nodes run the release whose packages are there")
    arguments = parser.parse_args()
    if arguments.pythonpath:
        os.environ["PYTHONPATH"] = arguments.pythonpath
    for workload in arguments.workloads or WORKLOADS:
        run_with_many_sockets(measure(workload, arguments.runs))
