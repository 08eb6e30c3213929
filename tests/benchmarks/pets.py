"""What stored pets cost: start-up, the lobby, an idle server, and catching up.

Run as `python -m tests.benchmarks.pets [PETS]`. Times are CPU time; requests include the client's.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

import attrs

from highwater import Client
from highwater_games import SILENT
from highwater_games.engine.seat import Seat
from highwater_games.pet.body import DAY
from highwater_games.pet.pet import Pet
from highwater_games.running import start
from highwater_protocol.rest import NewRoom
from highwater_server import credentials
from highwater_server.rooms.setup import prepare
from tests.support.servers import LocalServer, ManualClock

FEW = 100
"""Enough to fill a page of the lobby, so that both sizes send the same reply."""


async def store_pets(folder, count):
    async with LocalServer(folder, ManualClock()) as server:
        setup, game = prepare(NewRoom("pet"), credentials.digest("host"))
        owner = Seat("owner", False, credentials.digest("owner"), None)
        for _ in range(count):
            fresh = attrs.evolve(setup, id=credentials.new_room_id())
            (await server.hub.create(fresh, game, [owner])).park()
        await server.hub.settle()


async def median_ms(task, times):
    samples = []
    for _ in range(times):
        began = time.process_time()
        await task()
        samples.append((time.process_time() - began) * 1000)
    return statistics.median(samples)


def megabytes_in(folder):
    return sum(path.stat().st_size for path in folder.iterdir()) / 1e6


async def measure(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        await store_pets(folder, count)
        async with LocalServer(folder, ManualClock()) as server, Client(server.url) as client:

            async def restart():
                await server.restart()
                await server.hub.settle()

            return {
                "stop and start, ms": await median_ms(restart, 7),
                "lobby, ms": await median_ms(client.rooms, 51),
                "lobby of pets, ms": await median_ms(lambda: client.rooms(game="pet"), 51),
                "waiting rooms, ms": await median_ms(lambda: client.rooms(status="waiting"), 51),
                "an idle minute, ms": await median_ms(lambda: server.advance(60_000), 7),
                "rooms in memory": len(server.hub.rooms),
                "on disk, MB": megabytes_in(folder),
            }


def catching_up_us(days, count=2000):
    pets = [start(Pet, {}, 1) for _ in range(count)]
    began = time.process_time()
    for pet in pets:
        pet.age(days * DAY, SILENT)
    return (time.process_time() - began) / count * 1e6


async def main(many):
    few_pets, many_pets = await measure(FEW), await measure(many)
    print(f"{'stored pets':<22}{FEW:>10,}{many:>10,}")
    for name in few_pets:
        print(f"{name:<22}{few_pets[name]:>10.2f}{many_pets[name]:>10.2f}")
    for days in (1, 10, 365, 36_500):
        print(f"catching up on {days:>6,} days: {catching_up_us(days):.0f} µs")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
