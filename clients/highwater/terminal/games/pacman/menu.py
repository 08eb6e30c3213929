"""The Pac-Man menu."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.events import Key
from textual.screen import Screen
from textual.widgets import Footer, OptionList

from highwater.terminal.menu import ENTRIES, game_chosen
from highwater.terminal.widgets.banner import banner
from highwater.terminal.widgets.title_bar import Line, TitleBar
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal


class MenuScreen(Screen[str | None]):
    """Closes with the game that was chosen, or None to exit."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Exit")]

    def __init__(self, problem: str = "") -> None:
        super().__init__()
        self.problem = Line(id="problem")
        self.problem.say(problem)

    def compose(self) -> ComposeResult:
        yield TitleBar("Pac-Man")
        with VerticalGroup(id="menu"):
            yield banner()
            entries = (f" {number}  {entry}" for number, entry in enumerate(ENTRIES, start=1))
            yield OptionList(*entries, compact=True)
            yield self.problem
        yield Footer(compact=True)

    def on_key(self, event: Key) -> None:
        if event.is_printable and event.character:
            self._choose(event.character)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(str(event.option_index + 1))

    def _choose(self, typed: str) -> None:
        try:
            game = game_chosen(typed)
        except Refusal as refusal:
            self.problem.say(sentence(refusal), layout=True)
        else:
            if self.is_active:
                self.dismiss(game)
