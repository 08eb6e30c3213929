"""A runner's life: ask for a job, play it, report it. It keeps nothing that it could not lose."""

import asyncio
import contextlib
import logging
import secrets

from highwater.client.league import LeagueClient
from highwater.client.network import Outage, Patience, Unreachable
from highwater.league.cache import BotCache
from highwater.league.games import play_whole_game
from highwater.league.seats import play_seat, resign
from highwater.runner.online import BotThread
from highwater.runner.sandbox import Sandbox, why_no_sandbox
from highwater_games.registry import game_names
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.league import Job, JobRequest

_log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE_S = 5
_DOUBT_S = 0.25
"""A bot that died may have had the signal that is about to stop this runner too."""


def require_sandbox() -> None:
    if problem := why_no_sandbox():
        message = f"{problem} To run bots that you trust with all of your rights, add --no-sandbox."
        raise Refusal(Code.UNAVAILABLE, message)


class Worker:
    def __init__(self, client: LeagueClient, sandbox: Sandbox | None) -> None:
        self._client, self._cache = client, BotCache(client, sandbox)
        self._name = secrets.token_hex(8)
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._idle_threads: list[BotThread] = []

    async def run(self) -> None:
        """Until it is cancelled, or the server refuses its token. It waits out any outage."""
        try:
            while True:
                job = await self._next_job()
                if job is not None and job.id not in self._jobs:
                    self._jobs[job.id] = asyncio.create_task(self._do(job))
        finally:
            for task in (tasks := list(self._jobs.values())):
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._cache.close()

    async def _next_job(self) -> Job | None:
        outage = Outage(Patience())
        while True:
            try:
                request = JobRequest(self._name, list(game_names()), list(self._jobs))
                return await self._client.next_job(request)
            except Refusal as refusal:
                passing = refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED, Code.INTERNAL)
                if not (passing or isinstance(refusal, Unreachable)):
                    raise
                if not outage.failures:
                    _log.warning("waiting for the server: %s", refusal.message)
                await outage.pause()

    async def _do(self, job: Job) -> None:
        thread = self._idle_threads.pop() if self._idle_threads else BotThread()
        try:
            await self._play(job, thread)
        except Exception as error:
            # The job is no longer this runner's: its lease lapsed, or the server has restarted.
            if not (isinstance(error, Refusal) and error.code in (Code.NOT_FOUND, Code.REPLACED)):
                is_bug = not isinstance(error, Refusal)
                _log.error("gave up a %s of %s: %s", job.kind, job.game, error, exc_info=is_bug)
                await asyncio.sleep(_PAUSE_AFTER_FAILURE_S)
        finally:
            del self._jobs[job.id]
            self._idle_threads.append(thread)

    async def _play(self, job: Job, thread: BotThread) -> None:
        async with contextlib.AsyncExitStack() as stack:
            players = [
                await stack.enter_async_context(self._cache.player(job, bot, thread))
                for bot in job.bots
            ]
            if job.kind == "seat":
                report, lost_seat = await play_seat(self._client, job, players[0], thread)
            else:
                report, lost_seat = await thread.run(lambda: play_whole_game(job, players)), None
        if any(notes.fault for notes in report.notes):
            await asyncio.sleep(_DOUBT_S)
        await self._client.report(job, report)
        if lost_seat is not None:
            await resign(self._client, job, lost_seat)
