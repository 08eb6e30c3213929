"""The Pac-Man menu, on screen and in plain mode, and the picture above it."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.events import Key
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from highwater.terminal.widgets.title_bar import Line, TitleBar
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import quoted

ENTRIES = ("Single player", "Two players", "Exit")
_GAMES = ("pacman-solo", "pacman-duel", None)

_PACMAN = (" ▄███▄ ", "███▀▀  ", "███▄▄  ", " ▀███▀ ")
_DOTS = ("", "", " ▀   ▀   ▀", "")
_GHOST = (" ▄███▄ ", "█ ██ ██", "███████", "█▀█▀█▀█")


def game_chosen(typed: str) -> str | None:
    """The game that an answer stands for, or None to exit."""
    numbers = [str(number) for number in range(1, len(ENTRIES) + 1)]
    if typed.strip() not in numbers:
        raise bad_request(f"{quoted(typed.strip())} is not on the menu. Choose 1, 2 or 3.")
    return _GAMES[numbers.index(typed.strip())]


def banner() -> Static:
    lines = (
        Text.assemble((pacman, "#ffd23f"), dots.ljust(13), (ghost, "#ff4d4d"))
        for pacman, dots, ghost in zip(_PACMAN, _DOTS, _GHOST, strict=True)
    )
    return Static(Text("\n").join(lines), id="banner")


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
