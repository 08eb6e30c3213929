"""`highwater admin`, and its commands for rooms."""

import json
from urllib.parse import quote

import click

from highwater.cli.admin import accounts, backups
from highwater.cli.admin.client import AdminClient, online, say
from highwater.client.arena import split_tournament
from highwater.client.rest import split_invite
from highwater_protocol.admin import RoomEntry, Rooms
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import write
from highwater_protocol.values import quoted

_PAGE = 200


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def admin() -> None:
    """Manage a server's rooms and accounts, and back it up.

    On the machine where you run `highwater serve`, these commands find the server and its token
    by themselves. From elsewhere, they need --server and the server's --admin-token.
    """


def _code(_: click.Context, __: click.Parameter, room: str) -> str:
    """Only the code of a link: the admin token must not go wherever a link says."""
    try:
        return split_invite(room)[1]
    except Refusal as refusal:
        raise click.BadParameter(refusal.message) from None


_room_argument = click.argument("room", callback=_code)


@admin.command()
@online
async def link(client: AdminClient) -> None:
    """Print a link that signs in to the admin page."""
    await client.do("GET", "rooms", limit=1)
    say(f"{client.server}/admin#token={quote(client.token, safe='')}")
    click.echo("Keep it secret, and off the projector: whoever has it is admin.", err=True)


@admin.command()
@click.option("--game", metavar="GAME", help="Only rooms of this game.")
@click.option("--player", metavar="NAME", help="Only rooms with this in a player's name.")
@click.option("--status", type=click.Choice(["waiting", "playing", "finished"]))
@click.option("--listed/--unlisted", default=None, help="Only rooms in the lobby, or out of it.")
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="0 for all.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each room.")
@online
async def rooms(client: AdminClient, limit: int, as_json: bool, **filters: object) -> None:
    """List rooms, newest first, the unlisted ones too."""
    shown, cursor = 0, None
    while True:
        size = min(_PAGE, limit - shown) if limit else _PAGE
        page = await client.ask(Rooms, "GET", "rooms", None, limit=size, cursor=cursor, **filters)
        if not (shown or as_json):
            say(f"Room    {'Game':<15} Status    Lobby  Seats" if page.rooms else "No rooms.")
        for room in page.rooms:
            say(json.dumps(write(room)) if as_json else _row(room))
        shown, cursor = shown + len(page.rooms), page.cursor
        if cursor is None:
            return
        if shown == limit:
            click.echo("There are more: --limit 0 lists them all.", err=True)
            return


def _row(room: RoomEntry) -> str:
    # The names come last, so that no script or emoji can push a column out of line.
    names = ", ".join(f"{n}: {seat['name']}" for n, seat in enumerate(room.seats) if seat)
    lobby = "yes" if room.listed else "no"
    return f"{room.id}  {room.game:<15} {room.status:<9} {lobby:<6} {names}".rstrip()


@admin.command()
@_room_argument
@click.option("--reason", help="Everyone in the room sees it.")
@online
async def close(client: AdminClient, room: str, reason: str | None) -> None:
    """End a room's game with no winner. Its replay is kept."""
    await client.do("POST", f"rooms/{room}/close", {"reason": reason or None})
    say(f"Closed {room}.")


@admin.command()
@_room_argument
@click.confirmation_option(prompt="The room and its replay will be gone for good. Delete it?")
@online
async def delete(client: AdminClient, room: str) -> None:
    """Delete a room, and put everyone out of it."""
    await client.do("DELETE", f"rooms/{room}")
    say(f"Deleted {room}.")


@admin.command()
@click.argument("tournament")
@click.confirmation_option(prompt="Its entries and standings will be gone. Delete it?")
@online
async def delete_tournament(client: AdminClient, tournament: str) -> None:
    """Delete anybody's tournament. TOURNAMENT is its link or code."""
    code = split_tournament(tournament)[1]
    await client.do("DELETE", f"tournaments/{code}")
    say(f"Deleted {code}.")


@admin.command()
@_room_argument
@click.argument("player")
@online
async def remove(client: AdminClient, room: str, player: str) -> None:
    """Remove a player from a room. A game in play is lost.

    PLAYER is a seat's number, as `highwater admin rooms` shows it, or else a name.
    """
    if not (found := (await client.ask(Rooms, "GET", "rooms", room=room)).rooms):
        raise Refusal(Code.NO_SUCH_ROOM, f"there is no room {room}")
    names = {str(n): seat["name"] for n, seat in enumerate(found[0].seats) if seat}
    named = [n for n, name in names.items() if name.casefold() == player.casefold()]
    seats = [player] if player in names else named
    if len(seats) != 1:
        problem = "more than one player is" if seats else "nobody is"
        seated = ", ".join(f"{n}: {name}" for n, name in names.items()) or "none is taken"
        message = f"{problem} {quoted(player)} in {room}. Give a seat's number ({seated})"
        raise Refusal(Code.NOT_FOUND, message)
    await client.do("POST", f"rooms/{room}/seats/{seats[0]}/remove", {"name": names[seats[0]]})
    say(f"Removed {names[seats[0]]} from seat {seats[0]} of {room}.")


for command in (*accounts.COMMANDS, *backups.COMMANDS):
    admin.add_command(command)
