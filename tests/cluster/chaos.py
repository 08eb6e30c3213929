"""Kill, freeze and restart three busy nodes and their services, then check the history.

python -m tests.cluster.chaos --mishaps 70
"""

import argparse
import asyncio
import contextlib
import random
import sys
import tempfile
from pathlib import Path

from highwater_server.store.postgres.leases import LEASE_MS
from tests.cluster.processes import node_processes
from tests.durability.crowd import Crowd
from tests.durability.history import History, report
from tests.durability.link import BROKEN, PATIENCE_S, Link
from tests.durability.rivals import Rivals
from tests.support.services import Nats, Postgres

MISHAPS = (
    "node killed",
    "node frozen",
    "node stopped",
    "PostgreSQL killed",
    "NATS restarted",
    "PostgreSQL frozen",
    "NATS frozen",
)
_LENGTHS = (30, 100, 600)


class _Balancer(Link):
    """Sends each request to any node, even one that is dead or frozen."""

    pause_s = 0.05

    def __init__(self, history, urls, rng):
        super().__init__(history)
        self._urls, self._rng = urls, rng

    async def url(self):
        return self._rng.choice(self._urls)

    async def all_ready(self):
        async with asyncio.timeout(PATIENCE_S):
            for url in self._urls:
                while not await self._is_ready(url):  # noqa: ASYNC110
                    await asyncio.sleep(self.pause_s)

    async def _is_ready(self, url):
        with contextlib.suppress(*BROKEN):
            async with self.http.get(f"{url}/readyz") as reply:
                return reply.status == 200


async def _suffer(mishap, victim, rng):
    """Returns any violation. A freeze may end before the leases lapse, but mostly does not."""
    if mishap.endswith("frozen"):
        victim.freeze()
        await asyncio.sleep(LEASE_MS / 1000 * rng.uniform(0.7, 1.8))
        victim.thaw()
    elif mishap == "node killed":
        victim.kill()
        await victim.start()
    elif mishap == "node stopped":
        code = await victim.terminate()
        await victim.start()
        return [f"a node that was stopped exited with {code}"] if code else []
    else:
        await asyncio.to_thread(victim.stop)
        await asyncio.sleep(rng.uniform(0, 1.5))
        await asyncio.to_thread(victim.start)
    return []


async def run(folder, mishaps, seed, lengths=_LENGTHS):
    """Returns the totals and the violations."""
    rng, history, violations = random.Random(seed), History(), []
    with Postgres() as postgres, Nats() as nats:
        async with node_processes(3, folder, postgres.emptied_database(), nats.url) as nodes:
            link = _Balancer(history, [node.url for node in nodes], random.Random(seed))
            crowd, rivals = Crowd(link, seed, lengths, house_bot="random"), Rivals(link, seed)
            async with link.http:
                async with crowd.playing(), rivals.playing():
                    for mishap in mishaps:
                        await link.let_play(rng.randint(100, 1500))
                        victims = {"node": rng.choice(nodes), "PostgreSQL": postgres, "NATS": nats}
                        violations += await _suffer(mishap, victims[mishap.split()[0]], rng)
                        history.counts[mishap] += 1
                        await link.all_ready()
                violations += await rivals.audit() + await link.audit()
            violations += filter(None, (node.first_traceback() for node in nodes))
    return history.totals(), violations


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--mishaps", type=int, default=len(MISHAPS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the nodes' logs")
    arguments = parser.parse_args()
    mishaps = [MISHAPS[number % len(MISHAPS)] for number in range(arguments.mishaps)]
    random.Random(arguments.seed).shuffle(mishaps)
    with tempfile.TemporaryDirectory() as folder:
        return report(*asyncio.run(run(arguments.logs or Path(folder), mishaps, arguments.seed)))


if __name__ == "__main__":
    sys.exit(main())
