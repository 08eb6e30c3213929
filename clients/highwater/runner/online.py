"""Playing a seat in a room on a server."""

import asyncio
import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import attrs

from highwater.client.live_room import LiveRoom
from highwater.runner.faults import BotFailed, Fault, illegal
from highwater.runner.journal import Journal
from highwater.runner.players import Player, Prompt, Seating
from highwater_games.botkit.model import PAUSE_MS
from highwater_games.botkit.turn import Turn, seat_view, seed_for_bot
from highwater_games.registry import rules_of
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.states import waiting_in
from highwater_protocol.values import Map

T = TypeVar("T")

_LEAVING_S = 2
_ENDING_S = 1.5


class BotThread:
    """Runs all of one bot's code, so that the event loop stays free to answer the server.

    Unlike an executor's thread, it does not keep the program alive while a bot hangs.
    """

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="bot", daemon=True).start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        done: Future[T] = Future()
        self._jobs.put((done, job))
        return asyncio.wrap_future(done)

    def _work(self) -> None:
        while True:
            done, job = self._jobs.get()
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(job())
                except BaseException as error:
                    done.set_exception(error)


async def play_online(
    player: Player,
    thread: BotThread,
    room: LiveRoom,
    seed: int | str | None = None,
    thoughts: dict[int, Map] | None = None,
) -> None:
    """Play the room's seat until the game is over. `BotFailed` leaves the seat as it is.

    The bot's thoughts are never sent. They go into `thoughts`, by the `seq` that they are about.
    """
    assert room.seat is not None
    own_seed = seed_for_bot(room.id if seed is None else seed, room.seat)
    seating = Seating(room.game, room.options, room.seat, own_seed, thoughts is not None)
    await thread.run(lambda: player.begin(seating))
    # Side by side, because a game can end while its bot thinks.
    playing = asyncio.create_task(
        _keep_moving(player, thread, room, seating, {} if thoughts is None else thoughts)
    )
    ending = asyncio.create_task(room.wait_for(lambda state: state["status"] == "finished"))
    try:
        await asyncio.wait([playing, ending], return_when=asyncio.FIRST_COMPLETED)
        (playing if playing.done() else ending).result()
    finally:
        playing.cancel()
        ending.cancel()
        await asyncio.gather(playing, ending, return_exceptions=True)
        await _send_leaving_action(room)
    try:
        await asyncio.wait_for(thread.run(lambda: player.end(room.state["result"])), _ENDING_S)
    except TimeoutError:
        player.interrupt()  # or it would hold up the next game


async def _keep_moving(
    player: Player,
    thread: BotThread,
    room: LiveRoom,
    seating: Seating,
    thoughts: dict[int, Map],
) -> None:
    journal = Journal(seating.seat)
    answered = -1  # in a game without turns, the last `seq` that is no news to the bot
    refused: list[Any] = []

    def is_due(state: Map) -> bool:
        if state["status"] != "playing" or state["paused"]:
            return False
        if seating.seat in state.get("left", ()):
            return False
        return room.my_turn if waiting_in(state) else room.seq > answered

    while True:
        await room.wait_for(is_due)
        seq, state, in_turns = room.seq, pack(room.state), room.my_turn
        try:
            action, spent_s = await _think(player, thread, state, _time_left(room, seating.seat))
            thoughts[seq] = journal.entry(player.thought, spent_s)
            answered = seq
            if action is None and not in_turns:
                continue
            await room.act(action)
        except BotFailed as failure:
            raise _with_board(failure.fault, state, seating) from None
        except Refusal as refusal:
            # Where several seats may act, another's move can end this one's turn.
            if refusal.code in (Code.NOT_PLAYING, Code.NOT_YOUR_TURN):
                continue
            if refusal.code != Code.ILLEGAL_ACTION:
                raise
            # Time or another player may have overtaken an action that was right when chosen.
            if in_turns or room.seq == seq or refused == [action]:
                raise _with_board(illegal(action, refusal.message), state, seating) from None
            refused = [action]
            continue
        refused = []
        if room.timing == "lasting":
            await asyncio.sleep(PAUSE_MS / 1000)
        else:
            answered += 1


async def _think(
    player: Player, thread: BotThread, state: bytes, time_left: float
) -> tuple[Any, float]:
    began = time.perf_counter()
    action = await thread.run(lambda: player.move(Prompt(lambda: state), time_left))
    return action, time.perf_counter() - began - player.startup_s


def _time_left(room: LiveRoom, seat: int) -> float:
    if (clock := room.clock) is None:
        return math.inf
    return clock.left_ms(seat) / 1000


def _with_board(fault: Fault, state: bytes, seating: Seating) -> BotFailed:
    turn = Turn(seating.game, unpack(state), seating.seat, seating.options)
    return BotFailed(attrs.evolve(fault, board=str(turn)))


async def _send_leaving_action(room: LiveRoom) -> None:
    seen = seat_view(Turn(room.game, room.state, room.seat or 0, room.options))
    if (action := rules_of(room.game).leaving_action(seen)) is not None:
        with contextlib.suppress(Refusal, TimeoutError):
            await asyncio.wait_for(room.act(action), _LEAVING_S)
