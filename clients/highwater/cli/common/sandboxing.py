"""`--sandbox`, for the commands that run other people's bots."""

from pathlib import Path

import click

from highwater.runner.sandbox import Sandbox, why_no_sandbox
from highwater_protocol.values import printable

sandbox_option = click.option(
    "--sandbox",
    "wants_sandbox",
    is_flag=True,
    help="Keep each bot from your files, the network and the other bots. Needs bubblewrap.",
)


def choose_sandbox(wants_sandbox: bool, *hidden: Path) -> Sandbox | None:
    """It says so if the bots will run without one, and never falls back on that."""
    if not wants_sandbox:
        click.echo(
            "No sandbox: these bots can do whatever you can. --sandbox confines them.", err=True
        )
        return None
    if reason := why_no_sandbox():
        raise click.ClickException(printable(reason))
    return Sandbox(tuple(path.resolve() for path in hidden))
