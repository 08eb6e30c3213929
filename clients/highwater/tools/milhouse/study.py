"""Many days under one setting, or under each value of one option."""

import csv
import json
import re
from collections.abc import Sequence
from typing import Self, TextIO

import attrs

from highwater.tools.milhouse.days import MEASURES, Day, Tally, batches, live_batch
from highwater.tools.parallel import ordered_map, progress_bar, uninterrupted
from highwater_games.milhouse import Options
from highwater_games.study import study_seeds
from highwater_protocol.shapes import write
from highwater_protocol.values import Map, printable, quoted

MAX_SWEEP_VALUES = 1001

_NUMBER = r"\s*(-?[0-9]{1,9})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_LISTED = re.compile(r"\s*(true|false|0|-?[1-9][0-9]{0,8})\s*")


@attrs.frozen
class Sweep:
    option: str
    values: Sequence[int]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `OPTION=A..B`, `OPTION=A..B:STEP` or `OPTION=A,B,C`, or raise ValueError."""
        option, _, given = text.partition("=")
        values: Sequence[int]
        if found := _RANGE.fullmatch(given):
            first, last, step = (int(number) for number in found.groups("1"))
            if first > last or step < 1:
                raise ValueError("the range must run upwards, in steps of 1 or more")
            values = range(first, last + 1, step)
        elif all(map(_LISTED.fullmatch, given.split(","))):
            values = sorted(set(map(json.loads, given.split(","))))
        else:
            raise ValueError(
                "write a range or a list, such as bullies=0..20, punch_chance=0..100:10 "
                f"or villains=false,true, not {quoted(text)}"
            )
        if len(values) > MAX_SWEEP_VALUES:
            raise ValueError(
                f"that is {len(values):,} values, and the limit is {MAX_SWEEP_VALUES:,}: "
                "add a step, as in A..B:100"
            )
        return cls(option.strip(), values)


@attrs.define
class Study:
    seed: int | str
    runs: int
    tallies: list[Tally]
    """One for each value of the sweep, or else just one."""
    swept: str | None = None
    complete: bool = False

    def run(self, workers: int | None, csv_file: TextIO | None = None) -> None:
        """Simulate the days. After Ctrl-C, the tallies and the file hold the same first days."""
        settings = [tally.options for tally in self.tallies]
        tasks = batches(settings, study_seeds(self.seed, self.runs))
        rows = csv_file and csv.writer(csv_file, lineterminator="\n")
        if rows:
            rows.writerow([*Day._fields, *([f"set_{self.swept}"] if self.swept else [])])
        with (
            ordered_map(live_batch, tasks, workers) as answers,
            progress_bar(self.runs * len(settings), "days") as advance,
        ):
            for setting, days in answers:
                tally = self.tallies[setting]
                with uninterrupted():
                    tally.add(days)
                    if rows:
                        value = [self.label(tally)] if self.swept else []
                        rows.writerows([*day, *value] for day in days)
                advance(len(days))
        self.complete = True

    def begun(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.runs]

    def value(self, tally: Tally) -> int:
        """The swept option's value."""
        value: int = getattr(tally.options, self.swept or "")
        return value

    def label(self, tally: Tally) -> str:
        return json.dumps(self.value(tally))

    def reasons(self) -> list[str]:
        return max((tally.reasons() for tally in self.tallies), key=len)

    def title(self) -> str:
        usual = write(Options())
        changed = [
            f"{name}={json.dumps(value)}"
            for name, value in self._fixed_options().items()
            if isinstance(value, int) and value != usual[name]
        ]
        days = self.runs if self.swept else self.tallies[0].runs
        each = f" for each value of {self.swept}" if self.swept else ""
        size = f"{days:,} {'day' if days == 1 else 'days'}{each}"
        return ", ".join([size, *changed, f"seed {printable(str(self.seed))}"])

    def to_json(self) -> Map:
        if self.swept:
            points = [{"value": self.value(tally), **_figures(tally)} for tally in self.begun()]
            figures = {"runs": self.runs, "option": self.swept, "sweep": points}
        else:
            figures = _figures(self.tallies[0])
        return {
            "format": "highwater-simulation",
            "version": 1,
            **figures,
            "seed": self.seed,
            "complete": self.complete,
            "options": self._fixed_options(),
        }

    def _fixed_options(self) -> Map:
        options = write(self.tallies[0].options)
        return {name: value for name, value in options.items() if name != self.swept}


def _figures(tally: Tally) -> Map:
    return {
        "runs": tally.runs,
        "endings": {reason: tally.endings[reason] for reason in tally.reasons()},
        "mean": {measure: tally.mean(measure).value for measure in MEASURES},
        "ci95": {
            "endings": {reason: tally.share(reason).interval() for reason in tally.reasons()},
            "mean": {measure: tally.mean(measure).interval() for measure in MEASURES},
        },
    }
