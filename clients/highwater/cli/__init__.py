"""The `highwater` command."""

import importlib
import io
import os
import sys
from typing import Any

import click

from highwater.cli.common.failures import as_error
from highwater_protocol.errors import Refusal

# Each command's module and summary. A module is imported only when its command runs, which keeps
# `--help` quick and keeps the server and the terminal client out of each other's processes.
_COMMANDS = {
    "play": ("play", "Start a game, or pick one from the Pac-Man menu."),
    "join": ("join", "Take a seat in a room, or go back to yours."),
    "watch": ("watch", "Watch a room."),
    "pet": ("games.pet.command", "Go back to your pets, or adopt one."),
    "replay": ("replay", "Play a replay file."),
    "serve": ("serve.command", "Host rooms for browsers, terminals and bots."),
    "admin": ("admin.command", "Manage a server's rooms and accounts, and back it up."),
    "bot": ("bot", "Let a bot play in a room, on the ladder or in a tournament."),
    "submit": ("submit", "Hand a bot to a server, which plays it while you are away."),
    "runner": ("runner", "Play the bots that are submitted to a server."),
    "starter": ("starter", "Make a first bot, in Python, JavaScript or C."),
    "match": ("match", "Play bots against each other, offline."),
    "tournament": ("tournament", "Run a tournament, for a folder of bots or on a server."),
    "grade": ("grade", "Play every student's bot on the same games, for marks and feedback."),
    "login": ("login", "Sign in, for the ladder and tournaments."),
    "board": ("games.pacman.board", "Check a Pac-Man board file and show it."),
    "simulate": ("games.milhouse.simulate", "Print a day of Milhouse, or statistics over many."),
    "new-game": ("new_game", "Start a game of your own, from a working package."),
    "check": ("check", "Check that an installed game keeps the rules for games."),
    "loadtest": ("loadtest", "Measure a server of your own under many duels."),
}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Turn what a user can cause into one sentence, for every command."""
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise as_error(refusal) from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Python flushes again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--server", metavar="URL", help="The server's address, as for the commands.")
@click.option("--plain", is_flag=True, help="Print line by line, for screen readers.")
@click.version_option(package_name="highwater", message="highwater %(version)s")
@click.pass_context
def main(ctx: click.Context, /, server: str | None, plain: bool) -> None:
    """Host, play, watch and script games. With no command, open the home screen."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe has a narrow code page, and a name or a path can be in any script.
        sys.stdout.reconfigure(errors="replace")
    # Every command reads these variables, so the options work before a command's name too.
    if server:
        os.environ["HIGHWATER_SERVER"] = server
    if plain:
        os.environ["HIGHWATER_PLAIN"] = "1"
    if ctx.invoked_subcommand is None:
        from highwater.cli.home import home

        with home.make_context("highwater", []) as inner:
            home.invoke(inner)
