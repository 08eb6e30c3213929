"""A day on screen."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import clamp

from highwater.terminal.games.milhouse.diary import Diary
from highwater.terminal.games.milhouse.plain import PlainMilhouse
from highwater.terminal.games.milhouse.town import Town
from highwater.terminal.keys import steering_bindings
from highwater.terminal.room import Room
from highwater.terminal.view import GameView
from highwater_protocol.values import Map

_DIARY_COLUMNS = (28, 56)


class MilhouseView(GameView):
    PLAIN = PlainMilhouse
    DEFAULT_CSS = "MilhouseView { layout: horizontal; }"
    HELP = (
        "The tailor, in yellow, trades his pants at the houses that he passes. A bully's punch "
        "takes money and health and throws him across town, and the pair that he drops may come "
        "alive and hunt him. Whoever has just spoken is lit up.\n\n"
        "In a driven day, walk with the arrows, WASD or hjkl. The score is his money."
    )
    WHOLE_BODY = True
    BINDINGS: ClassVar[list[BindingType]] = [*steering_bindings("walk")]

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._town, self._diary = Town(room), Diary(room)
        self._has_ended = False

    def compose(self) -> ComposeResult:
        yield self._town
        yield self._diary

    def on_resize(self) -> None:
        # The diary gives way to a wide town, for as long as it stays readable.
        spare = self.size.width - 2 * self.room.options["size"]
        self._diary.styles.width = clamp(min(spare, self.size.width * 45 // 100), *_DIARY_COLUMNS)

    def show(self, events: Sequence[Map]) -> None:
        self._town.show(events, self.marked_cells)
        self._diary.refresh()
        if self.room.state["result"] and not self._has_ended:
            self._has_ended = True
            self.attempt(self._show_seed())

    async def _show_seed(self) -> None:
        seed = self.room.server and (await self.room.server.client.room(self.room.id)).seed
        self._diary.seed = "" if seed is None else str(seed)
        self._diary.refresh()

    def status(self) -> str | None:
        if self.room.seats:
            return "Walk with the arrows or WASD"
        return f"{self.room.name_of(0)} is driving" if self.room.options["driven"] else None

    def seat_note(self, seat: int) -> str:
        return f"${self.room.state['game']['tailor']['money']}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "walk" or bool(self.room.seats)  # a replay has its own use for arrows

    def action_walk(self, direction: str) -> None:
        self.room.steer(direction, self.room.seat)
