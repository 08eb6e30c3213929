"""The replay player."""

import contextlib
import time
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import MouseEvent
from textual.widget import Widget

from highwater.terminal.replay_room import ReplayRoom
from highwater.terminal.screens.game import GameScreen
from highwater.terminal.widgets.panel import FEED_LINES
from highwater_protocol.errors import Refusal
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
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,p", "pause", "Pause", tooltip="Pause or play", priority=True),
        Binding("left,comma", "step(-1)", "Back", priority=True),
        Binding("right,full_stop", "step(1)", "Step", priority=True),
        Binding("plus,equals_sign,up", "speed(1)", "Faster", priority=True),
        Binding("minus,down", "speed(-1)", "Slower", priority=True),
        Binding("pageup", "skip(-0.1)", show=False, tooltip="Back a tenth", priority=True),
        Binding("pagedown", "skip(0.1)", show=False, tooltip="On a tenth", priority=True),
        Binding("home", "skip(-1)", show=False, tooltip="To the start", priority=True),
        Binding("end", "skip(1)", show=False, tooltip="To the end", priority=True),
    ]

    room: ReplayRoom

    def __init__(self, room: ReplayRoom) -> None:
        super().__init__(room, f"Replay of {room.game}")
        self.damage: Refusal | None = None
        self.paused = False
        self.speed: float = 1
        self._scrubber = Scrubber(self)
        self._owed_s = 0.0
        self._ticked_at = time.monotonic()

    def compose_controls(self) -> ComposeResult:
        yield self._scrubber

    def on_mount(self) -> None:
        self.set_interval(_TICK_S, self._play)

    def draw(self, events: list[Map]) -> None:
        with self._leaving_if_damaged():
            super().draw(events)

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
        self.describe()

    def action_step(self, way: int) -> None:
        self.paused = True
        if way < 0:
            self.seek(self.room.position - 1)
        elif not self.room.at_end:
            self.room.step()

    def action_speed(self, way: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + way, 0), len(SPEEDS) - 1)]
        self.describe()

    def action_skip(self, share: float) -> None:
        steps = round(share * self.room.length) or (1 if share > 0 else -1)
        self.seek(self.room.position + steps)

    def _play(self) -> None:
        before, self._ticked_at = self._ticked_at, time.monotonic()
        if self.paused or self.room.at_end or not self.is_active:
            return
        self._owed_s += min(self._ticked_at - before, 1) * self.speed
        while not self.room.at_end and self._owed_s >= self.room.gap_s():
            self._owed_s -= self.room.gap_s()
            self.room.step()
