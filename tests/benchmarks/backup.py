"""How long a backup takes, and how long a move waits meanwhile."""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from highwater_server.store.interface import Changes
from highwater_server.store.sqlite.store import SqliteStore
from tests.support.servers import server_process
from tests.support.wire import wire_to

MEGABYTES = 200


async def pad(data):
    store = SqliteStore(data)
    for n in range(MEGABYTES):
        padding = {f"padding/{n}/{k}": random.randbytes(10_000) for k in range(100)}
        await store.commit(Changes(documents=padding), 0)
    await store.close()


async def play(wire, until):
    """The milliseconds that each move took, at up to 200 a second."""
    waits, duel = [], await wire.duel()
    while not until.done():
        state = await wire.state(duel.id)
        if state["result"]:
            duel = await wire.duel()
            continue
        body, token = {"action": random.choice(state["legal"])}, duel.tokens[state["turn"]]
        began = time.perf_counter()
        assert (await wire.post(f"{duel.path}/actions", body, token=token)).status == 200
        waits.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0.005)
    return waits


async def back_up(data, file):
    command = [sys.executable, "-m", "highwater", "admin", "backup", "--data", data, file]
    assert await (await asyncio.create_subprocess_exec(*command)).wait() == 0


async def main(folder):
    await pad(data := folder / "data")
    with server_process(data, "--log-level", "warning") as server:
        async with wire_to(server.url) as wire:
            for name, work in (
                ("before", asyncio.sleep(3)),
                ("during", back_up(data, folder / "b")),
            ):
                began = time.perf_counter()
                waits = await play(wire, asyncio.create_task(work))
                print(
                    f"{name}: {time.perf_counter() - began:.1f} s, {len(waits)} moves, median "
                    f"{statistics.median(waits):.1f} ms, slowest {max(waits):.0f} ms"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
