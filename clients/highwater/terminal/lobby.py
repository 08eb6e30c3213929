"""What the home screen lists: the user's own rooms, and everyone else's."""

import asyncio

import attrs

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.states import waiting_in
from highwater_protocol.values import Map, printable

_OWN_ROOMS = 20


@attrs.frozen
class ListedRoom:
    room: str
    game: str
    players: str
    note: str
    can_join: bool = False


async def own_rooms(server: KnownServer) -> list[ListedRoom]:
    """Those still going come first. The tickets of rooms that are gone are thrown away."""
    latest = {ticket.room: ticket for ticket in reversed(server.tickets())}
    tickets = sorted(latest.values(), key=lambda ticket: -ticket.kept_at)
    # An owned room stays on the list, however many games came after it.
    owned = {game.name for game in await server.client.games() if game.owned}
    tickets.sort(key=lambda ticket: ticket.game not in owned)
    found = await asyncio.gather(*(_own_entry(server, each) for each in tickets[:_OWN_ROOMS]))
    return sorted(filter(None, found), key=lambda entry: entry.note == "finished")


async def _own_entry(server: KnownServer, ticket: Ticket) -> ListedRoom | None:
    try:
        room = await server.client.room(ticket.room)
    except Refusal as refusal:
        if refusal.code != Code.NO_SUCH_ROOM:
            raise
        # A remote server may be on another data folder for now, and a token cannot be recovered.
        if server.is_local:
            server.keyring.forget(ticket)
        return None
    is_my_turn = ticket.seat in waiting_in(room.state)
    note = "your turn" if is_my_turn else room.state["status"]
    return ListedRoom(room.id, room.game, _players(room.state["seats"]), note)


async def open_rooms(server: KnownServer) -> list[ListedRoom]:
    """Rooms that wait for a player, then those to watch."""
    entries = []
    for status in ("waiting", "playing"):
        for room in (await server.client.rooms(status=status)).rooms:
            is_open = room.status == "waiting"
            note = ("join, locked" if room.locked else "join") if is_open else "watch"
            players = "channel" if room.channel else _players(room.seats)
            entries.append(ListedRoom(room.id, room.game, players, note, is_open))
    return entries


def _players(seats: list[Map | None]) -> str:
    return printable(", ".join(seat["name"] for seat in seats if seat))
