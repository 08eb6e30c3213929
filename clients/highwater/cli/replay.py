"""`highwater replay`."""

import asyncio
import functools
import shlex
from pathlib import Path

import click

from highwater.cli.common.arguments import EXISTING_FILE
from highwater.cli.common.display import plain_option
from highwater.cli.common.failures import arguments_not_at_fault
from highwater.cli.common.servers import open_room, server_option
from highwater.cli.common.viewers import see_option
from highwater.files import write_whole
from highwater.terminal.secrets import right_to_see_all
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import MAX_BYTES, Replay, read_replay
from highwater_protocol.rest import Viewer
from highwater_protocol.values import printable


@click.command()
@click.argument("file", type=EXISTING_FILE, required=False)
@click.option("--room", metavar="ROOM", help="Replay this room, by its link or code, instead.")
@click.option("--at", "seq", type=click.IntRange(0), metavar="SEQ", help="The position for --save.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the position --at as a save to play on from, and play nothing.",
)
@see_option
@server_option
@plain_option
def replay(
    file: Path | None,
    room: str | None,
    seq: int | None,
    save: Path | None,
    see: Viewer,
    server: str | None,
    plain: bool,
) -> None:
    """Play the replay in FILE, with pause, speed, stepping both ways and a scrubber."""
    if (file is None) == (room is None):
        raise click.UsageError("give either a FILE or --room")
    if (seq is None) != (save is None):
        raise click.UsageError("--at and --save go together: --at SEQ --save FILE")
    with arguments_not_at_fault():
        recorded = _read(file) if file else asyncio.run(_fetch(room or "", server))
        if seq is not None and save is not None:
            _write_save(recorded, seq, save)
        else:
            _play(recorded, see, plain)


def _write_save(recorded: Replay, seq: int, path: Path) -> None:
    from highwater_games.botkit.positions import save_at

    try:
        write_whole(path, save_at(recorded, seq).encode())
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
    command = shlex.join(["highwater", "play", recorded.header.game, "--board", str(path)])
    click.echo(printable(f"To play on: {command}"))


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
