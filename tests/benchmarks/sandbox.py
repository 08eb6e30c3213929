"""What the sandbox adds to a bot's start and to a move, in CPU time of all processes.

python -m tests.benchmarks.sandbox [STARTS]
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from highwater import play_game
from highwater.cli.starter import STARTERS
from highwater.runner.process import ProcessPlayer
from highwater.runner.sandbox import Sandbox, why_no_sandbox
from highwater.runner.workspace import Workspace
from tests.support.bots import write_bot

FIRST_MOVE = {"rows": 5, "cols": 5, "stall_limit": 1}


def spent_s():
    """By this process and all below it. The scheduler's count is finer than the clock's ticks."""
    total = time.process_time()
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                total += int((thread / "schedstat").read_text().split()[0]) / 1e9
    return total


class Measured(ProcessPlayer):
    """It looks before its process ends, which takes the count with it."""

    def end(self, result):
        self.spent_s = spent_s()
        super().end(result)


def game_cost(bot, options=None):
    began = spent_s()
    with Measured(bot) as player:
        played = play_game(player, "random", options=options)
    assert played.faults == (None, None), played.faults
    return player.spent_s - began, played.moves[0]


def costs(path, starts):
    """Seconds for a start and for a move, without the sandbox and with it, taking turns."""
    with Workspace() as plain, Workspace(Sandbox()) as sandboxed:
        bots = [plain.prepare(path), sandboxed.prepare(path)]
        short = [[game_cost(bot, FIRST_MOVE)[0] for bot in bots] for _ in range(starts)]
        long = [[game_cost(bot) for bot in bots] for _ in range(3)]
    for way in range(2):
        start_s = statistics.median(each[way] for each in short)
        yield start_s, statistics.median((each[way][0] - start_s) / each[way][1] for each in long)


if __name__ == "__main__":
    if reason := why_no_sandbox():
        sys.exit(reason)
    with tempfile.TemporaryDirectory() as folder:
        kinds = {"Python": write_bot(Path(folder)), "Node": STARTERS / "javascript"}
        for kind, path in (kinds | {"C": STARTERS / "c"}).items():
            found = costs(path, int(sys.argv[1]) if sys.argv[1:] else 11)
            for way, (start_s, move_s) in zip(("plain", "sandboxed"), found, strict=True):
                print(
                    f"{kind}, {way}: {start_s * 1e3:.0f} ms to start, {move_s * 1e6:.0f} µs a move"
                )
