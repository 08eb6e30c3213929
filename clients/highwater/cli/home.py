"""`highwater` with no command."""

import asyncio
import functools

import click

from highwater.cli.common.display import plain_option
from highwater.cli.common.servers import open_server, server_option


@click.command()
@server_option
@plain_option
def home(server: str | None, plain: bool) -> None:
    asyncio.run(_home(server, plain))


async def _home(named: str | None, plain: bool) -> None:
    async with open_server(named) as server:
        if plain:
            from highwater.terminal.console import Console
            from highwater.terminal.plain import flows as lines

            await lines.home(Console(), server)
        else:
            from highwater.terminal import app, flows

            await app.run_flow(functools.partial(flows.home, server))
