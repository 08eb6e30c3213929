"""The top line of every screen."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Static

from highwater_protocol.values import printable


class Line(Static):
    """One line of text that is never markup, and is redrawn only when it changes."""

    text = ""

    def say(self, text: str, *, layout: bool = False) -> None:
        if text != self.text:
            self.text = text
            self.update(Text(printable(text)), layout=layout)


class TitleBar(HorizontalGroup):
    def __init__(self, title: str = "", corner: str = "") -> None:
        super().__init__()
        self._title = title
        self.corner = Line(id="corner")
        self.corner.say(corner)

    def compose(self) -> ComposeResult:
        yield Static("≈ Highwater", id="brand")
        yield Static(Text(printable(self._title)), id="title")
        yield self.corner
