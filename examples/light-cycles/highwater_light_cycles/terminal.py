"""The arena in a terminal. It draws the state, and knows none of the rules."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import BindingType

from highwater.terminal.kit import (
    ARROWS,
    WASD,
    GameView,
    PlainView,
    Room,
    seat_colour,
    steering_bindings,
)

_FLOOR, _DOTS = "#060b18", "#24365c"
_ARROWS = {"up": "▲", "right": "▶", "down": "▼", "left": "◀"}
_LINES = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"
"""By the sides that a line leaves a character on: 1 is up, 2 right, 4 down and 8 left."""
_SIDES = {(-1, 0): 1, (0, 1): 2, (1, 0): 4, (0, -1): 8}


class PlainCycles(PlainView):
    HELP = "Type up, down, left or right. A digit is a cycle, and # is a wall."

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._step = 0

    def opening(self) -> list[str]:
        game, options = self.room.state["game"], self.room.options
        self._step = game["step"]
        cells = [["."] * options["cols"] for _ in range(options["rows"])]
        riding = []
        for number, cycle in enumerate(game["cycles"], start=1):
            for row, col in cycle["trail"]:
                cells[row][col] = "#"
            if cycle["out"] is None:
                cells[row][col] = str(number)
                riding.append(f"{number} is {self.room.name_of(number - 1)}, {cycle['heading']}.")
        return [*map("".join, cells), " ".join(riding)]

    def changed(self, events: Sequence[dict[str, Any]]) -> list[str]:
        return (
            super().changed(events)
            if events or self.room.state["game"]["step"] > self._step
            else []
        )


class CyclesView(GameView):
    PLAIN = PlainCycles
    HELP = (
        "Steer with the arrows or WASD. All cycles move at once, when everyone has chosen. "
        "Hit a wall, a trail or another cycle and you are out. The last one riding wins."
    )
    DEFAULT_CSS = "CyclesView { content-align: center middle; text-wrap: nowrap; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *steering_bindings("steer_first", WASD),
        *steering_bindings("steer_last", ARROWS),
    ]

    _step = 0

    def action_steer_first(self, direction: str) -> None:
        self.room.steer(direction)

    def action_steer_last(self, direction: str) -> None:
        self.room.steer(direction, self.room.seats[-1] if self.room.seats else None)

    def show(self, events: Sequence[dict[str, Any]]) -> None:
        step, wait_s = self.room.state["game"]["step"], self.room.options["cruise_ms"] / 1000
        if step != self._step and wait_s:
            self.set_timer(wait_s, lambda: self._cruise(step))
        if step != self._step or events:  # most diffs only say that one more seat has chosen
            self.refresh()
        self._step = step

    def jumped(self) -> None:
        self.refresh()

    def _cruise(self, step: int) -> None:
        game = self.room.state["game"]
        for seat in self.room.seats:
            if game["step"] == step and self.room.legal_for(seat) and not self.room.busy(seat):
                self.room.steer(game["cycles"][seat]["heading"], seat)

    def status(self) -> str | None:
        room, game = self.room, self.room.state["game"]
        if room.seats and all(game["cycles"][seat]["out"] is not None for seat in room.seats):
            return "You are out"
        if game["step"] == 0 and any(map(room.legal_for, room.seats)):
            return "Steer to start"
        return "Ride!" if room.options["cruise_ms"] and game["step"] else None

    def seat_note(self, seat: int) -> str:
        cycle = self.room.state["game"]["cycles"][seat]
        sign = _ARROWS[cycle["heading"]] if cycle["out"] is None else "✕"
        return f"{len(cycle['trail']) - 1} {sign}"

    def render(self) -> Text:
        rows, cols = self.room.options["rows"], self.room.options["cols"]
        scale = max(1, min(self.size.height // rows, self.size.width // (2 * cols)))
        height, width = (rows - 1) * scale + 1, 2 * (cols - 1) * scale + 3
        shown = {
            (r * scale, 2 * c * scale + 1): ("·", _DOTS) for r in range(rows) for c in range(cols)
        }
        for seat, cycle in enumerate(self.room.state["game"]["cycles"]):
            corners = [(row * scale, 2 * col * scale + 1) for row, col in cycle["trail"]]
            colour, is_out = seat_colour(seat), cycle["out"] is not None
            for at, sides in _joined(corners).items():
                shown[at] = _LINES[sides], f"dim {colour}" if is_out else colour
            y, x = corners[-1]
            shown[y, x] = (
                ("✕", f"bold {colour}") if is_out else (f"{seat + 1}", f"bold reverse {colour}")
            )
            if not is_out and len(corners) == 1:
                down, across = _towards(cycle["heading"])
                shown[y + down, x + across] = _ARROWS[cycle["heading"]], colour
        lines = (
            Text.assemble(*(shown.get((y, x), " ") for x in range(width))) for y in range(height)
        )
        picture = Text("\n").join(lines)
        picture.stylize_before(f"on {_FLOOR}")
        return picture


def _towards(direction: str) -> tuple[int, int]:
    return list(_SIDES)[list(_ARROWS).index(direction)]


def _joined(corners: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    sides: dict[tuple[int, int], int] = {}
    for (y, x), (to_y, to_x) in pairwise(_every_place(corners)):
        sides[y, x] = sides.get((y, x), 0) | _SIDES[to_y - y, to_x - x]
        sides[to_y, to_x] = _SIDES[y - to_y, x - to_x]
    return sides


def _every_place(corners: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    y, x = corners[0]
    yield y, x
    for to_y, to_x in corners:
        while (y, x) != (to_y, to_x):
            y, x = y + (to_y > y) - (to_y < y), x + (to_x > x) - (to_x < x)
            yield y, x
