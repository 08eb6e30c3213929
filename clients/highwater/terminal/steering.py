"""Turning key presses into moves, at the pace of the network and not of the keyboard."""

import asyncio
import time
from collections.abc import Callable

from highwater.client.live_room import LiveRoom
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.states import may_act

# Terminals report no key release. A held key repeats faster than this, and taps come slower.
_REPEAT_S = 0.11
# A key that came a moment too late is not worth a message.
_OVERTAKEN = frozenset({Code.NOT_PLAYING, Code.NOT_YOUR_TURN, Code.ILLEGAL_ACTION})


class Steering:
    """One seat's moves. At most one is on its way and one waits, and the latest key wins."""

    def __init__(self, live: LiveRoom, refused: Callable[[Refusal], object]) -> None:
        self.queued: str | None = None
        self._live = live
        self._refused = refused
        self._sending: str | None = None
        self._task: asyncio.Task[None] | None = None
        self._last_key: tuple[str | None, float] = None, 0.0
        live.listen(lambda _: self._send_queued())

    @property
    def is_busy(self) -> bool:
        return bool(self.queued or self._sending)

    def press(self, direction: str) -> None:
        now = time.monotonic()
        last, last_at = self._last_key
        self._last_key = direction, now
        is_held = direction == last and now - last_at < _REPEAT_S
        if is_held and self._live.timing == "real-time":
            return
        # A held key is not queued: it repeats anyway, and releasing it must stop the moves.
        self.queued = None if is_held and direction == self._sending else direction
        self._send_queued()

    def stop(self) -> None:
        self.queued = None
        if self._task is not None:
            self._task.cancel()

    def _send_queued(self) -> None:
        state = self._live.state
        if state["status"] != "playing":
            self.queued = None
        if self.queued is None or self._sending or not may_act(state, self._live.seat):
            return
        direction, self.queued = self.queued, None
        if state["legal"] is None or direction in state["legal"]:
            self._sending = direction
            self._task = asyncio.create_task(self._send(direction))

    async def _send(self, direction: str) -> None:
        try:
            await self._live.act(direction)
        except Refusal as refusal:
            if refusal.code not in _OVERTAKEN and self._live.failure is None:
                self._refused(refusal)
        self._sending = None
        self._send_queued()
