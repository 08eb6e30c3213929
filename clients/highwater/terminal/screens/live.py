"""Being in a live room: the connection, the chat, the pace and the result."""

from textual.app import ComposeResult
from textual.events import DescendantFocus
from textual.widgets import Input

from highwater.client.live_room import Connection, Update
from highwater.terminal.online_room import OnlineRoom
from highwater.terminal.screens.game import GameScreen
from highwater.terminal.view import attempt
from highwater.terminal.widgets.banner import Banner
from highwater.terminal.widgets.score_chart import ScoreChart
from highwater.terminal.wording import CLOSING_CODES, sentence
from highwater_protocol import messages as wire
from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map, printable

_SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 125, 250, 500, 1000)
_MAX_CHAT_LENGTH = 500


class LiveScreen(GameScreen):
    """`RoomScreen` binds its actions, and says when each is possible."""

    room: OnlineRoom

    def __init__(self, room: OnlineRoom, title: str) -> None:
        super().__init__(room, title)
        self._chat = Input(
            placeholder="Say something", max_length=_MAX_CHAT_LENGTH, compact=True, id="chat"
        )
        self._banner = Banner(room)
        self._chart = ScoreChart()
        self._scores: list[list[int]] = []
        self._is_leaving = False

    def on_mount(self) -> None:
        self.query_one("#body").mount(self._banner)

    def updated(self, update: Update) -> None:
        match update:
            case wire.Chat():
                self.feed.catch_up_on_chat(self.room.live.chat)
                if not self.query_one("#panel").display and update.seat not in self.room.seats:
                    self.notify(printable(f"{update.name}: {update.text}"), markup=False)
            case wire.Snapshot():
                self.feed.catch_up_on_chat(self.room.live.chat)
            case wire.Error() if update.code not in CLOSING_CODES:
                self.notify(sentence(update.refusal()), severity="error", markup=False)
            case Connection(failure=Refusal() as failure):
                self.feed.note(sentence(failure))

    def compose_panel(self) -> ComposeResult:
        yield self._chart

    def draw(self, events: list[Map]) -> None:
        super().draw(events)
        with self._guarding_the_view():
            scores = self.view.seat_scores()
            if scores and [scores] != self._scores[-1:]:
                self._scores.append(scores)
            if len(self._scores) > 1:
                self._chart.show(self._scores, [self.view.colour_of(n) for n in range(len(scores))])

    def compose_controls(self) -> ComposeResult:
        yield self._chat

    def on_screen_suspend(self) -> None:
        self._pause_for_player()

    def _pause_for_player(self) -> None:
        """A real-time game must not run on while its player reads the help."""
        if self._is_leaving:
            return
        is_running = self.check_action("pause", ()) and not self.room.state["paused"]
        if self.room.timing == "real-time" and self.room.seats and is_running:
            attempt(self, self.room.control("pause"))

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        self.set_class(event.widget is self._chat, "-chatting")

    def describe(self) -> None:
        super().describe()
        live = self.room.live
        others = live.watchers - (live.seat is None)
        notes = [f"{others} watching"] if others > 0 else []
        if pace := live.state.get("pace"):
            notes.insert(0, f"{pace['steps_per_s']:g} steps/s")
        link = "● online" if live.connected else "○ closed" if live.failure else "○ reconnecting"
        self.title_bar.corner.say("  ".join([*notes, link]), layout=True)
        self.set_class(not live.connected, "-offline")
        self._banner.show()

    def action_pause(self) -> None:
        attempt(self, self.room.control("resume" if self.room.state["paused"] else "pause"))

    def action_step(self) -> None:
        attempt(self, self.room.control("step"))

    def action_speed(self, way: int) -> None:
        now = self.room.state["pace"]["steps_per_s"]
        further = [speed for speed in _SPEEDS[::way] if (speed - now) * way > 0]
        if further:
            attempt(self, self.room.control("speed", further[0]))

    def action_chat(self) -> None:
        self._pause_for_player()
        self.add_class("-chatting")
        self._chat.focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._chat:
            if event.value.strip():
                attempt(self, self.room.live.say(event.value))
            self._chat.clear()
            self._stop_chatting()

    def _stop_chatting(self) -> None:
        self.view.focus()
        self.remove_class("-chatting")
        self.view.show(())

    def action_hide_result(self) -> None:
        self._banner.hide_result()
        self.refresh_bindings()
