"""The home screen: every game, the user's own rooms, and the lobby."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from highwater.client.arena import ArenaClient, split_tournament
from highwater.client.known_server import KnownServer
from highwater.client.rest import split_invite
from highwater.terminal import arranged, lobby
from highwater.terminal.entering import Visit, come_back, watching
from highwater.terminal.games import start_menu
from highwater.terminal.own_games import OwnGames
from highwater.terminal.screens.help import HelpDialog
from highwater.terminal.screens.room_dialogs import arrive
from highwater.terminal.screens.starting import load_save, set_up
from highwater.terminal.screens.waiting import WaitingDialog
from highwater.terminal.view import attempt
from highwater.terminal.widgets.dialogs import Choice, FormDialog, Menu, text_field
from highwater.terminal.widgets.form import Form
from highwater.terminal.widgets.title_bar import Line, TitleBar
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.rest import GameInfo
from highwater_protocol.values import Map, printable

_REFRESH_S = 3
_SLOW_S = 2
_STILL_TRYING = "Cannot reach the server. Still trying…"
_NOT_HERE = Code.NO_SUCH_ROOM, Code.NOT_FOUND
_HELP = (
    "Pick a game to make a room, or pick a room to join or watch it. Move with the arrows, WASD "
    "or hjkl. Your seats are remembered, so you can leave a room and come back to it.\n\n"
    "To play with other machines, run `highwater serve --lan` and start this client again, or "
    "name a server with --server."
)


class _Choices(Menu):
    # Bound here, not on the screen with priority, where it would overtake an arrow typed before it.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "Open")]


class Rooms(_Choices):
    """A list of rooms that keeps its highlight while they come and go."""

    def __init__(self, title: str, when_empty: str, name: str) -> None:
        super().__init__(id=name)
        self.border_title = title
        self.entries: list[lobby.ListedRoom] | None = None
        self._when_empty = when_empty

    @property
    def chosen(self) -> lobby.ListedRoom | None:
        return self.entries[self.highlighted or 0] if self.entries else None

    def show(self, entries: list[lobby.ListedRoom], titles: dict[str, str]) -> None:
        if entries == self.entries:
            return
        room = self.chosen.room if self.chosen else None
        self.entries = entries
        rows = [Option(_row(entry, titles.get(entry.game, entry.game))) for entry in entries]
        self.set_options(rows or [Option(self._when_empty, disabled=True)])
        if entries:
            self.highlighted = next((n for n, e in enumerate(entries) if e.room == room), 0)


def _row(entry: lobby.ListedRoom, title: str) -> Table:
    row = Table.grid(expand=True, padding=(0, 1))
    row.add_column(no_wrap=True, width=14)
    row.add_column(no_wrap=True, ratio=1, overflow="ellipsis")
    row.add_column(no_wrap=True, justify="right")
    note = Text(printable(entry.note), "bold" if entry.wants_attention else "dim")
    row.add_row(Text(printable(title)), Text(entry.players or entry.room), note)
    return row


class HomeScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-normal")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "app.focus_next", "Next list", priority=True),
        Binding("l,d", "app.focus_next", show=False),
        Binding("left,h,a", "app.focus_previous", show=False, priority=True),
        Binding("c", "code", "Code", tooltip="Open a room, or sign up for a tournament"),
        Binding(
            "r",
            "rated",
            "Rated",
            tooltip="Play the highlighted game's ladder, after `highwater login`",
        ),
        Binding("o", "load", "Load a save", tooltip="Continue any game from its save file"),
        Binding("v", "watch", "Watch", tooltip="Watch the highlighted room"),
        Binding("question_mark,f1", "help", "Help"),
        Binding("q", "dismiss", "Quit"),
    ]

    def __init__(
        self,
        server: KnownServer,
        games: list[GameInfo],
        own_games: OwnGames,
        enter: Callable[[Visit], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._server, self._games, self._enter = server, games, enter
        self._own_games = own_games
        self._titles = {game.name: game.title for game in games}
        self._game_list = _Choices(*(Text(printable(game.title)) for game in games), id="games")
        self._summary = Line(id="summary")
        self._game_list.border_title = "Play"
        self.own = Rooms("Your rooms", "None yet. Pick a game.", "own")
        self.lobby = Rooms("Lobby", "Nobody else is playing.", "lobby")
        self.trouble = Line(id="trouble")
        self._is_loading = self._is_away = False

    def compose(self) -> ComposeResult:
        where = "this machine only" if self._server.is_local else self._server.client.server
        yield TitleBar("", where)
        with Horizontal(id="lists"):
            with Vertical(id="play"):
                yield start_menu.banner()
                yield self._game_list
                yield self._summary
            with Vertical():
                yield self.own
                yield self.lobby
        yield self.trouble
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_S, self.reload)
        self._own_games.on_change = self._show_own

    def on_screen_resume(self) -> None:
        self.reload()
        self._show_own()

    def _show_own(self) -> None:
        if self.is_active and (feed := self._own_games.feed):
            self.own.show(lobby.listed(feed), self._titles)

    @property
    def is_idle(self) -> bool:
        return not self._is_away

    def go_to(self, visit: Visit) -> None:
        async def ready() -> Visit:
            return visit

        self._go(ready)

    def reload(self) -> None:
        if self.is_active and not self._is_loading:
            self._is_loading = True
            self.run_worker(self._load())

    async def _load(self) -> None:
        trouble = ""
        # A request waits out a restart, and the lists must not pass for current meanwhile.
        slow = self.set_timer(_SLOW_S, lambda: self._report(_STILL_TRYING))
        try:
            await self._own_games.refresh()
            others = await lobby.open_rooms(self._server)
            mine = {each.room for each in (*self._server.tickets(), *(self.own.entries or ()))}
            self.lobby.show([entry for entry in others if entry.room not in mine], self._titles)
        except Refusal as refusal:
            trouble = sentence(refusal)
        slow.stop()
        self._report(trouble)
        self._is_loading = False

    def _report(self, trouble: str) -> None:
        self.trouble.say(trouble, layout=True)
        self.trouble.display = bool(trouble)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self._game_list:
            self._summary.say(self._games[event.option_index].summary, layout=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if not isinstance(event.option_list, Rooms):
            self._go(lambda: self._set_up(self._games[event.option_index]))
        elif entry := event.option_list.chosen:
            self._go(lambda: arrive(self.app, self._server, entry.room, self._titles))

    def action_watch(self) -> None:
        async def watch(room: str) -> Visit:
            return watching(self._server, room)

        rooms = self.focused if isinstance(self.focused, Rooms) else self.lobby
        if entry := rooms.chosen:
            self._go(lambda: watch(entry.room))

    def action_load(self) -> None:
        self._go(lambda: load_save(self.app, self._server))

    def action_code(self) -> None:
        self._go(self._ask_for_code)

    def action_rated(self) -> None:
        game = self._games[self._game_list.highlighted or 0].name
        self._go(
            lambda: self.app.push_screen_wait(WaitingDialog(self._server, arranged.LADDER, game))
        )

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(_HELP, self.active_bindings))

    async def _set_up(self, game: GameInfo) -> Visit | None:
        kept = [
            entry
            for entry in self.own.entries or ()
            if entry.game == game.name and not entry.is_over
        ]
        if game.owned and kept:
            picked = await self.app.push_screen_wait(
                Choice(game.title, ["Go back to yours", "Start another"])
            )
            if picked != 1:
                return None if picked is None else await come_back(self._server, kept[0].room)
        return await set_up(self.app, self._server, game)

    async def _ask_for_code(self) -> Visit | None:
        server = self._server

        async def is_tournaments(code: str) -> bool:
            try:
                async with ArenaClient(server.client.server) as arena:
                    await arena.tournament(code)
            except Refusal as refusal:
                if refusal.code not in _NOT_HERE:
                    raise
                return False
            return True

        async def find(values: Map) -> Callable[[], Awaitable[Visit | None]]:
            typed = values.get("room", "")
            is_tournament = "/t/" in typed
            linked, code = (split_tournament if is_tournament else split_invite)(typed)
            try:
                if is_tournament or (linked is None and await is_tournaments(code)):
                    waiting = WaitingDialog(server, await arranged.sign_up(server, code))
                    return lambda: self.app.push_screen_wait(waiting)
                room = (await server.client.room(code)).id
                return lambda: arrive(self.app, server, room, self._titles)
            except Refusal as refusal:
                if linked in (None, server.client.server) or refusal.code not in _NOT_HERE:
                    raise
                command = f"--server {linked}" if is_tournament else f"join {typed}"
                raise bad_request(f"That is on another server. Run: highwater {command}") from None

        form = Form({"properties": {"room": text_field("Code or link")}})
        enter = await self.app.push_screen_wait(FormDialog("Join a room", "Find", [form], find))
        return None if enter is None else await enter()

    def _go(self, prepare: Callable[[], Awaitable[Visit | None]]) -> None:
        async def go() -> None:
            try:
                if visit := await prepare():
                    await self._enter(visit)
            finally:
                self._is_away = False

        if not self._is_away:
            self._is_away = True
            attempt(self, go())
