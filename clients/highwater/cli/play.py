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
from highwater_protocol.values import Map


@click.command()
@click.argument("game", required=False)
@click.option("--board", type=EXISTING_FILE, help="A board or a save to start from.")
@display.save_option
@display.log_option
@click.option("--preset", metavar="NAME", help="One of the game's own ways to play.")
@seed_option
@set_option
@click.option("--bot", metavar="NAME", help="Fill the other seats with one of the server's bots.")
@click.option("--one-keyboard", is_flag=True, help="Two players here, on WASD and the arrows.")
@click.option("--open-viewing", is_flag=True, help="Let anyone see the players' secrets.")
@display.name_option
@display.password_option
@server_option
@display.plain_option
def play(
    game: str | None,
    board: Path | None,
    save: Path | None,
    log: Path | None,
    preset: str | None,
    seed: int | str | None,
    assigned: Assignments,
    bot: str | None,
    one_keyboard: bool,
    open_viewing: bool,
    name: str | None,
    password: str | None,
    server: str | None,
    plain: bool,
) -> None:
    """Start GAME, or choose from a menu. `highwater --plain` lists the games.

    The last word of a game's name is enough, and no server needs to be running. A game for more
    than one waits for others to follow its link, unless you give --bot or --one-keyboard.
    """
    if bot and one_keyboard:
        raise click.UsageError("give --bot or --one-keyboard, not both")
    if preset and game is None:
        raise click.UsageError("--preset needs a GAME")
    if save and log and save.resolve() == log.resolve():
        raise click.UsageError("--save and --log must name different files")
    files = {} if board is None else {"board": read_text_file(board)}

    async def run() -> None:
        async with open_server(server) as found:
            schema = {} if game is None else (await find_game(found, game)).options
            options = assigned.typed_by(schema) | files
            fields: Map = {"options": options, "seed": seed, "password": password}
            if open_viewing:  # left out otherwise, because the first release would refuse it
                fields["open_viewing"] = True
            plan = Plan(game, name, fields, bot, one_keyboard, SavePaths(save, log), preset)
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
