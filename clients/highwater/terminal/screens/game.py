"""What a live room's screen and a replay's share: the game's view, the panel and the status."""

from collections import deque
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer

from highwater.client.live_room import Update
from highwater.terminal.entering import Visit
from highwater.terminal.games import view_for
from highwater.terminal.room import Room
from highwater.terminal.screens.help import HelpDialog
from highwater.terminal.view import GameView
from highwater.terminal.widgets.panel import Feed, Seats
from highwater.terminal.widgets.title_bar import Line, TitleBar
from highwater.terminal.wording import status_of
from highwater_protocol import messages as wire
from highwater_protocol.values import Map

_FRAME_S = 1 / 30
_CLOCK_S = 0.25
_EVENTS_A_FRAME = 500


class GameScreen(Screen[Visit | None]):
    """Closes with the room to go to next, if there is one."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (56, "-normal"), (120, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "GameView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "Help"),
        Binding("q,escape", "leave", "Leave"),
    ]

    def __init__(self, room: Room, title: str) -> None:
        super().__init__()
        self.room = room
        kind, self._view_failure = view_for(room.game)
        self.view: GameView = kind(room)
        self.title_bar = TitleBar(f"{title}  {room.id}")
        self.status = Line(id="status")
        self.feed = Feed()
        self._seats = Seats()
        self._events: deque[Map] = deque(maxlen=_EVENTS_A_FRAME)
        self._is_stale = self._is_resting = False

    def compose(self) -> ComposeResult:
        yield self.title_bar
        with Horizontal(id="body"):
            yield self.view
            with Vertical(id="panel"):
                yield self._seats
                yield self.feed
        yield self.status
        yield from self.compose_controls()
        yield Footer(compact=True)

    def compose_controls(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.set_class(self.view.WHOLE_BODY, "-whole-body")
        if self._view_failure:
            self.feed.note(self._view_failure)
        self.room.listen(self._updated)
        self.set_interval(_CLOCK_S, self.describe)
        self._redraw_soon()

    def on_game_view_changed(self) -> None:
        self.describe()

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(self.view.HELP, self.active_bindings))

    def action_leave(self) -> None:
        self.dismiss(None)

    def updated(self, update: Update) -> None:
        """Called for every update, before the frame that shows it."""

    def status_text(self) -> str:
        own = self.view.status() if self.room.state["status"] == "playing" else None
        return status_of(self.room) if own is None else own

    def describe(self) -> None:
        """Bring everything around the view up to date."""
        state = self.room.state
        self._seats.show(self.room, self.view)
        self.status.say(self.status_text())
        self.status.set_class(state.get("turn") in self.room.seats, "-your-turn")
        self.status.set_class(state["status"] == "finished", "-finished")

    def draw(self, events: list[Map]) -> None:
        self.view.show(events)
        self.describe()

    def _updated(self, update: Update) -> None:
        if not self.is_attached:
            return
        if isinstance(update, wire.Diff):
            self._events.extend(update.events or ())
        elif isinstance(update, wire.Snapshot):
            self._events.clear()
            self.view.jumped()
        self.updated(update)
        self._redraw_soon()

    def _redraw_soon(self) -> None:
        # A move is drawn at once, and a flood of them once a frame.
        if not self._is_stale and not self._is_resting:
            self.call_later(self._frame)
        self._is_stale = True

    def _frame(self) -> None:
        self._is_resting, self._is_stale = self._is_stale, False
        if self._is_resting and self.view.is_attached:
            events = list(self._events)
            self._events.clear()
            for event in events:
                self.feed.note(event["text"])
            self.draw(events)
            self.set_timer(_FRAME_S, self._frame)
