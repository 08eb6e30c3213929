"""`highwater watch`."""

import asyncio
from pathlib import Path

import attrs
import click

from highwater.cli.common import display
from highwater.cli.common.servers import open_room, server_option
from highwater.cli.common.viewers import see_option
from highwater.terminal.entering import SavePaths, watching
from highwater_protocol.rest import Viewer


@click.command()
@click.argument("room")
@see_option
@display.log_option
@server_option
@display.plain_option
def watch(room: str, see: Viewer, log: Path | None, server: str | None, plain: bool) -> None:
    """Watch ROOM, which is an invite link or a room's code."""
    asyncio.run(_watch(room, see, server, SavePaths(log=log), plain))


async def _watch(
    room: str, see: Viewer, named: str | None, save_paths: SavePaths, plain: bool
) -> None:
    async with open_room(room, named) as (server, room_id):
        await server.client.room(room_id)  # a missing room is reported before the screen is taken
        visit = attrs.evolve(watching(server, room_id), viewer=see)
        await display.show_room(server, visit, plain, save_paths)
