"""What has happened so far. It is part of the view, so that a late joiner can catch up."""

from typing import Self

import attrs

from highwater_games.report import Report
from highwater_protocol.values import Map

MAX_LINES = 120
"""A full story drops its older half in one op: ops cannot take one entry off a list's front."""


@attrs.define
class Story:
    lines: list[Map] = attrs.Factory(list)
    """Each has `step`, `kind` and `text`, and never changes once it is told."""

    history: list[tuple[int, int, int]] = attrs.Factory(list)
    """Step, money and health, at the start and at every change. Each change costs the tailor
    a pair of pants or his life, so the options bound its length."""

    def tell(self, step: int, kind: str, text: str, report: Report) -> None:
        if len(self.lines) == MAX_LINES:
            del self.lines[: MAX_LINES // 2]
            report.set(("story",), self.lines.copy())
        line = {"step": step, "kind": kind, "text": text}
        if report.heard:
            report.set(("story", len(self.lines)), line)
        self.lines.append(line)

    def record(self, step: int, money: int, health: int, report: Report) -> None:
        if report.heard:
            report.set(("history", len(self.history)), [step, money, health])
        self.history.append((step, money, health))

    def view(self) -> Map:
        return {
            "story": [line.copy() for line in self.lines],
            "history": [list(point) for point in self.history],
        }

    @classmethod
    def from_view(cls, view: Map) -> Self:
        history = [(step, money, health) for step, money, health in view["history"]]
        return cls([line.copy() for line in view["story"]], history)


# Small talk is picked by the step and the speaker's cell, so that it draws no random numbers.
THANKS = (
    "At last, dry cuffs!",
    "Just in time for the rains.",
    "My ankles thank you.",
    "Short enough? Sold!",
    "I'll wear them to the wedding.",
)
REFUSALS = ("Not today, dear.", "We like ours long.", "Nobody's home!")
THREATS = ("Pay up!", "Toll booth!", "Have a nice flight!", "Special delivery!")
