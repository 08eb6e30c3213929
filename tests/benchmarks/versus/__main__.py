"""Highwater, Colyseus and a bare echo under the same load.

A shared machine's speed drifts by half within a minute, so whole runs in turn do not compare. All
the servers stay up and get slices of about 0.2 s in turn, and a ratio is the median of the ratios
of neighbouring slices.
"""

import argparse
import contextlib
import functools
import statistics

from highwater.cli.common.runtime import run_with_many_sockets
from tests.benchmarks.versus import workloads
from tests.benchmarks.versus.contenders import colyseus, echo, highwater

COMPARED = ("closed_loop", "light_load", "spectators", "many_sockets")
ALONE = ("many_rooms", "few_spectators", "long_history", "large_boards")


async def slices_of(workload, contenders):
    async with contextlib.AsyncExitStack() as stack:
        running = {}
        for name, contender in contenders.items():
            playing = workload(*await stack.enter_async_context(contender()))
            running[name] = await stack.enter_async_context(contextlib.aclosing(playing))
        slices = {name: [] for name in running}
        while True:
            for name, playing in running.items():
                if (figures := await anext(playing, None)) is None:
                    return slices
                slices[name].append(figures)


def report(workload, slices):
    for name, own in slices.items():
        for figure in own[0]:
            pairs = list(zip(slices["highwater"], own, strict=True))
            median = statistics.median(theirs[figure] for _, theirs in pairs)
            ratio = statistics.median(theirs[figure] / ours[figure] for ours, theirs in pairs)
            print(
                f"{workload:<15}{name:<15}{median:9.2f} {figure:<32}{ratio:6.2f} times ours",
                flush=True,
            )


parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(COMPARED + ALONE)}")
parser.add_argument("--alone", action="store_true", help="leave out Colyseus and the echo")
parser.add_argument("--pythonpath", help="also measure the release whose packages are there")
parser.add_argument("--game", help="also measure this game, whose two seats must alternate")
arguments = parser.parse_args()
for chosen in arguments.workloads or COMPARED + ALONE:
    contenders = {"highwater": highwater}
    if arguments.pythonpath:
        contenders["earlier"] = functools.partial(highwater, arguments.pythonpath)
    if arguments.game:
        contenders[arguments.game] = functools.partial(highwater, game=arguments.game)
    if chosen in COMPARED and not arguments.alone:
        contenders |= {"colyseus": colyseus, "echo": echo}
    report(chosen, run_with_many_sockets(slices_of(getattr(workloads, chosen), contenders)))
