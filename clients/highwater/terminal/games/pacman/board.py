"""The widget that shows a board: whole if it can, and otherwise the part that matters."""

from rich.segment import Segment
from rich.style import Style
from textual.events import Click
from textual.geometry import Offset, Region, clamp
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from highwater.terminal.games.pacman.scales import best_scale, legend
from highwater.terminal.games.pacman.tiles import Tiles

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
PAN_CELLS = 4

_FACINGS = {step: direction for direction, step in STEPS.items()}
_FRAME = Style(color="#2c3a66")


def facing_of(before: tuple[int, int], after: tuple[int, int]) -> str | None:
    """The direction of a move, if it was a single step."""
    return _FACINGS.get((after[0] - before[0], after[1] - before[1]))


class Board(Widget):
    DEFAULT_CSS = "Board { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False

    class Picked(Message):
        """A click. Where a line holds two rows, it may mean either of two cells."""

        def __init__(self, cells: list[tuple[int, int]], *, is_repeat: bool) -> None:
            super().__init__()
            self.cells, self.is_repeat = cells, is_repeat

    def __init__(self, you: int | None, *, glyphs_at_least: bool = False) -> None:
        """With `glyphs_at_least`, a large board scrolls and is never shrunk to blocks of colour."""
        super().__init__()
        self._you, self._glyphs_at_least = you, glyphs_at_least
        self.window = Region()
        """The cells on show: `x` counts columns and `y` rows."""
        self.has_pictures = False
        self._tiles: Tiles = []
        self._follow: list[int] | None = None
        self._lines: list[Strip] = []
        self._corner, self._cell_size = Offset(), (1, 1.0)

    def draw(self, tiles: Tiles, follow: list[int] | None) -> None:
        """Show tiles. A board too large for the window scrolls to keep `follow` in sight."""
        self._tiles, self._follow = tiles, follow
        self._redraw()

    def pan(self, rows: int, cols: int) -> None:
        self._follow = None
        self.window = self.window.translate((cols, rows))
        self._redraw()

    def zoom(self) -> None:
        """Switch between the whole board and a part that is large enough for every sign."""
        self._glyphs_at_least = not self._glyphs_at_least
        self._redraw()

    def on_click(self, event: Click) -> None:
        (x, y), (width, height) = event.offset - self._corner, self._cell_size
        first, col = self.window.y + int(y // height), self.window.x + x // width
        rows = range(first, first + (2 if height < 1 else 1))
        if cells := [(row, col) for row in rows if self.window.contains(col, row)]:
            self.post_message(self.Picked(cells, is_repeat=event.chain > 1))

    def on_resize(self) -> None:
        self._redraw()

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _redraw(self) -> None:
        before, self._lines = self._lines, self._drawn() if self._tiles and self.size else []
        if len(before) != len(self._lines):
            self.refresh()
        for y, (old, new) in enumerate(zip(before, self._lines, strict=False)):
            if old != new:  # a move changes a line or two, which matters over a slow link
                self.refresh(Region(0, y, self.size.width, 1))

    def _drawn(self) -> list[Strip]:
        width, height = self.size
        rows, cols = len(self._tiles), len(self._tiles[0])
        colour, at_least = not self.app.no_color, self._glyphs_at_least
        scale = best_scale(rows, cols, width, height, colour=colour, glyphs_at_least=at_least)
        self.has_pictures = scale.height > 1
        fit_rows, fit_cols = scale.cells_in(width, height)
        row, col = self._follow or (None, None)
        top, shown_rows = _span(self.window.y, fit_rows, rows, row)
        left, shown_cols = _span(self.window.x, fit_cols, cols, col)
        self.window = Region(left, top, shown_cols, shown_rows)
        shown = [line[left : left + shown_cols] for line in self._tiles[top : top + shown_rows]]
        lines = scale.draw(shown)
        if not lines:
            return []
        self._cell_size = scale.width, scale.height
        self._corner = Offset((width - lines[0].cell_length) // 2, (height - len(lines)) // 2)
        if len(lines) + 2 <= height and lines[0].cell_length + 2 <= width:
            lines = _framed(lines)
        margin = Strip.blank((width - lines[0].cell_length) // 2, self.rich_style)
        lines = [Strip([])] * ((height - len(lines)) // 2) + [margin + line for line in lines]
        if scale.height < 1 and len(lines) < height and not self.app.no_color:
            key = legend(shown, self._you)
            if key.cell_length <= width:
                lines.append(Strip.blank((width - key.cell_length) // 2 + 1, self.rich_style) + key)
        return lines


def _framed(lines: list[Strip]) -> list[Strip]:
    """A board may have no wall around it, and its edge must still show."""
    rule, side = "─" * lines[0].cell_length, Strip([Segment("│", _FRAME)])
    top, bottom = (Strip([Segment(edge, _FRAME)]) for edge in (f"╭{rule}╮", f"╰{rule}╯"))
    return [top, *(side + line + side for line in lines), bottom]


def _span(start: int, fits: int, total: int, follow: int | None) -> tuple[int, int]:
    """Along one axis, the first cell to show and how many. It moves only when it must."""
    count = min(fits, total)
    if follow is not None:
        margin = count // 3
        start = clamp(start, follow + margin - count + 1, follow - margin)
    return clamp(start, 0, total - count), count
