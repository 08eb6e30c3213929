"""Submitted bots, each fetched, unpacked and built once for many games."""

import asyncio
import base64
import contextlib
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path, PureWindowsPath

import attrs

from highwater.client.league import LeagueClient
from highwater.runner.archives import starts_like_a_program
from highwater.runner.online import BotThread
from highwater.runner.players import LocalPlayer, Player
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.sandbox import Sandbox
from highwater.runner.sources import Source
from highwater.runner.workspace import Prepared, Workspace
from highwater_protocol.league import BotFile, Job, JobBot

_KEPT = 256
_LIMITS = ProcessLimits(memory_mib=512)


@attrs.define
class _Cached:
    folders: contextlib.ExitStack = attrs.Factory(contextlib.ExitStack)
    preparing: asyncio.Lock = attrs.Factory(asyncio.Lock)
    prepared: Prepared | None = None
    users: int = 0

    @property
    def works(self) -> bool:
        return self.prepared is not None and isinstance(self.prepared.found, Source)


class BotCache:
    def __init__(self, client: LeagueClient, sandbox: Sandbox | None) -> None:
        self._client, self._sandbox = client, sandbox
        self._cached: dict[str, _Cached] = {}
        """By digest, the least recently used first."""

    @contextlib.asynccontextmanager
    async def player(self, job: Job, bot: JobBot, thread: BotThread) -> AsyncIterator[Player]:
        """A player for one game. Its process, and whatever it wrote, end with the block."""
        if bot.digest is None:
            with LocalPlayer(bot.house_bot or "", bot.name) as house_bot:
                yield house_bot
            return
        cached = self._cached[bot.digest] = self._cached.pop(bot.digest, _Cached())
        cached.users += 1
        try:
            async with cached.preparing:
                if cached.prepared is None:
                    file = await self._client.job_file(job, bot.player)
                    cached.prepared = await thread.run(lambda: self._prepare(file, cached.folders))
            player = ProcessPlayer(cached.prepared, _LIMITS, name=bot.name)
            try:
                yield player
            except BaseException:
                player.interrupt()
                raise
            await thread.run(player.close)
        finally:
            cached.users -= 1
            self._trim(_KEPT)

    def close(self) -> None:
        self._trim(0)

    def _prepare(self, file: BotFile, folders: contextlib.ExitStack) -> Prepared:
        folder = tempfile.TemporaryDirectory(prefix="highwater-bots-", ignore_cleanup_errors=True)
        path = Path(folders.enter_context(folder), PureWindowsPath(file.file_name).name)
        path.write_bytes(base64.b64decode(file.base64))
        if starts_like_a_program(path):
            path.chmod(0o755)
        return folders.enter_context(Workspace(self._sandbox)).prepare(path)

    def _trim(self, most: int) -> None:
        """A build that failed is not kept, since the cause may have been this machine's."""
        for digest, cached in list(self._cached.items()):
            if not cached.users and (len(self._cached) > most or not cached.works):
                self._cached.pop(digest).folders.close()
