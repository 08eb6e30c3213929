"""The Textual app. It runs one flow, such as the home screen or a visit, and then exits."""

import asyncio
import contextlib
import dataclasses
import os
from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeAlias

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES

from highwater.client.known_server import KnownServer
from highwater.terminal import arranged
from highwater.terminal.entering import SavePaths, Visit, come_back, find_game
from highwater.terminal.hangup import quitting_on_hangup
from highwater.terminal.online_room import OnlineRoom, open_visit
from highwater.terminal.own_games import OwnGames
from highwater.terminal.screens.home import HomeScreen
from highwater.terminal.screens.room import Problem, RoomScreen
from highwater.terminal.screens.waiting import WaitingDialog
from highwater.terminal.theme import THEME
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import printable

Flow: TypeAlias = Callable[["HighwaterApp"], Awaitable[object]]
_DUE_POLL_S = 0.25


class HighwaterApp(App[None]):
    """`problems` holds what the user must still be told once the screen is gone."""

    TITLE = "Highwater"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, tooltip="Quit", priority=True)
    ]

    def __init__(self, flow: Flow) -> None:
        # Left alone, Textual answers NO_COLOR with greys instead of the terminal's own colours.
        colourless = bool(os.environ.get("NO_COLOR"))
        if not colourless:
            os.environ.pop("NO_COLOR", None)  # set but empty means unset
        super().__init__(ansi_color=colourless)
        self.problems: list[str] = []
        self._flow = flow
        self._own_games: OwnGames | None = None
        self._last_room: OnlineRoom | None = None
        ansi = dataclasses.replace(BUILTIN_THEMES["ansi-dark"], name=THEME.name)
        self.register_theme(ansi if colourless else THEME)
        self.theme = THEME.name

    def on_mount(self) -> None:
        self.run_worker(self._run_flow())

    async def _run_flow(self) -> None:
        try:
            await self._flow(self)
        except Refusal as refusal:
            self.problems.append(refusal.message)
        self.exit()

    def own_games(self, server: KnownServer) -> OwnGames:
        """Followed from the first call until the client exits."""
        if self._own_games is None:
            self._own_games = OwnGames(server, lambda text: self.notify(text, markup=False))
            self.run_worker(self._own_games.run())
            self.run_worker(self._open_due_games(server, self._own_games))
        return self._own_games

    async def _open_due_games(self, server: KnownServer, own_games: OwnGames) -> None:
        while self.screen_stack:
            top = self.screen
            screen = top if isinstance(top, HomeScreen | RoomScreen | WaitingDialog) else None
            if screen is not None and screen.is_idle and (room := own_games.take_due_game()):
                with contextlib.suppress(Refusal):  # the game stays in the list of one's rooms
                    if (visit := await come_back(server, room)) and screen.is_active:
                        screen.go_to(visit)
            await asyncio.sleep(_DUE_POLL_S)

    async def visit(
        self, server: KnownServer, visit: Visit | None, save_paths: SavePaths | None = None
    ) -> None:
        """Show a room, and those that follow it, until the user leaves. Call it in a worker."""
        backdrop: Screen[None] = Screen()  # or the screen below would flash between two rooms
        await self.push_screen(backdrop)
        own_games = self.own_games(server)
        try:
            while visit is not None:
                about = await server.client.room(visit.room)
                own_games.shown = about.id
                own_games.visited.add(about.id)
                await own_games.refresh()
                game = await find_game(server, about.game)
                async with open_visit(server, visit) as room:
                    screen = RoomScreen(room, game, about, save_paths or SavePaths())
                    self._last_room = room
                    visit = await self.push_screen_wait(screen)
                event = screen.event_to_go_on_with
                if visit is None and event and await arranged.goes_on(server, event, game.name):
                    visit = await self.push_screen_wait(WaitingDialog(server, event, game.name))
        finally:
            own_games.shown = None
            if self.is_running and self.screen_stack[-1:] == [backdrop]:
                self.pop_screen()

    @property
    def way_back(self) -> str:
        """How to return to a seat that was left in the middle of a game."""
        room = self._last_room
        if room is None or room.state["status"] == "finished" or room.owned:
            return ""
        if not any(ticket.token for ticket in room.server.tickets(room=room.id)):
            return ""
        where = room.id if room.server.is_local else room.live.url
        return f"Your seat is kept. To go back: highwater join {printable(where)}"

    def on_problem(self, problem: Problem) -> None:
        self.problems.append(problem.text)
        self.notify(problem.text, severity="error", markup=False)

    async def action_quit(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, RoomScreen):
                self.problems += await screen.prepare_to_leave()
        self.exit()


async def run_flow(flow: Flow) -> None:
    """Take over the terminal until the flow ends. Raises `Refusal` for what went wrong."""
    app = HighwaterApp(flow)
    with quitting_on_hangup(lambda: app.call_later(app.action_quit)):
        await app.run_async()
    if app.way_back:
        with contextlib.suppress(OSError):  # the terminal may be gone
            print(app.way_back, flush=True)
    if app.problems:
        raise Refusal(Code.UNAVAILABLE, " ".join(dict.fromkeys(app.problems)))
    if app.return_code:
        raise SystemExit(app.return_code)
