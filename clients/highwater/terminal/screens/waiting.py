"""Waiting for an opponent on the ladder, or for a tournament's next game."""

from textual.app import ComposeResult

from highwater.client.known_server import KnownServer
from highwater.terminal import arranged
from highwater.terminal.entering import Visit
from highwater.terminal.widgets.dialogs import Dialog
from highwater.terminal.widgets.title_bar import Line
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal


class WaitingDialog(Dialog[Visit]):
    """Closes with the game as soon as there is one."""

    def __init__(self, server: KnownServer, event: str) -> None:
        super().__init__("Rated game" if event == arranged.LADDER else "Tournament")
        self._server, self._event = server, event
        self._news, self._more = Line(classes="lead"), Line()

    def compose_body(self) -> ComposeResult:
        yield self._news
        yield self._more

    def on_mount(self) -> None:
        self.run_worker(self._wait())

    async def _wait(self) -> None:
        if self._event == arranged.LADDER:
            self._say("Looking for an opponent…")
            self._more.say("You play one board from both seats.", layout=True)
        else:
            self._say("You are in. Wait here for your game.")
            self._more.say(f"Standings: {self._server.client.server}/t/{self._event}", layout=True)
        try:
            if visit := await arranged.next_game(self._server, self._event):
                self.close(visit)
            else:
                self._say("You have no more games.")
        except Refusal as refusal:
            self._say(sentence(refusal))
            self._more.display = False

    def _say(self, text: str) -> None:
        self._news.say(text, layout=True)
