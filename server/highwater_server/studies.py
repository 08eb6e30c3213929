"""Studies of a game over many seeds: one at a time, in a process of its own, and kept for reuse."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Callable

from highwater_games import running
from highwater_games.game import Game
from highwater_games.registry import find_game
from highwater_games.running import AnyGame
from highwater_protocol import rest
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.shapes import write
from highwater_server import study_worker
from highwater_server.rooms.journal import unavailable

_log = logging.getLogger(__name__)

RUNS = 1000
WORK_S = 8.0
"""After this, a study ends with the runs that it has."""
_START_S = 20
_MOST_WAITING = 4
_MOST_KEPT = 32


def offers_study(kind: type[AnyGame]) -> bool:
    return kind.study_figures is not Game.study_figures


class Studies:
    def __init__(self) -> None:
        self._kept: dict[bytes, asyncio.Task[rest.Study]] = {}
        """Those done and those under way. The one asked for last comes last."""
        self._worker_free = asyncio.Lock()

    async def get(self, game: str, asked: rest.NewStudy, charge: Callable[[], None]) -> rest.Study:
        """`charge` is called before any new work, and may refuse it."""
        kind = find_game(game)
        if not offers_study(kind):
            raise Refusal(Code.NOT_FOUND, f"{game} offers no study")
        options = running.read_options(kind, asked.options)
        if kind.traits(options).timing != "simulation":
            raise bad_request("a study needs a game that runs by itself, with no player to move")
        request = pack((game, write(options), asked.seed, RUNS, WORK_S))
        if (task := self._kept.pop(request, None)) is None:
            if sum(not each.done() for each in self._kept.values()) >= _MOST_WAITING:
                message = "the server is busy with other studies; try again shortly"
                raise Refusal(Code.RATE_LIMITED, message, retry_after=round(WORK_S))
            charge()
            task = asyncio.create_task(self._run(request))
        self._kept[request] = task
        for old in [key for key, each in self._kept.items() if each.done()][:-_MOST_KEPT]:
            del self._kept[old]
        return await asyncio.shield(task)

    async def close(self) -> None:
        for task in (tasks := list(self._kept.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, request: bytes) -> rest.Study:
        try:
            async with self._worker_free, asyncio.timeout(WORK_S + _START_S):
                runs = await _ask_worker(request)
        except (OSError, RuntimeError) as error:
            _log.error("a study failed: %r", error)
            self._kept.pop(request, None)
            raise unavailable("the study could not be run") from None
        if len(runs) < RUNS:  # the machine may only have been busy, so asking again tries again
            self._kept.pop(request, None)
        names = runs[0][2] if runs else ()
        return rest.Study(
            seeds=[seed for seed, _, _ in runs],
            endings=[ending for _, ending, _ in runs],
            figures={name: [figures[name] for _, _, figures in runs] for name in names},
            complete=len(runs) == RUNS,
        )


async def _ask_worker(request: bytes) -> list[tuple[int, str, dict[str, int]]]:
    pipe = asyncio.subprocess.PIPE
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", study_worker.__name__),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,  # Ctrl-C is the server's to act on
    )
    try:
        answer, trace = await worker.communicate(request)
    finally:
        with contextlib.suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
    if worker.returncode:
        raise RuntimeError(trace.decode(errors="replace"))
    runs: list[tuple[int, str, dict[str, int]]] = unpack(answer)
    return runs
