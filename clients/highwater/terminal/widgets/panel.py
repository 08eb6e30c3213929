"""The panel beside a game: who plays, their clocks, and what has been said and done."""

from collections import deque

from rich.table import Table
from rich.text import Text
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from highwater.terminal.room import Room
from highwater.terminal.secrets import is_for
from highwater.terminal.theme import seat_colour
from highwater.terminal.view import GameView
from highwater.terminal.wording import place_of
from highwater_protocol.rest import ClockReading, Viewer
from highwater_protocol.values import Map, printable

FEED_LINES = 100
_LOW_BANK_MS = 20_000
_LINES_FOR_THE_REST = 14
"""A seat has one line instead of two where the events would be crowded out."""


class Seats(Static):
    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[Text, Text]] = []

    def show(self, room: Room, view: GameView) -> None:
        seats = range(len(room.state["seats"]))
        is_compact = 2 * len(seats) > self.screen.size.height - _LINES_FOR_THE_REST
        rows = [row for seat in seats for row in _rows(room, view, seat, is_compact)]
        if rows and view.facts():
            rows.append((Text(), Text()))
        rows += [(Text(printable(fact)), Text()) for fact in view.facts()]
        if room.state.get("open_viewing") and not room.state["result"]:
            rows.append((Text("Open viewing", "bold"), Text()))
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


def _rows(room: Room, view: GameView, seat: int, is_compact: bool) -> list[tuple[Text, Text]]:
    state = room.state
    taken = state["seats"][seat]
    if taken is None:
        return [(Text("  empty seat", "dim italic"), Text())]
    has_turn, is_crowded = seat in room.waiting, len(state["seats"]) > 2
    number = f"{seat + 1} " if is_crowded else ""
    name = Text.assemble("▶ " if has_turn else "  ", number, printable(taken["name"]))
    if is_compact and room.seats == [seat]:
        name.stylize("underline", 2)
    has_left = seat in (state.get("left") or ())
    name.stylize(f"{'strike' if has_left else 'bold'} {view.colour_of(seat)}")
    teams = state.get("teams") or ()
    tags = {
        place_of(room, seat): place_of(room, seat),
        "left": has_left,
        "you": room.seats == [seat],
        "bot": taken.get("bot"),
        "away": room.is_away(seat) and not taken.get("bot"),
    }
    said = [tag for tag, applies in tags.items() if applies]
    team = f"team {teams[seat] + 1} " if seat < len(teams) else ""
    note, clock = view.seat_note(seat), clock_face(room.clock, seat, has_turn)
    if is_compact:
        brief = [
            team.replace("team ", "T").strip(),
            *(tag for tag in said[:1] if tag not in ("bot", "you")),
            note,
        ]
        face = Text() if state["result"] else clock
        return [(name, Text.assemble((" ".join(filter(None, brief)), "dim"), face))]
    return [(name, Text(" ".join(said), "dim")), (Text.assemble("  ", (team, "dim"), note), clock)]


def clock_face(clock: ClockReading | None, seat: int, has_turn: bool) -> Text:
    if clock is None or seat >= len(clock.bank_ms):
        return Text()
    is_ticking = has_turn and clock.running
    left_ms = clock.bank_ms[seat]
    if is_ticking:
        left_ms = max(min(left_ms, clock.left_ms(seat)), 0)
    minutes, seconds = divmod(-(-left_ms // 1000), 60)
    style = "reverse" if is_ticking else "dim"
    return Text(f" {minutes}:{seconds:02} ", f"{style} red" if left_ms < _LOW_BANK_MS else style)


class Feed(Widget):
    """The latest events and chat lines, newest at the bottom, under a `notice` if there is one."""

    notice: var[str] = var("")
    viewer: var[Viewer] = var(None)
    """Private events are kept for every viewer, and shown to this one."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: deque[tuple[Text, Map]] = deque(maxlen=FEED_LINES)
        self._chat: list[tuple[int, str, str]] = []
        self._wrapped: list[Strip] | None = None

    def note(self, text: str) -> None:
        self._add(Text.assemble((printable(text), "dim")))

    def tell(self, event: Map) -> None:
        style = "italic" if "private_to" in event else "dim"
        self._add(Text.assemble((printable(event["text"]), style)), event)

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

    def watch_viewer(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self._wrapped = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._wrapped is None:
            self._wrapped = self._wrap()
        line = self._wrapped[y] if y < len(self._wrapped) else Strip([])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _add(self, entry: Text, event: Map | None = None) -> None:
        self.entries.append((entry, event or {}))
        self.on_resize()

    def _wrap(self) -> list[Strip]:
        (width, height), console = self.size, self.app.console
        lines: list[Text] = []
        shown = [entry for entry, event in self.entries if is_for(event, self.viewer)]
        for entry in reversed([Text(self.notice), *shown] if self.notice else shown):
            if len(lines) >= height:
                break
            lines[:0] = entry.wrap(console, max(width, 1))
        rendered = (line.render(console) for line in lines[-height:])
        return [Strip(segments) for segments in rendered]
