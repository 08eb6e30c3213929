"""The widget beside the town: how the tailor is doing, and the story so far."""

import bisect
import math

from rich.text import Text
from textual.widget import Widget

from highwater.terminal.games.milhouse.looks import GOLD, GREEN, GREY, RED, VIOLET
from highwater.terminal.room import Room
from highwater_protocol.values import Map, printable

_RAMP = " ▁▂▃▄▅▆▇"  # never a full cell, which would run into the line above
_FIGURE_COLUMNS = 14
_COLOURS = {
    "trade": GREEN,
    "decline": GREY,
    "taunt": GOLD,
    "punch": RED,
    "murder": RED,
    "tree": RED,
    "phantom": VIOLET,
    "villain": VIOLET,
}


class Diary(Widget):
    DEFAULT_CSS = "Diary { width: 45%; height: 1fr; padding: 0 1; background: $surface; }"

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self.seed = ""
        """Known once the day is over."""

    def render(self) -> Text:
        game, options = self._room.state["game"], self._room.options
        tailor, bars = game["tailor"], max(self.size.width - _FIGURE_COLUMNS, 1)
        pants = "■" * math.ceil(bars * tailor["pants"] / options["pants"])
        step = f"  step {game['step']}" + f" of {options['max_steps']}" * options["driven"]
        seed = Text(f"Seed {printable(self.seed)}", "dim")
        lines = [
            Text.assemble((printable(options["name"]), f"bold {GOLD}"), step),
            _figure("Money", f"${tailor['money']}", _trend(game, 1, bars), GREEN),
            _figure("Health", tailor["health"], _trend(game, 2, bars), RED),
            _figure("Pants", tailor["pants"], pants, "#4fb3e8"),
            *(seed.wrap(self.app.console, self.size.width) if self.seed else ()),
            Text(),
        ]
        lines += self._story(game["story"], self.size.height - len(lines))
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _story(self, story: list[Map], height: int) -> list[Text]:
        """As many of the latest entries as fit, each beside its step."""
        lines: list[Text] = []
        margin = max(len(str(story[-1]["step"])), 3) if story else 0
        for entry in reversed(story):
            text = Text(printable(entry["text"]), _COLOURS.get(entry["kind"], ""))
            wrapped = text.wrap(self.app.console, max(self.size.width - margin - 1, 1))
            if lines and len(lines) + len(wrapped) > height:
                break
            lines[:0] = [
                Text.assemble((f"{'' if n else entry['step']:>{margin}} ", "dim"), line)
                for n, line in enumerate(wrapped)
            ]
        return lines


def _figure(name: str, value: object, picture: str, colour: str) -> Text:
    figure = f"{value} ".rjust(_FIGURE_COLUMNS - len(name))
    return Text.assemble((name, "dim"), (figure, "bold"), (picture, colour))


def _trend(game: Map, column: int, bars: int) -> str:
    """One column of the history over the whole day: a bar a step, until they no longer fit."""
    history, steps = game["history"], game["step"]
    top = max(point[column] for point in history) or 1
    count = min(bars, steps + 1)
    moments = (steps * bar // max(count - 1, 1) for bar in range(count))
    points = (history[bisect.bisect(history, at, key=lambda point: point[0]) - 1] for at in moments)
    return "".join(_RAMP[math.ceil(point[column] / top * (len(_RAMP) - 1))] for point in points)
