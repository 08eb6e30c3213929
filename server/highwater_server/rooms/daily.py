"""The challenge of the day: a secret seed for each game and date, and a table of best scores."""

from hashlib import blake2b
from typing import NamedTuple

from highwater_games.engine import inputs
from highwater_games.engine.machine import Engine
from highwater_games.game import DailyScore
from highwater_server.clock import Clock
from highwater_server.store.interface import DailyRow, Store


class Challenge(NamedTuple):
    day: str
    seed: str


def todays_challenge(store: Store, clock: Clock, game: str) -> Challenge:
    """Keyed with the database's secret, so that all nodes agree and no player can look ahead."""
    day = clock.today().isoformat()
    keyed = blake2b(f"{game} {day}".encode(), key=store.salt, digest_size=16, person=b"daily")
    return Challenge(day, keyed.hexdigest())


class DailyWatch:
    """Notices each new score of one room, so that it is stored with the move that made it."""

    __slots__ = ("_engine", "_last")

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._last = self._score()

    def row_after(self, change: inputs.Input, now: int) -> DailyRow | None:
        last, self._last = self._last, self._score()
        if self._last is None or self._last == last or not self._last.score:
            return None
        seat = self._engine.seat(change.seat if isinstance(change, inputs.Act) else 0)
        day, score, subject = self._last
        name = f"{subject} ({seat.name})" if subject else seat.name
        return DailyRow(self._engine.setup.game, day, int(seat.bot), name, score, now)

    def _score(self) -> DailyScore | None:
        day, result = self._engine.setup.day, self._engine.progress.result
        if day is None:
            return self._engine.game.daily_score()
        was_played = result is not None and result["reason"] != "aborted"
        return DailyScore(day, result["scores"][0]) if result and was_played else None
