"""A class's Swiss tournament, by the real command, with the usual board and limits.

Run as `python -m tests.benchmarks.tournament [BOTS [ROUNDS]]`. The bots are quick ones: each
heads for the nearest new cell, but for a share of random moves, from none to all.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from highwater.tools.parallel import usable_cores

BOT = """
def move(turn):
    if turn.rng.random() < {erring}:
        return turn.rng.choice(turn.legal)
    return turn.path_to(turn.targets)[0]
"""


def busy_s():
    """The whole machine's, because the bots' processes are not all children of this one."""
    times = psutil.cpu_times()
    return times.user + times.system


def main(bots=200, rounds=8):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(bots):
            (folder / f"{number}.py").write_text(BOT.format(erring=number / (bots - 1)))
        command = [sys.executable, "-m", "highwater", "tournament", "run", name, "--json"]
        command += ["--format=swiss", f"--rounds={rounds}", "--seed=1"]
        began, busy = time.perf_counter(), busy_s()
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        wall, busy = time.perf_counter() - began, busy_s() - busy
        report_kib = (folder / "results/report.html").stat().st_size / 1024
    table, games = result["standings"], result["games"]
    skill = statistics.correlation([int(row["name"]) for row in table], range(bots))
    print(f"{bots} bots, {result['rounds']} rounds, {games:,} games on {usable_cores()} cores")
    print(f"wall time     {wall:,.1f} s")
    print(f"CPU time      {busy:,.1f} s on the whole machine, {busy / games * 1000:.0f} ms a game")
    print(f"forfeits      {sum(row['forfeits'] for row in table)}")
    print(f"report        {report_kib:,.0f} KiB")
    print(f"rank correlation of place with share of random moves: {skill:.3f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
