"""`highwater replay`."""

import asyncio
import functools
from pathlib import Path

import click

from highwater.cli.common.arguments import EXISTING_FILE
from highwater.cli.common.display import plain_option
from highwater.cli.common.failures import arguments_not_at_fault
from highwater.cli.common.servers import open_room, server_option
from highwater.cli.common.viewers import see_option
from highwater.terminal.secrets import right_to_see_all
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import MAX_BYTES, Replay, read_replay
from highwater_protocol.rest import Viewer
from highwater_protocol.values import printable


@click.command()
@click.argument("file", type=EXISTING_FILE, required=False)
@click.option("--room", metavar="ROOM", help="Replay this room, by its link or code, instead.")
@see_option
@server_option
@plain_option
def replay(
    file: Path | None, room: str | None, see: Viewer, server: str | None, plain: bool
) -> None:
    """Play the replay in FILE, with pause, speed, stepping both ways and a scrubber."""
    if (file is None) == (room is None):
        raise click.UsageError("give either a FILE or --room")
    with arguments_not_at_fault():
        _play(_read(file) if file else asyncio.run(_fetch(room or "", server)), see, plain)


async def _fetch(room: str, named: str | None) -> Replay:
    async with open_room(room, named) as (server, room_id):
        right = await right_to_see_all(server, await server.client.room(room_id))
        held = (ticket.token for ticket in server.tickets(room=room_id))
        token = right.token if right else next(held, None)
        text = await server.client.replay(room_id, token=token, seat="all" if right else None)
        return read_replay(text.encode())


def _play(recorded: Replay, see: Viewer, plain: bool) -> None:
    if plain:
        from highwater.terminal.console import Console
        from highwater.terminal.plain import flows as lines

        lines.replay(Console(), recorded, see)
    else:
        from highwater.terminal import app, flows

        asyncio.run(app.run_flow(functools.partial(flows.replay, recorded, viewer=see)))


def _read(path: Path) -> Replay:
    try:
        with path.open("rb") as file:
            return read_replay(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise click.ClickException(f"cannot read {path}: {error.strerror}") from None
    except Refusal as refusal:
        raise click.ClickException(printable(f"{path}: {refusal.message}")) from None
