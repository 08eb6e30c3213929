"""A sleeping pet's countdown, which must go on when the server is not heard from."""

import time
from collections.abc import Callable

from highwater_protocol.values import Map

_QUIET_S = 3
_WARNING_S = 60


class SleepClock:
    def __init__(self, speed: int, now: Callable[[], float] = time.monotonic) -> None:
        self._speed, self._now = speed, now
        self._heard: int | None = None
        self._heard_at = 0.0

    def read(self, sleep: Map | None) -> Map | None:
        """The sleep as it must be by now, given what the server last said."""
        if (left_s := sleep["left_s"] if sleep else None) != self._heard:
            self._heard, self._heard_at = left_s, self._now()
        if sleep is None or (quiet_s := int(self._now() - self._heard_at)) < _QUIET_S:
            return sleep
        left = max(sleep["left_s"] - quiet_s, 0)
        return {"left_s": left, "warning": sleep["warning"] or left <= _WARNING_S / self._speed}
