"""What the commands of the terminal client share: their options, and the choice of display."""

import os
import sys
from pathlib import Path

import click

from highwater.cli.common.failures import arguments_not_at_fault
from highwater.client.known_server import KnownServer
from highwater.terminal.entering import SavePaths, Visit


def _is_plain(_: click.Context, __: click.Parameter, asked: bool) -> bool:
    return asked or not has_screen()


def has_screen() -> bool:
    streams = sys.stdin, sys.stdout, sys.stderr  # Textual draws on standard error
    is_terminal = all(stream is not None and stream.isatty() for stream in streams)
    return is_terminal and os.environ.get("TERM") != "dumb"


def _writable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Refuse now what would otherwise fail after the game."""
    if path is not None and not path.absolute().parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


_FILE = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)

plain_option = click.option(
    "--plain",
    is_flag=True,
    envvar="HIGHWATER_PLAIN",
    callback=_is_plain,
    help="Print line by line, for screen readers. The default in a pipe.",
)
name_option = click.option("--name", envvar="HIGHWATER_NAME", help="Your name in the room.")
password_option = click.option(
    "--password", envvar="HIGHWATER_PASSWORD", help="The room's password, needed to sit."
)
save_option = click.option(
    "--save", type=_FILE, callback=_writable, help="Write the position here on leaving the game."
)
log_option = click.option(
    "--log", type=_FILE, callback=_writable, help="Write the log here on leaving the game."
)


async def show_room(
    server: KnownServer, visit: Visit, plain: bool, save_paths: SavePaths | None = None
) -> None:
    """Show a room, and those that follow it, until the user leaves."""
    if plain:
        from highwater.terminal.console import Console
        from highwater.terminal.plain.session import follow

        with arguments_not_at_fault():
            await follow(Console(), server, visit, save_paths)
    else:
        from highwater.terminal.app import run_flow

        with arguments_not_at_fault():
            await run_flow(lambda app: app.visit(server, visit, save_paths))
