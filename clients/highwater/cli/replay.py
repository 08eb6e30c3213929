"""`highwater replay`."""

import asyncio
import functools
from pathlib import Path

import click

from highwater.cli.common.arguments import EXISTING_FILE
from highwater.cli.common.display import plain_option
from highwater.cli.common.failures import arguments_not_at_fault
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import MAX_BYTES, Replay, read_replay
from highwater_protocol.values import printable


@click.command()
@click.argument("file", type=EXISTING_FILE)
@plain_option
@arguments_not_at_fault()
def replay(file: Path, plain: bool) -> None:
    """Play the replay in FILE, with pause, speed, stepping both ways and a scrubber."""
    recorded = _read(file)
    if plain:
        from highwater.terminal.console import Console
        from highwater.terminal.plain import flows as lines

        lines.replay(Console(), recorded)
    else:
        from highwater.terminal import app, flows

        asyncio.run(app.run_flow(functools.partial(flows.replay, recorded)))


def _read(path: Path) -> Replay:
    try:
        with path.open("rb") as file:
            return read_replay(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise click.ClickException(f"cannot read {path}: {error.strerror}") from None
    except Refusal as refusal:
        raise click.ClickException(printable(f"{path}: {refusal.message}")) from None
