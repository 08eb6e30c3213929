"""A server's memory while rooms and sockets come and go: python -m tests.benchmarks.churn"""

import argparse
import asyncio
import contextlib
import random
import statistics
import tempfile
import time
from collections import Counter

import psutil

from tests.durability.history import Usage
from tests.support.servers import server_process
from tests.support.wire import wire_to

MOVES = 10
WARM_UP_MINUTES = 3
"""Rooms stay in memory for half a minute, and caches fill."""


async def duel(wire, rng, counts):
    """Played for a while, then deleted, resigned or abandoned."""
    room = await wire.duel(options={})
    async with contextlib.AsyncExitStack() as stack:
        sockets = [await wire.enter(room.id, token) for token in (*room.tokens, None)]
        for socket in sockets:
            stack.push_async_callback(socket.raw.close)
        for _ in range(MOVES):
            await wire.move(room)
        counts["sockets"] += len(sockets)
        match rng.choice(("delete", "resign", "abandon")):
            case "delete":
                await wire.delete(room.path, token=room.host)
            case "resign":
                await wire.delete(f"{room.path}/seats/0", token=room.tokens[0])


async def watch_briefly(wire, rng, counts):
    """A pet, a simulation or an arcade game, looked at once."""
    day = {"game": "milhouse", "options": {"max_steps": 20}, "pace": {"steps_per_s": 20}}
    seated = [{"game": game, "name": "left"} for game in ("pet", "pacman-arcade")]
    room = await wire.create(**rng.choice([day, *seated]))
    socket = await wire.enter(room["id"], room.body.get("token"), binary=False)
    counts["sockets"] += 1
    await socket.raw.close()


async def churn(process, minutes, rooms_per_s):
    server, rng, counts, by_minute = psutil.Process(process.pid), random.Random(1), Counter(), []
    baseline = Usage.of(process.pid)
    print("minute    rooms  sockets    MiB")
    async with wire_to(process.url) as wire:
        began = time.monotonic()
        for minute in range(1, minutes + 1):
            samples = []
            while time.monotonic() < began + 60 * minute:
                await rng.choice((duel, watch_briefly))(wire, rng, counts)
                counts["rooms"] += 1
                samples.append(server.memory_info().rss / 2**20)
                await asyncio.sleep(began + counts["rooms"] / rooms_per_s - time.monotonic())
            by_minute.append(statistics.median(samples))
            row = f"{minute:6} {counts['rooms']:8,} {counts['sockets']:8,} {by_minute[-1]:6.1f}"
            print(row, flush=True)
    if len(settled := by_minute[WARM_UP_MINUTES:]) > 1:
        slope = statistics.linear_regression(range(len(settled)), settled).slope
        print(f"{slope:+.2f} MiB a minute after the first {WARM_UP_MINUTES}")
    leaks = await baseline.regained(lambda: Usage.of(process.pid))
    print(*leaks or ["descriptors are back at their baseline"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--rooms-per-s", type=float, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as data, server_process(data, "--no-rate-limits") as process:
        asyncio.run(churn(process, arguments.minutes, arguments.rooms_per_s))
