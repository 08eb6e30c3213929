"""How soon a server with many stored rooms serves again: python -m tests.benchmarks.restart

The time runs from launching `highwater serve` to the answer to a move in a stored room. In both
cases every room was in play, and in memory, when the server stopped.
"""

import argparse
import asyncio
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import attrs
import psutil

from highwater_games import running
from highwater_games.engine.seat import Seat
from highwater_protocol.rest import NewRoom
from highwater_server import credentials
from highwater_server.rooms.setup import prepare
from tests.support.servers import LocalServer, ManualClock, server_process
from tests.support.wire import Duel, wire_to

MOVES = 20
ROUNDS = 3
TOKENS = ["left's token", "right's token"]


async def fill(folder, count):
    """Leaves the folders `stopped` and `killed`, and returns the id of a room."""
    setup, game = prepare(NewRoom("pacman-duel", seed=1), host="")
    frozen, rooms = running.freeze(game), []
    async with LocalServer(folder / "stopped", ManualClock()) as server:
        for _ in range(count):
            seats = [Seat(token, False, credentials.digest(token)) for token in TOKENS]
            own_setup = attrs.evolve(setup, id=credentials.new_room_id())
            own_game = running.thaw(type(game), setup.options, frozen)
            rooms.append(await server.hub.create(own_setup, own_game, seats))
            if len(rooms) % 100 == 0:
                await server.hub.settle()
        for _ in range(MOVES):
            for number, room in enumerate(rooms):
                room.act(room.engine.game.turn, room.engine.game.legal()[0], None, None)
                if number % 10 == 0:
                    await room.outbox.saved()
        await server.hub.settle()
        # Between two commits, the files are just what a kill would leave.
        shutil.copytree(folder / "stopped", folder / "killed")
    return rooms[count // 2].id


async def restart(data, room):
    """Seconds on the wall, and of the server's CPU."""
    began = time.monotonic()
    with server_process(data) as process:
        async with wire_to(process.url) as wire:
            reply = await wire.move(Duel(room, "", TOKENS))
            assert reply["seq"] == MOVES + 1
            return time.monotonic() - began, sum(psutil.Process(process.pid).cpu_times()[:2])


async def measure(folder, count):
    room = await fill(folder, count)
    for case in ("stopped", "killed"):
        times = []
        for _ in range(ROUNDS):
            copy = shutil.copytree(folder / case, folder / "copy")
            times.append(await restart(copy, room))
            shutil.rmtree(copy)
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        size = sum(file.stat().st_size for file in (folder / case).iterdir()) / 2**20
        print(
            f"{case}: {wall:.2f} s, with {cpu:.2f} s of CPU time "
            f"({count:,} rooms, {size:.0f} MiB; median of {ROUNDS})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--rooms", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), parser.parse_args().rooms))
