"""From picking a game to being in it: one choice, a quick match, or a save."""

from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater.terminal.disk import read_text, typed_path
from highwater.terminal.entering import RoomPlan, Visit, begin, find_game, usual_name
from highwater.terminal.screens.room_dialogs import setup_dialog
from highwater.terminal.widgets.dialogs import Choice, Dialog, FormDialog, text_field
from highwater.terminal.widgets.form import Form
from highwater.terminal.widgets.title_bar import Line
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal
from highwater_protocol.rest import GameInfo, PresetInfo, SavedGame
from highwater_protocol.values import Map

_FRIEND, _STRANGER, _KEYBOARD = "Play a friend", "Quick match", "One keyboard"
_MORE = "More: your name, the board, the clock…"


async def set_up(app: App[Any], server: KnownServer, game: GameInfo) -> Visit | None:
    if game.seats > 1:
        return await _against_others(app, server, game, game.presets or [], strangers=True)
    settings: Map = {}
    if game.presets:
        titles = [_title_of(preset) for preset in game.presets]
        picked = await app.push_screen_wait(Choice(game.title, titles, game.summary))
        if picked is None:
            return None
        settings = game.presets[picked].settings
    return await app.push_screen_wait(setup_dialog(server, game, settings))


async def load_save(app: App[Any], server: KnownServer) -> Visit | None:
    async def read(values: Map) -> tuple[Path, SavedGame]:
        path = typed_path(values.get("file", ""))
        return path, await server.client.read_save(read_text(path))

    form = Form({"properties": {"file": text_field("File")}})
    if not (loaded := await app.push_screen_wait(FormDialog("Load a save", "Load", [form], read))):
        return None
    path, saved = loaded
    game, settings = await find_game(server, saved.game), {"options": saved.options}
    if game.seats < 2:
        return await begin(server, RoomPlan(game, usual_name(server), settings))
    preset = PresetInfo("", f"Continue from {path.name}", game.seats, settings)
    return await _against_others(app, server, game, [preset], strangers=False)


async def _against_others(
    app: App[Any],
    server: KnownServer,
    game: GameInfo,
    presets: list[PresetInfo],
    *,
    strangers: bool,
) -> Visit | None:
    bots = {f"Play the {bot} bot": bot for bot in game.house_bots}
    ways = [_FRIEND, *[_STRANGER] * strangers, *bots, *[_KEYBOARD] * (game.seats == 2)]
    ways += [_MORE] * strangers
    if (picked := await app.push_screen_wait(choice := _Ways(game, ways, presets))) is None:
        return None
    way, preset = ways[picked], choice.preset
    settings = preset.settings if preset else {}
    if way == _MORE:
        return await app.push_screen_wait(setup_dialog(server, game, settings))
    if way == _STRANGER:
        return await app.push_screen_wait(_Search(server, game, preset))
    changes: dict[str, Map] = {_FRIEND: {"listed": False}, _KEYBOARD: {"clock": None}}
    fields = settings | changes.get(way, {})
    plan = RoomPlan(game, usual_name(server), fields, bots.get(way), way == _KEYBOARD)
    return await begin(server, plan)


def _title_of(preset: PresetInfo) -> str:
    return f"{preset.title}, {preset.seats} seats" if preset.seats > 2 else preset.title


class _Ways(Choice):
    """Whom to play, under a preset that the arrows change."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,a", "turn(-1)", show=False),
        Binding("right,l,d", "turn(1)", show=False),
    ]

    def __init__(self, game: GameInfo, ways: list[str], presets: list[PresetInfo]) -> None:
        super().__init__(game.title, ways, "" if presets else game.summary)
        self._presets, self._shown, self._line = presets, 0, Line(classes="lead")
        if len(presets) > 1:
            self.HINT = "enter choose · ←→ kind · esc close"

    @property
    def preset(self) -> PresetInfo | None:
        return self._presets[self._shown % len(self._presets)] if self._presets else None

    def compose_body(self) -> ComposeResult:
        if self._presets:
            self.action_turn(0)
            yield self._line
        yield from super().compose_body()

    def action_turn(self, step: int) -> None:
        self._shown += step
        if self.preset is not None:
            title = _title_of(self.preset)
            self._line.say(f"◂ {title} ▸" if len(self._presets) > 1 else title, layout=True)


class _Search(Dialog[Visit]):
    """Closes with the game as soon as there is one. Closing it leaves the queue."""

    HINT = "esc stop looking"

    def __init__(self, server: KnownServer, game: GameInfo, preset: PresetInfo | None) -> None:
        super().__init__(_STRANGER)
        self._server, self._game, self._preset = server, game, preset
        self._news, self._what = Line(classes="lead"), Line()

    def compose_body(self) -> ComposeResult:
        yield self._news
        yield self._what

    def on_mount(self) -> None:
        self._news.say("Looking for an opponent…", layout=True)
        self._what.say(_title_of(self._preset) if self._preset else self._game.title, layout=True)
        self.run_worker(self._search())

    async def _search(self) -> None:
        server, game = self._server, self._game.name
        preset = self._preset.name if self._preset else None
        try:
            found = await server.client.quick_match(game, usual_name(server), preset=preset)
            ticket = Ticket(server.key, found.room or "", game, found.seat, found.token)
            server.keyring.keep(ticket)
            self.close(Visit(ticket.room, (ticket,)))
        except Refusal as refusal:
            self._news.say(sentence(refusal), layout=True)
