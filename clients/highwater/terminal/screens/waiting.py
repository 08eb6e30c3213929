"""Waiting for an opponent on the ladder, or for a tournament's next game."""

import asyncio
import contextlib

from textual.app import ComposeResult

from highwater.client.known_server import KnownServer
from highwater.terminal import arranged
from highwater.terminal.entering import Visit, find_game
from highwater.terminal.widgets.dialogs import Dialog
from highwater.terminal.widgets.title_bar import Line
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal

_FOLLOW_S = 3


class WaitingDialog(Dialog[Visit]):
    """Closes with the game as soon as there is one."""

    is_idle = True

    def __init__(self, server: KnownServer, event: str, game: str | None = None) -> None:
        super().__init__("Rated game" if event == arranged.LADDER else "Tournament")
        self._server, self._event, self._game = server, event, game
        self._news, self._more = Line(classes="lead"), Line()

    def compose_body(self) -> ComposeResult:
        yield self._news
        yield self._more

    def on_mount(self) -> None:
        self.run_worker(self._wait())
        if self._event != arranged.LADDER:
            self.run_worker(self._follow())

    def go_to(self, visit: Visit) -> None:
        self.close(visit)

    async def _follow(self) -> None:
        """The wait for a game goes on to the tournament's end, even for a player who is out."""
        goes_on = True
        while goes_on:
            await asyncio.sleep(_FOLLOW_S)
            with contextlib.suppress(Refusal):  # the wait reports a lasting failure
                goes_on = await self._say_progress()

    async def _say_progress(self) -> bool:
        text, goes_on = await arranged.progress_in(self._server, self._event)
        self._say(text)
        return goes_on

    async def _wait(self) -> None:
        try:
            await self._explain()
            if visit := await arranged.next_game(self._server, self._event, self._game):
                self.close(visit)
            else:
                await self._say_progress()
        except Refusal as refusal:
            self._say(sentence(refusal))
            self._more.display = False

    async def _explain(self) -> None:
        if self._event != arranged.LADDER:
            await self._say_progress()
            self._more.say(f"Standings: {self._server.client.server}/t/{self._event}", layout=True)
            return
        ladder = await arranged.ladder_for(self._server, self._game)
        self._game, title = ladder.game, (await find_game(self._server, ladder.game)).title
        if ladder.seats == 2:
            self._say("Looking for an opponent…")
            self._more.say(f"{title}: you play a game from each seat.", layout=True)
        else:
            self._say(f"Looking for {ladder.seats - 1} more players…")
            self._more.say(f"{title}: you play one game.", layout=True)

    def _say(self, text: str) -> None:
        self._news.say(text, layout=True)
