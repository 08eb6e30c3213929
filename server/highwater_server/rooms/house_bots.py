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
from highwater_protocol.codec import pack
from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map
from highwater_server.rooms import house_bot_worker
from highwater_server.rooms.room import Room

_log = logging.getLogger(__name__)

_THINKING_S = 30
_TRIES = 3
_WATCHED_PAUSE_S = 0.05
"""For each move of a round where only bots play, up to three, so that spectators can follow."""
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
        """In rounds: every bot that is awaited moves, and then all those moves are saved."""
        engine, rounds_alone = room.engine, 0
        try:
            with contextlib.suppress(Refusal):  # the room has gone, and will ask again if it can
                while room.gone is None and (seats := _awaited_bots(room)):
                    rounds_alone = rounds_alone + 1 if seats == engine.waiting() else 0
                    # Either no person sits here, or the game goes on after they are all out.
                    taken = [seat for seat in engine.progress.seats if seat]
                    alone = rounds_alone > len(taken) or all(seat.house_bot for seat in taken)
                    if alone and room.audience:
                        await asyncio.sleep(_WATCHED_PAUSE_S * min(len(seats), 3))
                    for seat in seats:
                        # However many rooms have only bots, a person waits behind one at most.
                        async with self._bots_only if alone else contextlib.nullcontext():
                            await self._move(room, seat)
                    await room.outbox.saved()
        finally:
            room.visitors -= 1
            del self._playing[room]

    async def _move(self, room: Room, seat: int) -> None:
        engine = room.engine
        if room.gone is not None or seat not in engine.waiting():
            return
        setup, seq, state = engine.setup, engine.progress.seq, room.state(seat)
        bot, own_seed = engine.seat(seat).house_bot, seed_for_bot(setup.seed, seq)
        position = _position_in(state)
        action, problem = await self._think(
            bot_pipe.request("move", bot, setup.game, state, seat, setup.options, own_seed)
        )
        if room.gone is not None or seat not in engine.waiting():
            return
        if engine.progress.seq != seq and _position_in(room.state(seat)) != position:
            return
        seq = engine.progress.seq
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


def _awaited_bots(room: Room) -> list[int]:
    return [seat for seat in room.engine.waiting() if room.engine.seat(seat).house_bot]


def _position_in(state: Map) -> bytes:
    """What a bot's answer rests on. Another seat's sealed move leaves it as it was."""
    return pack((state["game"], state.get("private"), state["legal"]))
