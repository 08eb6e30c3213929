"""A server in a process of its own, which starts in milliseconds where the system can fork."""

import asyncio
import contextlib
import multiprocessing

from highwater_games.registry import game_names
from highwater_server.http.routes.server import describe_game
from highwater_server.server import serving
from highwater_server.settings import Settings

try:
    from uvloop import run
except ImportError:
    from asyncio import run

for _name in game_names():
    describe_game(_name)  # imports the game once, before the forks

if "forkserver" in multiprocessing.get_all_start_methods():
    _PROCESSES = multiprocessing.get_context("forkserver")
    _PROCESSES.set_forkserver_preload([__name__, "psutil", "tests.durability.crowd"])
else:
    _PROCESSES = multiprocessing.get_context("spawn")


class ForkedServer:
    def __init__(self, data):
        self._news, sender = _PROCESSES.Pipe(duplex=False)
        with sender:
            self._process = _PROCESSES.Process(target=_main, args=(data, sender), daemon=True)
            self._process.start()
        self.pid = self._process.pid

    async def opening(self):
        """Wait until it is about to open its data."""
        await asyncio.to_thread(self._news.recv)

    async def url(self):
        """Wait, after `opening`, until it serves."""
        return await asyncio.to_thread(self._news.recv)

    def kill(self):
        """SIGKILL. Returns whether it had lived until now."""
        was_alive = self._process.is_alive()
        self._process.kill()
        self._process.join()
        self._process.close()
        self._news.close()
        return was_alive


def _main(data, news):
    async def serve():
        news.send("opening")
        settings = Settings(data=data, port=0, rate_limits=False, channel=False)
        async with serving(settings) as server:
            news.send(server.url)
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        run(serve())
