"""The widget that shows the town: as large as fits, and otherwise the part around the tailor."""

from collections.abc import Mapping, Sequence

from rich.cells import set_cell_size
from rich.text import Text
from textual.geometry import clamp
from textual.widget import Widget

from highwater.terminal.games.milhouse import looks
from highwater.terminal.games.milhouse.looks import Line, Look
from highwater.terminal.room import Room
from highwater_protocol.values import Map

_MARK_STEPS = 3
_KEY_LINES = 3
_SIGHT = 5  # cells kept in view around the tailor when the town does not fit


class Town(Widget):
    DEFAULT_CSS = (
        "Town { width: 1fr; height: 1fr; content-align: center middle; text-align: center; }"
    )
    ALLOW_SELECT = False

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self._marks: list[tuple[int, Map]] = []
        """Recent events, each with the step that it was first shown in."""
        self._corner = [0, 0]
        self._tints: Mapping[tuple[int, int], str] = {}

    def show(self, events: Sequence[Map], tints: Mapping[tuple[int, int], str]) -> None:
        self._tints = tints
        step = self._room.state["game"]["step"]
        marks = [*self._marks, *((step, event) for event in events[-4:] if "at" in event)]
        self._marks = [mark for mark in marks if 0 <= step - mark[0] < _MARK_STEPS]
        self.refresh()

    def render(self) -> Text:
        grid, (width, height) = self._grid(), self.size
        size = len(grid)
        large = not self.app.no_color and size * 4 <= width and size * 2 <= height
        speakers = {tuple(event["at"]) for _, event in self._marks}
        lines = []
        for row in self._window(0, size, height):
            for part in (0, 1) if large else (None,):
                line = Text()
                for col in self._window(1, size, width // 2):
                    ground = looks.SPOTLIGHT if (row, col) in speakers else looks.LAWN
                    line.append(
                        *self._drawn(grid[row][col], part, self._tints.get((row, col), ground))
                    )
                lines.append(line)
        if len(lines) + _KEY_LINES <= height:
            lines += [Text(), *self._key(width)]
        return Text("\n", no_wrap=True).join(lines)

    def _grid(self) -> list[list[Look]]:
        game = self._room.state["game"]
        tailor = looks.tailor_look(self._room.options["symbol"], game["tailor"]["alive"])
        grid = [[looks.BY_LETTER.get(letter, tailor) for letter in row] for row in game["town"]]
        for index, house in enumerate(game["houses"]):
            row, col = house["pos"]
            painted = looks.HOUSES[index // 2 % len(looks.HOUSES)]
            grid[row][col] = painted if house["has_pants"] else looks.TRADED
        for row, col in (event["stood"] for _, event in self._marks if "stood" in event):
            if game["town"][row][col] == " ":
                grid[row][col] = looks.BLOW
        return grid

    def _drawn(self, look: Look, part: int | None, ground: str) -> Line:
        if self.app.no_color:
            is_tailor = look.letter == self._room.options["symbol"]
            return Line(set_cell_size(look.letter, 2), "bold reverse" if is_tailor else "")
        text, style = look.small if part is None else look.large[part]
        return Line(text, f"on {ground} {style}")

    def _window(self, axis: int, size: int, fits: int) -> range:
        """The rows or columns on show. They move only when the tailor nears their edge."""
        count, at = min(size, fits), self._room.state["game"]["tailor"]["pos"][axis]
        sight = min(_SIGHT, (count - 1) // 2)
        start = clamp(self._corner[axis], at + sight - count + 1, at - sight)
        start = self._corner[axis] = clamp(start, 0, size - count)
        return range(start, start + count)

    def _key(self, width: int) -> list[Text]:
        options, lines = self._room.options, [Text()]
        cast = {
            "house": looks.HOUSES[0],
            "traded": looks.TRADED,
            "bully": looks.BY_LETTER["B"],
            "phantom": looks.BY_LETTER["P"],
            "tree": options["trees"] and looks.BY_LETTER["T"],
            "villain": options["villains"] and looks.BY_LETTER["V"],
        }
        for name, look in cast.items():
            if look:
                picture = self._drawn(look, None, looks.LAWN)
                entry = Text.assemble(" ", picture, (f" {name} ", "dim"))
                if lines[-1].cell_len + entry.cell_len > width:
                    lines.append(Text())
                lines[-1].append(entry)
        return lines
