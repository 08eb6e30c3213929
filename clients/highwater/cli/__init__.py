"""The `highwater` command."""

import importlib
import os
import sys
from typing import Any

import click

from highwater_protocol.errors import Refusal
from highwater_protocol.values import printable

# Each command's module and summary. A module is imported only when its command runs, which keeps
# `--help` quick and keeps the server and the terminal client out of each other's processes.
_COMMANDS = {
    "serve": ("serve", "Host rooms for browsers, terminals and bots."),
    "board": ("board", "Check a Pac-Man board file and show it."),
    "simulate": ("simulate", "Print a day of Milhouse, or statistics over many."),
}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Turn what a user can cause into one sentence, for every command."""
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(printable(refusal.message)) from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Python flushes again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="highwater", message="highwater %(version)s")
def main() -> None:
    """Host, play, watch and script games."""
