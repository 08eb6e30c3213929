"""The replay player."""

import contextlib
import time
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.events import MouseEvent
from textual.widget import Widget
from textual.widgets import Static

from highwater.terminal.analysis import biggest_swings, marked_cells, thought_lines
from highwater.terminal.replay_room import ReplayRoom
from highwater.terminal.screens.game import GameScreen
from highwater.terminal.widgets.panel import FEED_LINES
from highwater.terminal.widgets.score_chart import ScoreChart
from highwater_protocol.errors import Refusal
from highwater_protocol.thoughts import Thought
from highwater_protocol.values import Map

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64)
_TICK_S = 1 / 30


class Scrubber(Widget):
    ALLOW_SELECT = False

    def __init__(self, player: "ReplayScreen") -> None:
        super().__init__()
        self._player = player

    def render(self) -> Text:
        room, last = self._player.room, max(self.size.width - 1, 0)
        done = round(last * room.position / room.length) if room.length else last
        return Text.assemble("━" * done, "●", ("─" * (last - done), "dim"))

    def on_mouse_down(self, event: MouseEvent) -> None:
        self._player.seek(round(event.x / max(self.size.width - 1, 1) * self._player.room.length))

    def on_mouse_move(self, event: MouseEvent) -> None:
        if event.button:
            self.on_mouse_down(event)


class ReplayScreen(GameScreen):
    # Where the panel has to give way, the thoughts go under the board.
    DEFAULT_CSS = """
    ReplayScreen {
        #moments { color: $text-muted; margin-bottom: 1; }
        #thoughts { height: 3fr; }
        #thoughts-below { display: none; height: 2; padding: 0 1; }
        &.-whole-body #thoughts-below, &.-narrow #thoughts-below { display: block; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,p", "pause", "Pause", tooltip="Pause or play", priority=True),
        Binding("left,comma", "step(-1)", "Back", show=False, priority=True),
        Binding("right,full_stop", "step(1)", "Step", key_display="←→", priority=True),
        Binding("plus,equals_sign,up", "speed(1)", "Faster", priority=True),
        Binding("minus,down", "speed(-1)", "Slower", priority=True),
        Binding("pageup", "skip(-0.1)", show=False, tooltip="Back a tenth", priority=True),
        Binding("pagedown", "skip(0.1)", show=False, tooltip="On a tenth", priority=True),
        Binding("home", "skip(-1)", show=False, tooltip="To the start", priority=True),
        Binding("end", "skip(1)", show=False, tooltip="To the end", priority=True),
        Binding("n", "swing", "Swing", tooltip="To the next of the biggest swings", priority=True),
        Binding("f", "fault", "Fault", tooltip="To where a bot failed", priority=True),
    ]

    room: ReplayRoom

    def __init__(self, room: ReplayRoom) -> None:
        super().__init__(room, f"Replay of {room.game}")
        self.damage: Refusal | None = None
        self.paused = False
        self.speed: float = 1
        self._scrubber = Scrubber(self)
        self._chart, self._thoughts = ScoreChart(), Static()
        self._thoughts_below = Static(id="thoughts-below")
        self._scores = room.all_scores(self.view.seat_scores)
        self._swings, self._faults = biggest_swings(self._scores), room.faults()
        self._owed_s = 0.0
        self._ticked_at = time.monotonic()

    def compose_panel(self) -> ComposeResult:
        if self._swings:
            yield self._chart
            swings = (
                Text(f"{swing.change:+} at {swing.position}", self.view.colour_of(swing.seat))
                for swing in self._swings
            )
            yield Static(Text(", ").join(swings), id="moments")
        if self.room.has_thoughts:
            yield VerticalScroll(self._thoughts, id="thoughts", can_focus=False)

    def compose_controls(self) -> ComposeResult:
        if self.room.has_thoughts:
            yield self._thoughts_below
        yield self._scrubber

    def on_mount(self) -> None:
        self.set_interval(_TICK_S, self._play)

    def draw(self, events: list[Map]) -> None:
        with self._leaving_if_damaged():
            thoughts = self.room.latest_thoughts()
            self.view.marked_cells = marked_cells([thought for _, thought in thoughts])
            super().draw(events)
            self._show_analysis(thoughts)

    def _show_analysis(self, thoughts: list[tuple[int, Thought]]) -> None:
        room = self.room
        colours = [self.view.colour_of(seat) for seat in range(len(room.state["seats"]))]
        self._chart.show(self._scores, colours, room.position)
        blocks = [
            thought_lines(
                thought,
                room.name_of(thought.seat),
                colours[thought.seat],
                "now" if position == room.position else "before",
            )
            for position, thought in thoughts
        ]
        blocks.sort(key=lambda lines: len(lines) == 1)  # whoever said something comes first
        self._thoughts.update(Text("\n").join(line for lines in blocks for line in lines))
        self._thoughts_below.update(Text("\n").join(Text("  ").join(lines) for lines in blocks))

    @contextlib.contextmanager
    def _leaving_if_damaged(self) -> Iterator[None]:
        try:
            with self.room.being_drawn():
                yield
        except Refusal as refusal:
            self.damage = self.damage or refusal
            if self.is_active:
                self.dismiss(None)

    def describe(self) -> None:
        with self._leaving_if_damaged():
            super().describe()
        room = self.room
        doing = "ended" if room.at_end else "paused" if self.paused else "playing"
        corner = f"{doing}  x{self.speed:g}  {room.position}/{room.length}"
        self.title_bar.corner.say(corner, layout=True)
        self._scrubber.refresh()

    def seek(self, position: int) -> None:
        self.room.seek(position)
        self._owed_s = 0
        self.feed.clear()
        for event in self.room.events_so_far(FEED_LINES):
            self.feed.tell(event)

    def action_pause(self) -> None:
        if self.room.at_end:
            self.seek(0)
            self.paused = False
        else:
            self.paused = not self.paused
        self.describe_between_frames()

    def action_step(self, way: int) -> None:
        self.paused = True
        if way < 0:
            self.seek(self.room.position - 1)
        elif not self.room.at_end:
            self.room.step()

    def action_speed(self, way: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + way, 0), len(SPEEDS) - 1)]
        self.describe_between_frames()

    def action_skip(self, share: float) -> None:
        steps = round(share * self.room.length) or (1 if share > 0 else -1)
        self.seek(self.room.position + steps)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {"swing": bool(self._swings), "fault": bool(self._faults)}
        return offered.get(action, True) and super().check_action(action, parameters)

    def action_swing(self) -> None:
        self._stop_at_next([swing.position for swing in self._swings])

    def action_fault(self) -> None:
        self._stop_at_next(self._faults)

    def _stop_at_next(self, positions: list[int]) -> None:
        self.paused = True
        self.seek(next((each for each in positions if each > self.room.position), positions[0]))

    def _play(self) -> None:
        before, self._ticked_at = self._ticked_at, time.monotonic()
        if self.paused or self.room.at_end or not self.is_active:
            return
        self._owed_s += min(self._ticked_at - before, 1) * self.speed
        while not self.room.at_end and self._owed_s >= self.room.gap_s():
            self._owed_s -= self.room.gap_s()
            self.room.step()
