"""Each workload plays on a fresh server and returns its figures by name."""

import asyncio
import functools
import itertools
import time

from highwater.tools.loadtest.load import Load
from highwater.tools.loadtest.scripts import script

_script = functools.cache(script)


async def _opened(target, duels, watchers=0):
    load = Load(target)
    await load.open_rooms(
        itertools.islice(itertools.cycle(map(_script, range(8))), duels), watchers
    )
    return load


async def _measured(process, load, **how):
    before = process.cpu_s()
    figures = await load.play(**{"seconds": 60} | how)
    cpu_us = (process.cpu_s() - before) * 1e6
    assert not figures.unanswered, figures
    assert not figures.lost_sockets, figures
    return figures, cpu_us


async def closed_loop(process, target, duels=200, moves=120_000):
    load = await _opened(target, duels)
    await load.play(seconds=60, moves_each=20_000 // duels)  # lets a JIT compiler warm up
    figures, cpu_us = await _measured(process, load, moves_each=moves // duels)
    load.close()
    return {"µs a move": cpu_us / figures.moves, "bytes": figures.frame_bytes / figures.frames}


async def light_load(process, target):
    load = await _opened(target, 200)
    await load.play(seconds=60, moves_each=100)
    figures, cpu_us = await _measured(process, load, seconds=6, rate=2000)
    load.close()
    return {
        "µs a move": cpu_us / figures.moves,
        "p50 ms": figures.latency_ms(50),
        "p99 ms": figures.latency_ms(99),
        "slowest ms": figures.latency_ms(100),
    }


async def spectators(process, target, watchers=1000):
    load = await _opened(target, 1, watchers)
    await load.play(seconds=60, moves_each=40)
    figures, cpu_us = await _measured(process, load, seconds=4, rate=20)
    load.close()
    return {"µs a frame": cpu_us / figures.frames}


async def many_sockets(process, target):
    load = Load(target)
    await load.open_rooms([_script(seed, 4) for seed in range(5000)])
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
    return result


async def many_rooms(process, target):
    return await closed_loop(process, target, duels=2000)


async def few_spectators(process, target):
    return await spectators(process, target, watchers=100)


async def long_history(process, target):
    rounds = [(await closed_loop(process, target))["µs a move"] for _ in range(10)]
    return {"µs a move, first": rounds[0], "µs a move, tenth": rounds[-1]}


async def large_boards(process, target):
    """The light load, while someone makes one 100 by 100 board after another."""

    async def make_boards():
        while True:
            await target.client.create_room("pacman-duel", options={"rows": 100, "cols": 100})

    load = await _opened(target, 200)
    making = asyncio.create_task(make_boards())
    figures, _ = await _measured(process, load, seconds=6, rate=2000)
    making.cancel()
    load.close()
    return {"p99 ms": figures.latency_ms(99), "slowest ms": figures.latency_ms(100)}
