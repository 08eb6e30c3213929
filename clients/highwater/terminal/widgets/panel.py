"""The panel beside a game: who plays, their clocks, and what has been said and done."""

from collections import deque

from rich.table import Table
from rich.text import Text
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from highwater.terminal.room import Room
from highwater.terminal.theme import seat_colour
from highwater.terminal.view import GameView
from highwater_protocol.rest import ClockReading
from highwater_protocol.values import Map, printable

FEED_LINES = 100
_LOW_BANK_MS = 20_000


class Seats(Static):
    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[Text, Text]] = []

    def show(self, room: Room, view: GameView) -> None:
        rows = [row for seat in range(len(room.state["seats"])) for row in _rows(room, view, seat)]
        if rows and view.facts():
            rows.append((Text(), Text()))
        rows += [(Text(printable(fact)), Text()) for fact in view.facts()]
        if rows == self._shown:
            return
        is_resized, self._shown = len(rows) != len(self._shown), rows
        lines = Table.grid(expand=True)
        for left, right in rows:
            line = Table.grid(expand=True, padding=(0, 1))
            line.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
            line.add_column(justify="right", no_wrap=True)
            line.add_row(left, right)
            lines.add_row(line if right else left)
        self.update(lines, layout=is_resized)


def _rows(room: Room, view: GameView, seat: int) -> list[tuple[Text, Text]]:
    state = room.state
    taken = state["seats"][seat]
    if taken is None:
        return [(Text("  empty seat", "dim italic"), Text())]
    has_turn = state.get("turn") == seat
    name = Text.assemble("▶ " if has_turn else "  ", room.name_of(seat))
    name.stylize(f"bold {view.colour_of(seat)}")
    tags = {
        "you": room.seats == [seat],
        "bot": taken.get("bot"),
        "away": room.is_away(seat) and not taken.get("bot"),
    }
    return [
        (name, Text(" ".join(tag for tag, applies in tags.items() if applies), "dim")),
        (Text(f"  {view.seat_note(seat)}"), clock_face(room.clock, seat, has_turn)),
    ]


def clock_face(clock: ClockReading | None, seat: int, has_turn: bool) -> Text:
    if clock is None or seat >= len(clock.bank_ms):
        return Text()
    is_ticking = has_turn and clock.running
    overrun_ms = max(clock.elapsed_ms - clock.move_ms, 0) if is_ticking else 0
    left_ms = max(clock.bank_ms[seat] - overrun_ms, 0)
    minutes, seconds = divmod(-(-left_ms // 1000), 60)
    style = "reverse" if is_ticking else "dim"
    return Text(f" {minutes}:{seconds:02} ", f"{style} red" if left_ms < _LOW_BANK_MS else style)


class Feed(Widget):
    """The latest events and chat lines, newest at the bottom, under a `notice` if there is one."""

    notice: var[str] = var("")

    def __init__(self) -> None:
        super().__init__()
        self.entries: deque[Text] = deque(maxlen=FEED_LINES)
        self._chat: list[tuple[int, str, str]] = []
        self._wrapped: list[Strip] | None = None

    def note(self, text: str) -> None:
        self._add(Text.assemble((printable(text), "dim")))

    def catch_up_on_chat(self, recent: list[Map]) -> None:
        """Add those of a room's recent lines that are not here yet."""
        lines, seen = [(line["seat"], line["name"], line["text"]) for line in recent], self._chat
        # The overlap: the longest suffix of the lines shown that is a prefix of the recent ones.
        overlap = next(n for n in range(len(seen), -1, -1) if seen[len(seen) - n :] == lines[:n])
        for seat, name, text in lines[overlap:]:
            speaker = f"{printable(name)}: ", f"bold {seat_colour(seat)}"
            self._add(Text.assemble(speaker, printable(text)))
        self._chat = lines

    def clear(self) -> None:
        self.entries.clear()
        self.on_resize()

    def watch_notice(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self._wrapped = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._wrapped is None:
            self._wrapped = self._wrap()
        line = self._wrapped[y] if y < len(self._wrapped) else Strip([])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _add(self, entry: Text) -> None:
        self.entries.append(entry)
        self.on_resize()

    def _wrap(self) -> list[Strip]:
        (width, height), console = self.size, self.app.console
        lines: list[Text] = []
        for entry in reversed([Text(self.notice), *self.entries] if self.notice else self.entries):
            if len(lines) >= height:
                break
            lines[:0] = entry.wrap(console, max(width, 1))
        rendered = (line.render(console) for line in lines[-height:])
        return [Strip(segments) for segments in rendered]
