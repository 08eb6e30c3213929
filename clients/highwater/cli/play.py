"""`highwater play`."""

import asyncio
import functools
from pathlib import Path

import click

from highwater.cli.common import display
from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.servers import open_server, server_option
from highwater.client.known_server import KnownServer
from highwater.terminal.entering import SavePaths, find_game
from highwater.terminal.plans import Plan


@click.command()
@click.argument("game", required=False)
@click.option("--board", type=EXISTING_FILE, help="A board or a save to start from.")
@display.save_option
@display.log_option
@seed_option
@set_option
@click.option("--bot", metavar="NAME", help="Play against one of the server's bots.")
@click.option("--one-keyboard", is_flag=True, help="Two players here, on WASD and the arrows.")
@display.name_option
@display.password_option
@server_option
@display.plain_option
def play(
    game: str | None,
    board: Path | None,
    save: Path | None,
    log: Path | None,
    seed: int | str | None,
    assigned: Assignments,
    bot: str | None,
    one_keyboard: bool,
    name: str | None,
    password: str | None,
    server: str | None,
    plain: bool,
) -> None:
    """Start GAME, or choose from a menu. `highwater --plain` lists the games.

    The last word of a game's name is enough, and no server needs to be running. A game for two
    waits for a second player to follow its link, unless you give --bot or --one-keyboard.
    """
    if bot and one_keyboard:
        raise click.UsageError("give --bot or --one-keyboard, not both")
    if save and log and save.resolve() == log.resolve():
        raise click.UsageError("--save and --log must name different files")
    files = {} if board is None else {"board": read_text_file(board)}

    async def run() -> None:
        async with open_server(server) as found:
            schema = {} if game is None else (await find_game(found, game)).options
            options = assigned.typed_by(schema) | files
            fields = {"options": options, "seed": seed, "password": password}
            plan = Plan(game, name, fields, bot, one_keyboard, SavePaths(save, log))
            await _play(found, plan, plain)

    asyncio.run(run())


async def _play(server: KnownServer, plan: Plan, plain: bool) -> None:
    if plan.game is not None:
        visit = await plan.begin(server, plan.game)
        await display.show_room(server, visit, plain, plan.save_paths)
    elif plain:
        from highwater.terminal.console import Console
        from highwater.terminal.plain import flows as lines

        await lines.menu(Console(), server, plan)
    else:
        from highwater.terminal import app, flows

        await app.run_flow(functools.partial(flows.menu, server, plan))
