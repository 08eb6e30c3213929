"""Highwater, Colyseus and a bare echo in turn under the same load: medians of interleaved runs."""

import argparse
import statistics

from highwater.cli.common.runtime import run_with_many_sockets
from tests.benchmarks.versus import workloads
from tests.benchmarks.versus.contenders import colyseus, echo, highwater

EVERYONE = (highwater, colyseus, echo)
PLAN = {
    "closed_loop": EVERYONE,
    "light_load": EVERYONE,
    "spectators": EVERYONE,
    "many_sockets": EVERYONE,
    "many_rooms": (highwater,),
    "few_spectators": (highwater,),
    "long_history": (highwater,),
    "large_boards": (highwater,),
}


async def compare(name, contenders, runs):
    results = {contender.__name__: [] for contender in contenders}
    for _ in range(runs):
        for contender in contenders:
            async with contender() as (process, target):
                results[contender.__name__].append(await getattr(workloads, name)(process, target))
    for contender, rounds in results.items():
        for figure in rounds[0]:
            values = [one[figure] for one in rounds]
            spread = f"{min(values):.1f} to {max(values):.1f}"
            median = statistics.median(values)
            print(f"{name:<15}{contender:<11}{median:8.1f} {figure} ({spread})", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(PLAN)}; all by default")
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--alone", action="store_true", help="measure only Highwater")
arguments = parser.parse_args()
for workload in arguments.workloads or PLAN:
    chosen = (highwater,) if arguments.alone else PLAN[workload]
    run_with_many_sockets(compare(workload, chosen, arguments.runs))
