"""Playing the seats of house bots. They think in a worker process, from the visible state alone.

Nothing of a bot is kept but its name in the seat, so a room that is loaded again plays on.
"""

import asyncio
import contextlib
import logging
import sys
from typing import Any

from highwater_games.botkit.turn import seed_for_bot
from highwater_games.engine.inputs import Stop
from highwater_protocol import bot_pipe
from highwater_protocol.errors import Refusal
from highwater_server.rooms import house_bot_worker
from highwater_server.rooms.room import Room

_log = logging.getLogger(__name__)

_THINKING_S = 30
_TRIES = 3
_WATCHED_PAUSE_S = 0.05
"""Between moves where only bots play, so that spectators can follow."""
_FAILED = Stop("error", "The game stopped because the house bot could not move.")


class HouseBots:
    def __init__(self) -> None:
        self._playing: dict[Room, asyncio.Task[None]] = {}
        self._worker: asyncio.subprocess.Process | None = None
        self._worker_free = asyncio.Lock()
        self._bots_only = asyncio.Lock()
        self._closed = False

    def wake(self, room: Room) -> None:
        """Say that a house bot has the turn. Saying it again does no harm."""
        if room not in self._playing and not self._closed:
            room.visitors += 1  # which keeps it in memory
            self._playing[room] = asyncio.create_task(self._play(room))

    async def close(self) -> None:
        self._closed = True
        if tasks := list(self._playing.values()):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._end_worker()

    async def _play(self, room: Room) -> None:
        try:
            with contextlib.suppress(Refusal):  # the room has gone, and will ask again if it can
                while room.gone is None and (seat := room.engine.house_bot_to_move()) is not None:
                    await self._move(room, seat)
                    await room.outbox.saved()
        finally:
            room.visitors -= 1
            del self._playing[room]

    async def _move(self, room: Room, seat: int) -> None:
        engine = room.engine
        setup, seq = engine.setup, engine.progress.seq
        bot, own_seed = engine.seat(seat).house_bot, seed_for_bot(setup.seed, seq)
        question = bot_pipe.request(
            "move", bot, setup.game, room.state(seat), seat, setup.options, own_seed
        )
        if all(other.house_bot for other in engine.progress.seats if other):
            await asyncio.sleep(_WATCHED_PAUSE_S if room.audience else 0)
            # However many such rooms there are, a person waits behind one of them at most.
            async with self._bots_only:
                action, problem = await self._think(question)
        else:
            action, problem = await self._think(question)
        if engine.progress.seq != seq:
            return
        if problem is None:
            try:
                room.act(seat, action, None, seq)
                return
            except Refusal as refusal:
                if room.gone is not None or engine.progress.seq != seq:
                    return
                problem = refusal.message
        _log.error("the house bot %s failed: %s", bot, problem, extra={"room": room.id})
        room.submit(_FAILED)

    async def _think(self, question: bytes) -> Any:
        """The action and None, or None and what went wrong."""
        async with self._worker_free:
            for _ in range(_TRIES):
                try:
                    async with asyncio.timeout(_THINKING_S):
                        return await self._ask(question)
                except (OSError, EOFError, RuntimeError) as error:  # uvloop's, for a closed pipe
                    problem = f"its process gave no answer: {error!r}"
                    await self._end_worker()
        return None, problem

    async def _ask(self, question: bytes) -> Any:
        # A new program, not a fork: it gets none of the server's sockets, files or locks.
        worker = self._worker = self._worker or await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", house_bot_worker.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is the server's to act on
        )
        assert worker.stdin
        assert worker.stdout
        worker.stdin.write(question)
        answers = bot_pipe.answer_reader()
        while chunk := await worker.stdout.read(bot_pipe.MAX_ANSWER_BYTES):
            answers.feed(chunk)
            for action, fault in answers:
                return action, fault and "\n".join(fault[1:])
        raise EOFError

    async def _end_worker(self) -> None:
        if (worker := self._worker) is not None:
            with contextlib.suppress(ProcessLookupError):
                worker.kill()
            await worker.wait()
            self._worker = None
