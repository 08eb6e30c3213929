"""How to play, and the keys that work on the screen underneath."""

from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from highwater.terminal.widgets.dialogs import Dialog


class HelpDialog(Dialog[None]):
    HINT = "↑↓ scroll · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1,q", "close", show=False)]

    def __init__(self, text: str, bindings: dict[str, ActiveBinding]) -> None:
        super().__init__("Help")
        self._text = text
        self._keys = [active.binding for active in bindings.values()]

    def compose_body(self) -> ComposeResult:
        keys_by_meaning: dict[str, list[str]] = {}
        for binding in self._keys:
            if binding.tooltip or (binding.show and binding.description):
                meaning = binding.tooltip or binding.description
                keys_by_meaning.setdefault(meaning, []).append(self.app.get_key_display(binding))
        table = Table.grid(padding=(0, 2))
        for meaning, keys in keys_by_meaning.items():
            table.add_row(Text(" ".join(dict.fromkeys(keys)), "bold"), Text(meaning))
        with VerticalScroll():
            yield Static(table, classes="lead")
            yield Static(Text(self._text))
