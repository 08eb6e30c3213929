"""What a game provides to be shown in the terminal: a `GameView` and a `PlainView`.

Both read a `Room`, which is live or replayed. Everything that is not the game's own (seats,
clocks, chat, invitations, pausing, resigning, saving, help) is provided around them.

Names and event texts come from users. Put them in `rich.text.Text`, never in a bare string,
which Textual would read as markup.
"""

from collections.abc import Awaitable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar

from textual.message import Message
from textual.widget import Widget

from highwater.terminal.room import Room
from highwater.terminal.theme import seat_colour
from highwater.terminal.wording import sentence
from highwater_protocol.codec import json_or_text
from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map, printable


class GameView(Widget, can_focus=True):
    """A game on screen. It has the focus, so its `BINDINGS` come before the screen's own."""

    DEFAULT_CSS = "GameView { width: 1fr; height: 1fr; }"

    PLAIN: ClassVar[type["PlainView"] | None] = None
    """The same game in plain mode. Without one, the state is printed as it comes."""

    HELP: ClassVar[str] = ""
    """How to play, as plain text. The help screen adds the keys that have a description."""

    WHOLE_BODY: ClassVar[bool] = False
    """Hide the panel of seats, events and chat, except while the user is chatting."""

    HAS_BOARD_FILES: ClassVar[bool] = False
    """Offer to save the position and the starting board."""

    marked_cells: Mapping[tuple[int, int], str] = MappingProxyType({})
    """The `(row, col)`s that a bot marked in a replay, each with a colour for `show` to give it."""

    class Changed(Message):
        """Post this when `status`, `seat_note` or `facts` have changed but the room has not."""

    def __init__(self, room: Room) -> None:
        super().__init__()
        self.room = room

    def show(self, events: Sequence[Map]) -> None:
        """Draw `room.state`. Called once mounted and then after changes, at most once a frame,
        with the events since the last call."""
        raise NotImplementedError

    def jumped(self) -> None:
        """The next `show` does not follow from the last: a reconnection, or a replay's seek."""

    def status(self) -> str | None:
        """The line under the game while it is being played. None leaves it to the screen."""
        return None

    def seat_note(self, seat: int) -> str:
        """What stands under a player's name, such as a score."""
        return ""

    def seat_scores(self) -> list[int]:
        """Each seat's score in `room.state`, for the chart of a game played on a server."""
        return []

    def colour_of(self, seat: int) -> str:
        """The colour of a player's name, for a game whose sides have colours of their own."""
        return seat_colour(seat)

    def facts(self) -> list[str]:
        """Short lines for the panel, under the players."""
        return []

    def leaving_action(self) -> Any:
        """What to send as the user leaves, if just leaving would do harm. None sends nothing."""

    def act(self, action: Any) -> None:
        """Send an action without waiting. A refusal is shown as a toast."""
        self.attempt(self.room.act(action, self.room.mover))

    def attempt(self, request: Awaitable[object]) -> None:
        """Run any request without waiting. A refusal is shown as a toast."""
        attempt(self, request)

    def leave(self) -> None:
        """Leave the room, as the screen's own key does."""
        self.screen.call_later(self.screen.run_action, "leave")


def attempt(owner: Widget, request: Awaitable[object]) -> None:
    async def run() -> None:
        try:
            await request
        except Refusal as refusal:
            owner.notify(sentence(refusal), severity="error", markup=False)

    owner.run_worker(run())


class PlainView:
    """A game as lines of text, for pipes and screen readers."""

    HELP: ClassVar[str] = "Type an action, as a word or as JSON."

    def __init__(self, room: Room) -> None:
        self.room = room

    def opening(self) -> list[str]:
        """The whole state: on arrival, after a jump, and when the user asks."""
        raise NotImplementedError

    def changed(self, events: Sequence[Map]) -> list[str]:
        """What to print for one diff, which `room.state` has just taken in."""
        return [*(printable(event["text"]) for event in events), *self.opening()]

    async def command(self, line: str) -> bool:
        """Act on a typed line, and return False to leave. A `Refusal` is printed.

        Lines that begin with a slash never get here. In a game of turns, this is called only
        in a turn of the user's.
        """
        await self.room.act(json_or_text(line.strip()), self.room.mover)
        return True

    def leaving_action(self) -> Any:
        """As in `GameView`."""
