"""Each workload plays on a fresh server, and yields its figures by name after each slice."""

import asyncio
import contextlib
import functools
import itertools
import statistics
import time

from highwater.tools.loadtest.load import Load
from highwater.tools.loadtest.scripts import script
from highwater_protocol.game_names import DEFAULT_GAME

_SLICES = 40
_cached_script = functools.cache(script)


def _script(target, seed, most_moves=10_000):
    return _cached_script(seed, most_moves, getattr(target, "game", DEFAULT_GAME))


@contextlib.asynccontextmanager
async def _opened(target, duels, watchers=0):
    with contextlib.closing(Load(target)) as load:
        scripts = itertools.cycle(_script(target, seed) for seed in range(8))
        await load.open_rooms(itertools.islice(scripts, duels), watchers)
        yield load


async def _measured(process, load, **how):
    before = process.cpu_s()
    figures = await load.play(**{"seconds": 60} | how)
    cpu_us = (process.cpu_s() - before) * 1e6
    assert not figures.unanswered, figures
    assert not figures.lost_sockets, figures
    return figures, cpu_us


async def closed_loop(process, target, duels=200):
    async with _opened(target, duels) as load:
        await load.play(seconds=60, moves_each=20_000 // duels)  # lets a JIT compiler warm up
        for _ in range(_SLICES):
            figures, cpu_us = await _measured(process, load, moves_each=max(2000 // duels, 2))
            size = figures.frame_bytes / figures.frames
            yield {"µs a move": cpu_us / figures.moves, "bytes": size}


async def light_load(process, target):
    async with _opened(target, 200) as load:
        await load.play(seconds=60, moves_each=100)
        for _ in range(_SLICES):
            figures, cpu_us = await _measured(process, load, seconds=0.2, rate=2000)
            delays = {"p50 ms": figures.latency_ms(50), "p99 ms": figures.latency_ms(99)}
            yield {"µs a move": cpu_us / figures.moves} | delays


async def spectators(process, target, watchers=800):
    async with _opened(target, 1, watchers) as load:
        await load.play(seconds=60, moves_each=40)
        for _ in range(_SLICES):
            figures, cpu_us = await _measured(process, load, seconds=0.2, rate=20)
            yield {"µs a frame": cpu_us / figures.frames}


async def many_sockets(process, target):
    load = Load(target)
    await load.open_rooms([_script(target, number % 50, 4) for number in range(5000)])
    await _measured(process, load, moves_each=2)
    result = {"MiB": process.memory_mib()}
    if hasattr(target, "host_tokens"):  # the others keep nothing to come back to
        began = time.perf_counter()
        process.kill()
        process.start()
        await load.reconnect()
        await _measured(process, load, moves_each=1)
        result["s to play again after kill -9"] = time.perf_counter() - began
    load.close()
    yield result


many_rooms = functools.partial(closed_loop, duels=2000)
few_spectators = functools.partial(spectators, watchers=100)


async def long_history(process, target):
    rounds = [
        statistics.median([each["µs a move"] async for each in closed_loop(process, target)])
        for _ in range(10)
    ]
    yield {"µs a move, first": rounds[0], "µs a move, tenth": rounds[-1]}


async def large_boards(process, target):
    """The light load, while someone makes one 100 by 100 board after another."""

    async def make_boards():
        while True:
            await target.client.create_room("pacman-duel", options={"rows": 100, "cols": 100})

    async with _opened(target, 200) as load:
        making = asyncio.create_task(make_boards())
        figures, _ = await _measured(process, load, seconds=6, rate=2000)
        making.cancel()
    yield {"p99 ms": figures.latency_ms(99), "slowest ms": figures.latency_ms(100)}
