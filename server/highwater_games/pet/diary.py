"""What has happened to a pet, and how much of it each of its keepers has missed."""

from typing import Self

import attrs

from highwater_games.pet.words import duration
from highwater_protocol.values import Map

MAX_ENTRIES = 20
FIGURES = ("life", "stamina", "fullness", "cash")


@attrs.define
class Diary:
    entries: list[Map]
    """The newest last. Each has `age_h`, `kind` and `text`."""

    marks: list[Map]
    """For each seat: `age_h` and the figures when it last acted, and the `unread` entries since."""

    def write(self, age_h: int, kind: str, text: str) -> None:
        entry = {"age_h": age_h, "kind": kind, "text": text}
        if self.entries[-1:] == [entry]:
            return  # or one repeated action would push every older entry out
        self.entries = [*self.entries, entry][-MAX_ENTRIES:]
        for mark in self.marks:
            mark["unread"] = min(mark["unread"] + 1, MAX_ENTRIES)

    def widen(self, seats: int, now: Map) -> None:
        self.marks += [{**now, "unread": 0} for _ in range(len(self.marks), seats)]

    def mark(self, seat: int, now: Map) -> None:
        self.marks[seat] = {**now, "unread": 0}

    def view(self, name: str, now: Map) -> Map:
        return {
            "diary": [dict(entry) for entry in self.entries],
            "meanwhile": [{**mark, "text": _summary(name, mark, now)} for mark in self.marks],
        }

    @classmethod
    def from_view(cls, view: Map) -> Self:
        marks = [{key: mark[key] for key in mark if key != "text"} for mark in view["meanwhile"]]
        return cls([dict(entry) for entry in view["diary"]], marks)


def _summary(name: str, then: Map, now: Map) -> str:
    hours = now["age_h"] - then["age_h"]
    sentences = [f"{name} grew {duration(hours * 3600)} older."] if hours else []
    changed = [figure for figure in FIGURES if then[figure] != now[figure]]
    if changes := [f"{figure} from {then[figure]} to {now[figure]}" for figure in changed]:
        sentences.append(", ".join(changes).replace(" from", " went from", 1).capitalize() + ".")
    return " ".join(sentences)
