"""What a live room's screen and a replay's share: the game's view, the panel and the status."""

import contextlib
from collections import deque
from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult, RenderResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer

from highwater.client.live_room import Update
from highwater.terminal.entering import Visit
from highwater.terminal.games import failure_of, is_packaged, view_for
from highwater.terminal.games.generic import GenericView
from highwater.terminal.room import Room
from highwater.terminal.screens.help import HelpDialog
from highwater.terminal.secrets import is_for
from highwater.terminal.view import GameView
from highwater.terminal.widgets.dialogs import Choice
from highwater.terminal.widgets.panel import Feed, Seats
from highwater.terminal.widgets.title_bar import Line, TitleBar
from highwater.terminal.wording import has_left, status_of
from highwater_protocol import messages as wire
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map

_FRAME_S = 1 / 30
_CLOCK_S = 0.25
_EVENTS_A_FRAME = 500


class GameScreen(Screen[Visit | None]):
    """Closes with the room to go to next, if there is one."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (56, "-normal"), (120, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "GameView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "choose_viewer", "Show", tooltip="Choose whose secrets are shown"),
        Binding("question_mark,f1", "help", "Help"),
        Binding("q,escape", "leave", "Leave"),
    ]

    def __init__(self, room: Room, title: str) -> None:
        super().__init__()
        self.room = room
        kind, self._view_failure = view_for(room.game)
        try:
            self.view: GameView = kind(room)
        except Exception as error:
            if not is_packaged(kind):
                raise
            self.view, self._view_failure = GenericView(room), failure_of(error)
        if is_packaged(type(self.view)):
            self._guard_rendering()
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
                yield from self.compose_panel()
                yield self.feed
        yield self.status
        yield from self.compose_controls()
        yield Footer(compact=True)

    def compose_panel(self) -> ComposeResult:
        yield from ()

    def compose_controls(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.set_class(self.view.WHOLE_BODY, "-whole-body")
        self._report_view_failure()
        self.feed.viewer = self.room.viewer
        self.room.listen(self._updated)
        self.set_interval(_CLOCK_S, self.describe_between_frames)
        self._redraw_soon()

    def on_game_view_changed(self) -> None:
        self.describe_between_frames()

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(self.view.HELP, self.active_bindings))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose_viewer" or self.room.may_choose

    def action_choose_viewer(self) -> None:
        room = self.room
        viewers: list[Viewer] = ["all", None, *range(len(room.state["seats"]))]
        names = ["a spectator", *map(room.name_of, range(len(viewers) - 2))]

        def chosen(picked: int | None) -> None:
            if picked is not None:
                room.choose(viewers[picked])
                self._redraw_soon()

        titles = ["Everything", *(f"What {name} sees" for name in names)]
        self.app.push_screen(Choice("Show", titles), chosen)

    def action_leave(self) -> None:
        self.dismiss(None)

    def updated(self, update: Update) -> None:
        """Called for every update, before the frame that shows it."""

    def status_text(self) -> str:
        is_in_play = self.room.state["status"] == "playing" and not has_left(self.room)
        own = self.view.status() if is_in_play else None
        return status_of(self.room) if own is None else own

    def describe(self) -> None:
        """Bring everything around the view up to date."""
        state = self.room.state
        with self._guarding_the_view():
            self._seats.show(self.room, self.view)
            self.status.say(self.status_text())
        self.status.set_class(self.room.mover in self.room.waiting, "-your-turn")
        self.status.set_class(state["status"] == "finished", "-finished")

    def describe_between_frames(self) -> None:
        """A frame that is due will do it. Sooner, the words would be ahead of the view."""
        if not self._is_stale:
            self.describe()

    def draw(self, events: list[Map]) -> None:
        with self._guarding_the_view():
            if self.feed.viewer != self.room.viewer:
                self.feed.viewer = self.room.viewer
                self.view.jumped()
            self.view.show([event for event in events if is_for(event, self.room.viewer)])
        self.describe()

    @contextlib.contextmanager
    def _guarding_the_view(self) -> Iterator[None]:
        """Another package's view that fails gives way to the generic one."""
        try:
            yield
        except Exception as error:
            if not is_packaged(type(self.view)):
                raise
            broken, self.view = self.view, GenericView(self.room)
            self._view_failure, broken.display = failure_of(error), False
            self.remove_class("-whole-body")
            self._report_view_failure()
            self.call_later(self._replace, broken)

    def _guard_rendering(self) -> None:
        """Textual calls `render` by itself, and would end the program if that failed."""
        view, render = self.view, self.view.render

        def guarded() -> RenderResult:
            if view is self.view:
                with self._guarding_the_view():
                    return render()
            return ""

        view.render = guarded  # type: ignore[method-assign]

    async def _replace(self, broken: GameView) -> None:
        await self.query_one("#body").mount(self.view, before=broken)
        await broken.remove()
        self.set_focus(self.view)
        self._is_stale = self._is_resting = False  # a frame that found no view set no timer
        self._redraw_soon()

    def _report_view_failure(self) -> None:
        if self._view_failure:
            self.notify(self._view_failure, severity="warning", markup=False, timeout=10)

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
                self.feed.tell(event)
            self.draw(events)
            self.set_timer(_FRAME_S, self._frame)
