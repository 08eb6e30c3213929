"""A room's link and code."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from highwater.terminal.widgets.dialogs import Dialog
from highwater.terminal.wording import reach_of
from highwater_protocol.values import printable


class InviteDialog(Dialog[None]):
    HINT = "c copy the link · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "Copy"),
        Binding("enter,i,q", "close", show=False),
    ]

    def __init__(self, room_id: str, url: str) -> None:
        super().__init__("Invite")
        self._room_id, self._url = printable(room_id), printable(url)

    def compose_body(self) -> ComposeResult:
        yield Static(
            Text.assemble(
                ("In a browser\n", "dim"),
                (f"{self._url}\n\n", "bold"),
                ("In a terminal\n", "dim"),
                f"highwater join {self._url}\n\n",
                ("Or by its code, on the same server\n", "dim"),
                (self._room_id, "bold"),
            )
        )
        if reach := reach_of(self._url):
            yield Static(Text(reach), classes="caution")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._url)
        self.notify("Link copied, if your terminal allows it.")
        self.close(None)
