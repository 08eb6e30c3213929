"""Authors, and a runner that a test steps by hand. Its "bot files" are house bots' names."""

import asyncio
import base64
import contextlib
import secrets

from highwater.client.league import LeagueClient
from highwater.league.games import play_whole_game
from highwater.runner.players import LocalPlayer
from highwater_games.registry import game_names
from highwater_protocol.league import JobRequest

DUEL = "pacman-duel"
RUNNERS = "the-token-of-the-runners"


def noting(turn):
    turn.note("a private thought")
    return turn.legal[0]


def tiring(turn):
    """Keeps a game short, by forfeiting at its fourth move."""
    turn.memory["moves"] = turn.memory.get("moves", 0) + 1
    return turn.legal[0] if turn.memory["moves"] < 4 else None


def crashing(turn):
    raise KeyError("a private fault")


class SteppedRunner(LeagueClient):
    def __init__(self, server):
        super().__init__(server, RUNNERS)
        self.name, self.holding = secrets.token_hex(8), []

    async def take(self):
        job = await self.next_job(JobRequest(self.name, list(game_names()), self.holding))
        self.holding += [job.id] if job else []
        return job

    async def player(self, job, bot):
        name = bot.house_bot or base64.b64decode((await self.job_file(job, bot.player)).base64)
        own = {b"noting": noting, b"crashing": crashing}
        if bot.house_bot or (job.kind == "game" and name not in own):
            return LocalPlayer(tiring, bot.name)
        return LocalPlayer(own.get(name) or name.decode(), bot.name)

    async def play(self, job):
        return play_whole_game(job, [await self.player(job, bot) for bot in job.bots])

    async def do(self, job=None):
        job = job or await asyncio.wait_for(self.take(), 20)
        await self.report(job, await self.play(job))
        self.holding.remove(job.id)
        return job


@contextlib.asynccontextmanager
async def league_clients(server, *names):
    """A runner, and a client for each new account. With no names, one that has no account."""
    async with contextlib.AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(SteppedRunner(server.url))]
        for name in names or [None]:
            clients.append(client := await stack.enter_async_context(LeagueClient(server.url)))
            client.id = name and (await client.register(name)).player.id
        yield clients


async def working(author, runner, bot="random", game=DUEL):
    """Submit a version, and play until it has had its trial."""
    number = (await author.submit(game, "bot.py", bot.encode())).number
    while not (version := (await author.bot(author.id, game)).versions[0]).trial:
        await runner.do()
    assert version.number == number
    return version
