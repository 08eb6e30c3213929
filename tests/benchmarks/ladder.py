"""Where the ladder puts the house bots: `python -m tests.benchmarks.ladder [GAMES]`.

Each bot is a `highwater bot --ladder` process on a real server. They play until the ladder has
rated that many games.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from highwater import ArenaClient
from tests.support.servers import server_process

BOTS = ("random", "greedy", "expert")


async def leaderboard_after(url, games):
    async with ArenaClient(url) as client:
        while True:
            players = (await client.leaderboard()).players
            if sum(each.wins + each.draws + each.losses for each in players) >= 2 * games:
                return players
            await asyncio.sleep(0.2)


def main(games=40):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(server_process(folder / "data", "--no-channel")).url
        for bot in BOTS:
            process = subprocess.Popen(
                [sys.executable, "-m", "highwater", "bot", bot, "--ladder", "--server", url],
                env=os.environ | {"HIGHWATER_CONFIG_DIR": str(folder / bot)},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
        for each in asyncio.run(leaderboard_after(url, games)):
            record = f"{each.wins} won, {each.draws} drawn, {each.losses} lost"
            print(f"{each.name:8} {each.rating} ± {each.uncertainty}  {record}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
