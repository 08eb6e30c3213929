"""Finding a bot its seat in a room: the one that it had before, or a new one."""

import attrs

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater_protocol.errors import Code, Refusal


async def find_seat(
    server: KnownServer, room: str, name: str, password: str | None = None, *, insist: bool = True
) -> Ticket:
    """A seat of this bot's that nobody is playing, or else a free one.

    So a second copy of a bot sits down opposite the first. In a full room, `insist` takes the
    seat back from a connection that may be dead without the server knowing yet.
    """
    holder = f"bot {name}"
    held = [t for t in server.tickets(room=room, holder=holder) if await server.check_ticket(t)]
    if held:
        async with server.client.connect(room) as watching:
            online = watching.online
        if idle := [ticket for ticket in held if not online[ticket.seat or 0]]:
            return idle[0]
    try:
        return await server.join(room, name, holder=holder, password=password, bot=True)
    except Refusal as refusal:
        if held and insist and refusal.code in (Code.ROOM_FULL, Code.BAD_PASSWORD):
            return held[0]
        raise


async def follow_rematch(server: KnownServer, ticket: Ticket, room: str) -> Ticket:
    """The same token holds a seat in the rematch, on the other side."""
    me = await server.client.me(room, ticket.token or "")
    ticket = attrs.evolve(ticket, room=room, seat=me.seat)
    server.keyring.keep(ticket)
    return ticket
