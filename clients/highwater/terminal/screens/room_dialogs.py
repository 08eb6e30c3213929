"""The forms around a room: making it, sitting down in it, and saving it."""

from pathlib import Path
from typing import Any

from textual.app import App

from highwater.client.known_server import KnownServer
from highwater.terminal.disk import typed_path, write_text
from highwater.terminal.entering import (
    RoomPlan,
    Visit,
    begin,
    come_back,
    has_free_seat,
    sit_down,
    usual_name,
    watching,
)
from highwater.terminal.online_room import DownloadKind, OnlineRoom
from highwater.terminal.widgets.dialogs import FormDialog, text_field
from highwater.terminal.widgets.form import Form
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import ClockSetting, GameInfo, Pace, RoomView
from highwater_protocol.schema import json_schema
from highwater_protocol.values import Map

_FRIEND, _KEYBOARD = "a friend, by link", "at this keyboard"
_PASSWORD = text_field("Password", "Needed to sit, not to watch", writeOnly=True)


def setup_dialog(server: KnownServer, game: GameInfo) -> FormDialog[Visit]:
    bots = {f"{bot} bot": bot for bot in game.house_bots}
    verb, hint = "Start", "Enter starts the game; the rest is optional"
    if game.owned:
        verb, hint = "Adopt", "Look over the rest first: it cannot be changed afterwards"
    who = {"name": text_field("Your name", hint)}
    if game.seats > 1:
        who["opponent"] = {"enum": [_FRIEND, _KEYBOARD, *bots], "default": _FRIEND}
    timing = _timing_fields(game)
    room = {
        "seed": {"type": ["integer", "string"], "description": "Repeats a game exactly"},
        "password": _PASSWORD,
        "listed": {"type": "boolean", "default": True, "description": "Show in the lobby"},
    }

    async def submit(player: Map, options: Map, pace_or_clock: Map, fields: Map) -> Visit:
        fields["options"] = options
        opponent = player.get("opponent", _FRIEND)
        if game.timing == "simulation":
            fields["pace"] = pace_or_clock
        elif pace_or_clock.pop("clock", True) is False:
            fields["clock"] = None
        elif pace_or_clock:
            fields["clock"] = pace_or_clock
        name = player.get("name") or usual_name(server)
        plan = RoomPlan(game, name, fields, bots.get(opponent), opponent == _KEYBOARD)
        visit = await begin(server, plan)
        server.keyring.remember("name", name)
        return visit

    forms = [
        Form({"properties": who}, {"name": usual_name(server)}),
        Form(game.options),
        Form({"properties": timing}),
        Form({"properties": room}),
    ]
    return FormDialog(game.title, verb, forms, submit, game.summary)


def _timing_fields(game: GameInfo) -> Map:
    if game.timing == "simulation":
        return dict(json_schema(Pace)["properties"])
    if game.timing == "turns" and game.seats > 1:
        switch = {"type": "boolean", "default": True, "description": "Running out of time loses"}
        return {"clock": switch, **json_schema(ClockSetting)["properties"]}
    return {}


async def arrive(app: App[Any], server: KnownServer, room: str, titles: Map) -> Visit | None:
    """Resume the user's seat, or offer a free one, or watch. None if the user cancels."""
    if visit := await come_back(server, room):
        return visit
    about = await server.client.room(room)
    if not has_free_seat(about.state):
        return watching(server, room)
    return await app.push_screen_wait(seat_dialog(server, about, titles.get(about.game, "")))


def seat_dialog(
    server: KnownServer, room: RoomView, title: str, name: str | None = None
) -> FormDialog[Visit]:
    async def submit(values: Map) -> Visit:
        chosen = values.get("name", "")
        visit = await sit_down(server, room.id, chosen, values.get("password"))
        server.keyring.remember("name", chosen)
        return visit

    fields = {"name": text_field("Name"), **({"password": _PASSWORD} if room.locked else {})}
    form = Form({"properties": fields}, {"name": name or usual_name(server)})
    players = ", ".join(seat["name"] for seat in room.state["seats"] if seat)
    lead = f"{title} with {players}" if players else title
    return FormDialog(f"Join {room.id}", "Join", [form], submit, lead)


def save_dialog(
    room: OnlineRoom, kind: DownloadKind, heading: str, path: Path | None
) -> FormDialog[Path]:
    """`path` was named on the command line, and so may be overwritten without a question."""
    agreed = {path}

    async def submit(values: Map) -> Path:
        chosen = typed_path(values.get("file", ""))
        if not chosen.name:
            raise bad_request("type a name for the file")
        if chosen not in agreed and _exists(chosen):
            agreed.add(chosen)
            raise bad_request(f"{chosen.name} exists. Save again to replace it")
        write_text(chosen, await room.download(kind))
        return chosen

    ending = {"board": ".txt", "start": "-start.txt", "log": ".log", "replay": ".jsonl"}[kind]
    suggestion = str(path or f"{room.game}-{room.id}{ending}")
    form = Form({"properties": {"file": text_field("File")}}, {"file": suggestion})
    return FormDialog(heading, "Save", [form], submit)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # writing it will say why
        return False
