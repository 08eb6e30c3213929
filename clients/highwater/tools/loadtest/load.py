"""Playing scripted games over real sockets, and timing each move to its opponent."""

import asyncio
import functools
import time
from array import array
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar

import attrs

from highwater.tools.loadtest.bare_socket import BareSocket
from highwater.tools.loadtest.scripts import Script
from highwater.tools.loadtest.targets import Endpoint, Target

T = TypeVar("T")

_AT_ONCE = 50
_PATIENCE_S = 30
_PACE_S = 0.001


@attrs.frozen
class Figures:
    seconds: float
    frames: int
    frame_bytes: int
    latencies: Sequence[float] = attrs.field(repr=False)
    """From a move leaving its player to its reaching the opponent, in seconds, in rising order."""
    unanswered: int
    lost_sockets: int

    @property
    def moves(self) -> int:
        return len(self.latencies)

    def latency_ms(self, percentile: float) -> float:
        return self.latencies[min(int(self.moves * percentile / 100), self.moves - 1)] * 1000


@attrs.define(eq=False)
class _Room:
    script: Script
    endpoints: list[Endpoint]
    sockets: list[BareSocket] = attrs.Factory(list)
    played: int = 0
    stop_at: int = 0
    sent_at: float = 0
    seen: list[int] = attrs.Factory(lambda: [0, 0])


class Load:
    def __init__(self, target: Target) -> None:
        self.later_snapshots = 0
        """Those after a socket's first. A cluster sends one when the room changes node."""
        self._target = target
        self._rooms: list[_Room] = []
        self._ready: deque[_Room] = deque()
        self._flat_out = False
        self._frames = self._frame_bytes = self._frames_owed = 0
        self._latencies = array("d")

    async def open_rooms(self, scripts: Iterable[Script], watchers: int = 0) -> None:
        async def open_room(script: Script) -> None:
            self._rooms.append(_Room(script, await self._target.open_room(script, watchers)))
            await self._connect(self._rooms[-1])

        await several_at_once(open_room, scripts)

    async def reconnect(self) -> None:
        self.close()
        await several_at_once(self._connect, self._rooms)

    def close(self) -> None:
        for room in self._rooms:
            for socket in room.sockets:
                socket.transport.abort()
            room.sockets.clear()

    async def play(
        self, *, seconds: float, rate: float | None = None, moves_each: int = 10_000
    ) -> Figures:
        """Play at `rate` moves a second in all or, without one, as fast as the answers come."""
        self._frames = self._frame_bytes = self._frames_owed = sent = 0
        self._latencies, self._flat_out = array("d"), rate is None
        for room in self._rooms:
            room.stop_at = min(room.played + moves_each, len(room.script.moves))
        self._ready = deque(room for room in self._rooms if room.played < room.stop_at)
        began = time.perf_counter()
        while (elapsed := time.perf_counter() - began) < seconds and self._unfinished():
            while self._ready and (rate is None or sent < elapsed * rate):
                self._send(self._ready.popleft())
                sent += 1
            await asyncio.sleep(_PACE_S)
        self._flat_out = False
        sockets = [socket for room in self._rooms for socket in room.sockets]
        give_up = time.perf_counter() + _PATIENCE_S
        while self._frames < self._frames_owed and time.perf_counter() < give_up:
            if any(socket.lost for socket in sockets):
                give_up = min(give_up, time.perf_counter() + 1)
            await asyncio.sleep(_PACE_S)
        return Figures(
            seconds=time.perf_counter() - began,
            frames=self._frames,
            frame_bytes=self._frame_bytes,
            latencies=sorted(self._latencies),
            unanswered=sum(min(room.seen) < room.played for room in self._rooms),
            lost_sockets=sum(socket.lost for socket in sockets),
        )

    def _unfinished(self) -> bool:
        return bool(self._ready) or self._frames < self._frames_owed

    async def _connect(self, room: _Room) -> None:
        for number, endpoint in enumerate(room.endpoints):
            welcomed = asyncio.Event()
            async with asyncio.timeout(_PATIENCE_S):
                socket = await BareSocket.open(
                    endpoint.url, functools.partial(self._greet, welcomed)
                )
                room.sockets.append(socket)
                socket.transport.write(endpoint.greeting)
                await welcomed.wait()
            socket.on_message = functools.partial(self._receive, room, number)

    def _greet(self, welcomed: asyncio.Event, message: bytes) -> None:
        if self._target.is_state(message):
            welcomed.set()

    def _send(self, room: _Room) -> None:
        number = room.played
        if not (socket := room.sockets[number % 2]).lost:
            frame = self._target.move(number, room.script.moves[number])
            self._frames_owed += len(room.sockets)
            room.played, room.sent_at = number + 1, time.perf_counter()
            socket.transport.write(frame)

    def _receive(self, room: _Room, number: int, message: bytes) -> None:
        if not self._target.is_move(message):
            self.later_snapshots += self._target.is_state(message)
            return
        self._frames += 1
        self._frame_bytes += len(message)
        if number < 2:
            room.seen[number] += 1
            if room.seen[number] == room.played and number == room.played % 2:
                self._latencies.append(time.perf_counter() - room.sent_at)
                if room.played < room.stop_at:
                    (self._send if self._flat_out else self._ready.append)(room)


async def several_at_once(work: Callable[[T], Awaitable[object]], items: Iterable[T]) -> None:
    waiting = iter(items)

    async def worker() -> None:
        for item in waiting:
            await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
