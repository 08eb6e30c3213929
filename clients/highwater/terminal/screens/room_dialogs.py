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
    fill_with_bots,
    has_free_seat,
    has_opponents,
    name_to_join,
    sit_down,
    usual_name,
    watching,
)
from highwater.terminal.online_room import DownloadKind, OnlineRoom
from highwater.terminal.secrets import OPEN_VIEWING
from highwater.terminal.widgets.dialogs import Choice, FormDialog, text_field
from highwater.terminal.widgets.form import Form
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import ClockSetting, GameInfo, Pace, RoomView
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import write
from highwater_protocol.values import Map

_FRIEND, _ANYONE, _KEYBOARD = "a friend, by link", "anyone, from the lobby", "at this keyboard"
_PASSWORD = text_field("Password", "Needed to sit, not to watch", writeOnly=True)
_LISTED = {"type": "boolean", "default": True, "description": "Show in the lobby"}
_OPEN_VIEWING = {
    "type": "boolean",
    "default": False,
    "description": "Anyone may see the players' secrets",
}


def setup_dialog(server: KnownServer, game: GameInfo, preset: Map) -> FormDialog[Visit]:
    bots = {f"{bot} bot": bot for bot in game.house_bots}
    verb, hint = "Start", "Enter starts the game; the rest is optional"
    if game.owned:
        verb, hint = "Adopt", "Look over the rest first: it cannot be changed afterwards"
    who = {"name": text_field("Your name", hint)}
    if has_opponents(game):
        who["opponent"] = {"enum": [_FRIEND, _ANYONE, _KEYBOARD, *bots], "default": _FRIEND}
    clock = preset.get("clock", game.clock and write(game.clock))
    usual = (
        preset.get("pace", {})
        if game.timing == "simulation"
        else (clock or {}) | {"clock": bool(clock)}
    )
    timing = _starting_from(_timing_fields(game), usual)
    own = _starting_from(game.options.get("properties", {}), preset.get("options", {}))
    room = {
        "seed": {"type": ["integer", "string"], "description": "Repeats a game exactly"},
        "password": _PASSWORD,
        **({} if has_opponents(game) else {"listed": _LISTED}),
        **({"open_viewing": _OPEN_VIEWING} if game.secrets else {}),
    }

    async def submit(player: Map, options: Map, pace_or_clock: Map, fields: Map) -> Visit:
        fields = {k: v for k, v in preset.items() if k not in ("clock", "pace")} | fields
        fields["options"] = preset.get("options", {}) | options
        opponent = player.get("opponent", _FRIEND)
        if has_opponents(game):
            fields["listed"] = opponent != _FRIEND
        if game.timing == "simulation":
            fields["pace"] = usual | pace_or_clock or None
        elif pace_or_clock or ("clock" in preset and opponent != _KEYBOARD):
            times = usual | {"clock": bool(clock or pace_or_clock)} | pace_or_clock
            fields["clock"] = times if times.pop("clock") else None
        name = player.get("name") or usual_name(server)
        plan = RoomPlan(game, name, fields, bots.get(opponent), opponent == _KEYBOARD)
        visit = await begin(server, plan)
        server.keyring.remember("name", name)
        return visit

    forms = [
        Form({"properties": who}, {"name": usual_name(server)}),
        Form({"properties": own}, under="options"),
        Form({"properties": timing}),
        Form({"properties": room}),
    ]
    return FormDialog(game.title, verb, forms, submit, game.summary)


def _starting_from(properties: Map, values: Map) -> Map:
    return {k: p | {"default": values[k]} if k in values else p for k, p in properties.items()}


def _timing_fields(game: GameInfo) -> Map:
    if game.timing == "simulation":
        return dict(json_schema(Pace)["properties"])
    if game.timing == "turns" and has_opponents(game):
        switch = {"type": "boolean", "default": True, "description": "Running out of time loses"}
        return {"clock": switch, **json_schema(ClockSetting)["properties"]}
    return {}


async def offer_bots(app: App[Any], room: OnlineRoom, bots: list[str]) -> None:
    choices = {bot: (bot, False) for bot in bots}
    if len(room.state["seats"]) > 2 and room.state["seats"].count(None) > 1:
        choices = {f"{bot}, in the next seat": (bot, False) for bot in bots}
        choices |= {f"{bot}, in every free seat": (bot, True) for bot in bots}
    picked = await app.push_screen_wait(Choice("Play a bot", list(choices)))
    if picked is None or not room.host_token:
        return
    bot, fills = list(choices.values())[picked]
    if fills:
        await fill_with_bots(room.server, room.id, room.host_token, bot)
    else:
        await room.server.client.seat_house_bot(room.id, room.host_token, bot)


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
        if chosen != offered:
            server.keyring.remember("name", chosen)
        return visit

    offered = name_to_join(server, room.state)
    fields = {"name": text_field("Name"), **({"password": _PASSWORD} if room.locked else {})}
    form = Form({"properties": fields}, {"name": name or offered})
    players = ", ".join(seat["name"] for seat in room.state["seats"] if seat)
    lead = f"{title} with {players}" if players else title
    if room.state.get("open_viewing"):
        lead += f". {OPEN_VIEWING}"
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
