"""`highwater` with no command."""

import asyncio
import functools

import click

from highwater.cli.servers import open_server, server_option
from highwater.cli.showing import plain_option


@click.command()
@server_option
@plain_option
def home(server: str | None, plain: bool) -> None:
    asyncio.run(_home(server, plain))


async def _home(named: str | None, plain: bool) -> None:
    async with open_server(named) as server:
        if plain:
            from highwater.terminal.plain import journeys as lines
            from highwater.terminal.plain.console import Console

            await lines.home(Console(), server)
        else:
            from highwater.terminal import app, journeys

            await app.run_journey(functools.partial(journeys.home, server))
