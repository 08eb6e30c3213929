"""`highwater watch`."""

import asyncio
from pathlib import Path

import click

from highwater.cli.common import display
from highwater.cli.common.servers import open_room, server_option
from highwater.terminal.entering import SavePaths, watching


@click.command()
@click.argument("room")
@display.log_option
@server_option
@display.plain_option
def watch(room: str, log: Path | None, server: str | None, plain: bool) -> None:
    """Watch ROOM, which is an invite link or a room's code."""
    asyncio.run(_watch(room, server, SavePaths(log=log), plain))


async def _watch(room: str, named: str | None, save_paths: SavePaths, plain: bool) -> None:
    async with open_room(room, named) as (server, room_id):
        await server.client.room(room_id)  # a missing room is reported before the screen is taken
        await display.show_room(server, watching(server, room_id), plain, save_paths)
