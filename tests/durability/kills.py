"""Kill a busy server again and again, then check its history.

python -m tests.durability.kills --kills 1000
"""

import argparse
import asyncio
import contextlib
import math
import random
import sys
import tempfile
import time
from pathlib import Path

from tests.durability.crowd import Crowd
from tests.durability.forked_server import ForkedServer
from tests.durability.history import History, Usage, report
from tests.durability.link import Link
from tests.durability.rivals import Rivals

_LENGTHS = (30, 100, 600)
"""The longest passes a periodic snapshot."""
_KILLED_WHILE_STARTING = 0.1


@contextlib.asynccontextmanager
async def _life(data, link):
    server = ForkedServer(data)
    try:
        await server.opening()
        yield server
    finally:
        link.point_at(None)
        assert server.kill(), "the server had died by itself"


async def _connect_once(url):
    """libuv opens a spare descriptor with its first connection, and keeps it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
    with contextlib.closing(writer):
        writer.write(b"GET /healthz HTTP/1.0\r\n\r\n")
        await reader.read()


async def run(data, kills, seed, lengths=_LENGTHS, go_on=lambda done: True):
    """Returns the totals and the violations. `go_on` is asked after each kill."""
    rng, history = random.Random(seed), History()
    link = Link(history)
    rivals = Rivals(link, seed)
    async with link.http, contextlib.AsyncExitStack() as last_life:
        async with Crowd(link, seed, lengths).playing(), rivals.playing():
            for done in range(kills):
                async with _life(data, link) as server:
                    if rng.random() < _KILLED_WHILE_STARTING:
                        history.counts["kills while starting"] += 1
                    else:
                        link.point_at(await server.url())
                        await link.let_play(rng.randint(1, 100))
                    await asyncio.sleep(rng.uniform(0, 0.01))
                history.counts["kills"] += 1
                if not go_on(done + 1):
                    break
            server = await last_life.enter_async_context(_life(data, link))
            url = await server.url()
            await _connect_once(url)
            baseline = Usage.of(server.pid)
            link.point_at(url)
        violations = await rivals.audit() + await link.audit()
        await link.http.close()
        violations += await baseline.regained(lambda: Usage.of(server.pid))
    return history.totals(), violations


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop killing after this")
    arguments = parser.parse_args()
    until = time.monotonic() + arguments.minutes * 60

    def go_on(done):
        if done % 50 == 0:
            print(f"{done} of {arguments.kills} kills", file=sys.stderr)
        return time.monotonic() < until

    with tempfile.TemporaryDirectory() as data:
        totals, violations = asyncio.run(
            run(Path(data), arguments.kills, arguments.seed, go_on=go_on)
        )
    return report(totals, violations)


if __name__ == "__main__":
    sys.exit(main())
