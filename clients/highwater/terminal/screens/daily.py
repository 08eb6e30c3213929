"""The table of a challenge of the day."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from highwater.terminal.widgets.dialogs import Dialog
from highwater.terminal.wording import daily_lines
from highwater_protocol.rest import DailyTable


class DailyDialog(Dialog[None]):
    DEFAULT_CSS = "DailyDialog VerticalScroll { height: auto; max-height: 16; }"

    def __init__(self, table: DailyTable) -> None:
        super().__init__(f"The best of {table.day}")
        self._table = table

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(Text("\n".join(daily_lines(self._table)))))
