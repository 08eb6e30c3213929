"""`highwater join`."""

import asyncio
import functools
import re
from pathlib import Path

import click

from highwater.cli.common import display
from highwater.cli.common.servers import open_room, server_option
from highwater.terminal import entering
from highwater.terminal.entering import SavePaths, Visit
from highwater.terminal.secrets import OPEN_VIEWING

_TRANSFER = re.compile(r"(?:(?P<link>.+)#move=)?(?P<code>(?P<room>[A-Za-z0-9]{6})-[\w-]+)")


@click.command()
@click.argument("room")
@display.name_option
@display.password_option
@display.save_option
@display.log_option
@server_option
@display.plain_option
def join(
    room: str,
    name: str | None,
    password: str | None,
    save: Path | None,
    log: Path | None,
    server: str | None,
    plain: bool,
) -> None:
    """Take a seat in ROOM, go back to the one you have there, or watch if it is full.

    ROOM is an invite link, a room's code, or the code or link that moves a seat from another
    device.
    """
    asyncio.run(_join(room, server, name, password, SavePaths(save, log), plain))


async def _join(
    room: str,
    named: str | None,
    name: str | None,
    password: str | None,
    save_paths: SavePaths,
    plain: bool,
) -> None:
    transfer = _TRANSFER.fullmatch(room.strip())
    if transfer:
        room = transfer["link"] or transfer["room"]
    async with open_room(room, named) as (server, room_id):
        about = await server.client.room(room_id)
        visit: Visit | None
        if transfer:
            visit = Visit(room_id, (await server.claim(transfer["code"]),))
        else:
            visit = await entering.come_back(server, room_id, name)
        if visit is None and not entering.has_free_seat(about.state):
            notice = "There is no free seat, so you are watching."
            visit = entering.watching(server, room_id, notice)
        is_open = about.state.get("open_viewing")  # which a player must be told before they sit
        if visit is None and plain and is_open:
            click.echo(OPEN_VIEWING)
        if visit is None and (plain or (not is_open and (password or (name and not about.locked)))):
            visit = await entering.sit_down(
                server, room_id, name or entering.name_to_join(server, about.state), password
            )
        if visit is not None:
            await display.show_room(server, visit, plain, save_paths)
        else:
            from highwater.terminal import app, flows

            await app.run_flow(functools.partial(flows.ask_to_sit, server, about, name, save_paths))
