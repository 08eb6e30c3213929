"""How soon the league ranks a class: `python -m tests.benchmarks.league [BOTS [SECONDS]]`.

A real server with two sandboxed runners gets all the bots at once. Each walks to the nearest dot,
but makes a share of its moves at random, so the true order is known. Two players duel throughout,
and the best bot is submitted again once a minute, or three times in a short run.
"""

import asyncio
import contextlib
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from highwater import Client
from highwater.client.league import LeagueClient
from tests.support.league import DUEL
from tests.support.servers import server_process

BOT = """
def move(turn):
    path = turn.rng.random() >= {blunders} and turn.path_to(turn.targets)
    return path[0] if path else turn.rng.choice(turn.legal)
"""
MOST_BLUNDERS = 0.8
REPORT_S = 30
RESUBMIT_S = 60
PERSON_S = 0.1


def rank_correlation(ratings):
    """Spearman's, with the true order being that of the list, best first."""
    order = sorted(range(len(ratings)), key=lambda number: -ratings[number])
    return statistics.correlation(order, list(range(len(ratings))))


async def keep_duelling(url, waits):
    async with Client(url) as client:
        while True:
            made = await client.create_room(DUEL, name="left", clock=None)
            tokens = [made.token, (await client.join(made.id, "right")).token]
            async with (
                client.connect(made.id, tokens[0]) as a,
                client.connect(made.id, tokens[1]) as b,
            ):
                while not a.state["result"]:
                    mover, other = (a, b) if a.my_turn else (b, a)
                    began = time.perf_counter()
                    seq = await mover.act(random.choice(mover.state["legal"]))
                    await other.wait_for(lambda _, other=other, seq=seq: other.seq >= seq)
                    waits.append(time.perf_counter() - began)
                    await asyncio.sleep(PERSON_S)


async def keep_resubmitting(author, delays, every_s):
    while True:
        await asyncio.sleep(every_s)
        began = time.perf_counter()
        await author.submit(DUEL, "bot.py", BOT.format(blunders=0).encode())
        while not (await author.bot(author.id, DUEL)).versions[0].games:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        delays.append(time.perf_counter() - began)


async def measure(url, count, seconds):
    async with contextlib.AsyncExitStack() as stack:
        authors = [await stack.enter_async_context(LeagueClient(url)) for _ in range(count + 1)]
        for number, author in enumerate(authors):
            author.id = (await author.register(f"bot {number}")).player.id
        reviser, waits, delays = authors.pop(), [], []
        files = [BOT.format(blunders=MOST_BLUNDERS * n / count).encode() for n in range(count)]
        entries = random.sample(list(zip(authors, files, strict=True)), count)
        await asyncio.gather(*(author.submit(DUEL, "bot.py", file) for author, file in entries))
        began, every_s = time.perf_counter(), min(RESUBMIT_S, seconds / 4)
        async with asyncio.TaskGroup() as group:
            background = [keep_duelling(url, waits), keep_resubmitting(reviser, delays, every_s)]
            tasks = [group.create_task(each) for each in background]
            for due_s in (*range(REPORT_S, seconds, REPORT_S), seconds):
                await asyncio.sleep(began + due_s - time.perf_counter())
                await report(authors, due_s)
            for task in tasks:
                task.cancel()
    print(f"A new version's first rated game, in s: {' '.join(f'{s:.1f}' for s in delays)}")
    middle, high = (1000 * statistics.quantiles(waits, n=100)[at] for at in (49, 98))
    print(f"{len(waits)} people's moves: median {middle:.1f} ms, 99% {high:.1f} ms, ", end="")
    print(f"longest {1000 * max(waits):.1f} ms")


async def report(authors, at_s):
    """By the ladder's own order: rating less uncertainty."""
    players = {each.id: each for each in (await authors[0].leaderboard(limit=500)).players}
    games = sum(each.wins + each.draws + each.losses for each in players.values()) // 2
    rated = [players[author.id] for author in authors if author.id in players]
    line = f"{at_s:4} s  {games:5} games  {len(rated):3} of {len(authors)} rated"
    if len(rated) == len(authors):
        line += f"  correlation {rank_correlation([p.rating - p.uncertainty for p in rated]):.3f}"
    print(line, flush=True)


def main(count=50, seconds=600):
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(Path(folder), "--no-channel", "--runners", "2") as server,
    ):
        asyncio.run(measure(server.url, count, seconds))
        used_s = sum(psutil.Process(server.pid).cpu_times()[:2])
        server.terminate()
        server.wait()
        stored = sum(path.stat().st_size for path in Path(folder).glob("*.sqlite3"))
        print(f"The server used {used_s:.0f} s of CPU, and stored {stored / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
