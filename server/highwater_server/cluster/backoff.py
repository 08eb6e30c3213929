"""Pauses between retries, while a room or the arena moves to another node."""

import random
import time

_GIVE_UP_S = 10
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 0.5


class Backoff:
    def __init__(self) -> None:
        self._since = time.monotonic()

    def next_pause_s(self) -> float | None:
        """It grows with the time that has passed. None means that it is time to give up."""
        waited_s = time.monotonic() - self._since
        if waited_s > _GIVE_UP_S:
            return None
        return min(max(_FIRST_PAUSE_S, waited_s / 2), _LONGEST_PAUSE_S) * random.uniform(0.5, 1)
