"""A pet's figures, and what time does to them.

Times here are pet time: milliseconds, already multiplied by the room's speed. Every rate is
constant between two turning points, and a life without care has only a handful of those, so an
absence of any length is a few integer divisions.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

import attrs

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

MAX_LIFE, MAX_STAMINA, MAX_FULLNESS = 100, 999, 100
HUNGRY_AT, DROWSY_AT, SICK_AT = 30, 10, 50
SLEEP_WARNING, SLEEP_LIMIT = 4 * MINUTE, 5 * MINUTE
STAGES = {"baby": 0, "young": DAY, "grown": 7 * DAY}

Cause: TypeAlias = Literal["starved", "brain_dead"]


class Drift(NamedTuple):
    """A figure that moves by one each `period` until it reaches `end`."""

    name: str
    figure: str
    period: int
    end: int
    turns_at: tuple[int, ...]
    """The values at which another rate changes, or a condition begins."""


DIGESTING = Drift("digesting", "fullness", 2 * HOUR, 0, (HUNGRY_AT, 0))
TIRING = Drift("tiring", "stamina", HOUR, 0, (DROWSY_AT, 0))
RESTING = Drift("resting", "stamina", 2 * SECOND, MAX_STAMINA, (1,))
STARVING = Drift("starving", "life", HOUR, 0, (SICK_AT, 0))
HEALING = Drift("healing", "life", HOUR, MAX_LIFE, (SICK_AT + 1,))


@attrs.define
class Body:
    life: int = MAX_LIFE
    stamina: int = 50
    fullness: int = 70
    age: int = 0
    slept: int | None = None
    """How long this sleep has lasted, or None while awake."""

    cause: Cause | None = None
    dead_for: int = 0
    progress: dict[str, int] = attrs.Factory(dict)
    """Time towards each drift's next point. It is kept while a drift is suspended, so that
    neither a nap nor a snack wipes out the part of an hour that has passed."""

    @property
    def stage(self) -> str:
        return [stage for stage, age in STAGES.items() if self.age >= age][-1]

    @property
    def oversleeping(self) -> bool:
        return self.slept is not None and self.slept >= SLEEP_WARNING

    @property
    def mood(self) -> str:
        """The most pressing condition, which the pet's face shows."""
        if self.cause:
            return "dead"
        if self.slept is not None:
            return "asleep"
        conditions = self.conditions()
        return next((mood for mood in ("sick", "hungry", "drowsy") if mood in conditions), "happy")

    def conditions(self) -> list[str]:
        """The conditions that hold now. The diary records when each begins."""
        if self.cause:
            return [self.cause]
        holds = {
            self.stage: True,
            "hungry": self.fullness <= HUNGRY_AT,
            "starving": self.fullness == 0,
            "drowsy": self.stamina <= DROWSY_AT,
            "worn_out": self.stamina == 0,
            "sick": self.life <= SICK_AT,
            "well": self.life > SICK_AT,
            "sleep_warning": self.oversleeping,
        }
        return [condition for condition, true in holds.items() if true]

    def gain(self, *, life: int = 0, stamina: int = 0, fullness: int = 0) -> None:
        self.life = min(self.life + life, MAX_LIFE)
        self.stamina = min(self.stamina + stamina, MAX_STAMINA)
        self.fullness = min(self.fullness + fullness, MAX_FULLNESS)

    def fall_asleep(self) -> None:
        self.slept = self.progress[RESTING.name] = 0

    def live(self, time: int) -> Iterator[str]:
        """Let time pass, stopping at each condition that begins to yield its name."""
        while time and not self.cause:
            before, span = self.conditions(), min([time, *self._turning_points()])
            self._pass(span)
            time -= span
            yield from (condition for condition in self.conditions() if condition not in before)
        self.dead_for += time

    def next_change(self) -> int:
        """The time until a figure, a condition or the age in hours changes. Only while alive."""
        points = (self._until(drift, 1) for drift in self._drifts())
        return min(HOUR - self.age % HOUR, *points, *self._turning_points())

    def _drifts(self) -> list[Drift]:
        drifts = [DIGESTING, TIRING if self.slept is None else RESTING]
        if self.fullness == 0:
            drifts.append(STARVING)
        elif self.stamina > 0:
            drifts.append(HEALING)
        return [drift for drift in drifts if getattr(self, drift.figure) != drift.end]

    def _until(self, drift: Drift, points: int) -> int:
        return points * drift.period - self.progress.get(drift.name, 0)

    def _turning_points(self) -> list[int]:
        """The time until each turning point, at the current rates."""
        times = [age - self.age for age in STAGES.values()]
        if self.slept is not None:
            times += [SLEEP_WARNING - self.slept, SLEEP_LIMIT - self.slept]
        for drift in self._drifts():
            now = getattr(self, drift.figure)
            times += [
                self._until(drift, now - value if drift.end == 0 else value - now)
                for value in drift.turns_at
            ]
        return [time for time in times if time > 0]

    def _pass(self, span: int) -> None:
        """Apply a stretch of time that has no turning point inside it."""
        for drift in self._drifts():
            now = getattr(self, drift.figure)
            points, rest = divmod(self.progress.get(drift.name, 0) + span, drift.period)
            value = max(now - points, 0) if drift.end == 0 else min(now + points, drift.end)
            setattr(self, drift.figure, value)
            self.progress[drift.name] = 0 if value == drift.end else rest
        self.age += span
        if self.slept is not None:
            self.slept += span
        if self.life == 0 or self.slept == SLEEP_LIMIT:
            self.cause = "starved" if self.life == 0 else "brain_dead"
            self.life, self.slept = 0, None
