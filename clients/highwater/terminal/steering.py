"""Turning key presses into moves, at the pace of the network and not of the keyboard."""

import asyncio
import statistics
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from highwater.client.live_room import LiveRoom
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.states import may_act

# Terminals report no key release. A held key repeats faster than this, and taps come slower.
_REPEAT_S = 0.11
# A key that came a moment too late is not worth a message.
_OVERTAKEN = frozenset({Code.NOT_PLAYING, Code.NOT_YOUR_TURN, Code.ILLEGAL_ACTION})
_TRIPS_KEPT = 5


class Sent(NamedTuple):
    direction: str
    at: float
    """By `time.monotonic`."""
    seq: int
    """The state in which it was chosen."""


class Steering:
    """One seat's moves. At most one is on its way and one waits, and the latest key wins."""

    def __init__(self, live: LiveRoom, refused: Callable[[Refusal], object]) -> None:
        self.queued: str | None = None
        self._live = live
        self._refused = refused
        self.sent: Sent | None = None
        self._trips_s: deque[float] = deque(maxlen=_TRIPS_KEPT)
        self._task: asyncio.Task[None] | None = None
        self._last_key: tuple[str | None, float] = None, 0.0
        live.listen(lambda _: self._send_queued())

    @property
    def is_busy(self) -> bool:
        return bool(self.queued or self.sent)

    @property
    def round_trip_s(self) -> float:
        return statistics.median(self._trips_s or [0.0])

    def press(self, direction: str) -> None:
        now = time.monotonic()
        last, last_at = self._last_key
        self._last_key = direction, now
        is_held = direction == last and now - last_at < _REPEAT_S
        if is_held and self._live.timing == "real-time":
            return
        # A held key is not queued: it repeats anyway, and releasing it must stop the moves.
        self.queued = (
            None if is_held and self.sent and direction == self.sent.direction else direction
        )
        self._send_queued()

    def stop(self) -> None:
        self.queued = None
        if self._task is not None:
            self._task.cancel()

    def _send_queued(self) -> None:
        state = self._live.state
        if state["status"] != "playing":
            self.queued = None
        if self.queued is None or self.sent or not may_act(state, self._live.seat):
            return
        direction, self.queued = self.queued, None
        if state["legal"] is None or direction in state["legal"]:
            self.sent = Sent(direction, time.monotonic(), self._live.seq)
            self._task = asyncio.create_task(self._send(self.sent))

    async def _send(self, sent: Sent) -> None:
        try:
            await self._live.act(sent.direction)
            self._trips_s.append(time.monotonic() - sent.at)
        except Refusal as refusal:
            if refusal.code not in _OVERTAKEN and self._live.failure is None:
                self._refused(refusal)
        self.sent = None
        self._send_queued()
