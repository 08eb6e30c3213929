"""Finding the user's pets, on whichever servers they live."""

import attrs

from highwater.client.keyring import Keyring, Ticket
from highwater.client.known_server import LOCAL, KnownServer
from highwater.terminal.entering import Visit
from highwater.terminal.room import Room
from highwater_protocol.errors import Code, Refusal

GAME = "pet"
_SETTING = "pet_servers"


@attrs.frozen
class OwnPet:
    server: KnownServer
    ticket: Ticket
    feeling: str

    @property
    def visit(self) -> Visit:
        return Visit(self.ticket.room, (self.ticket,))

    def __str__(self) -> str:
        role = ", as a carer" if self.ticket.seat else ""
        return f"{self.feeling} ({self.ticket.room}{role})"


def note_server(room: Room) -> None:
    """Remember where the user has a pet, so that they need not."""
    if room.server and room.seat is not None:
        known = room.server.keyring.setting(_SETTING, [])
        if room.server.key not in known:
            room.server.keyring.remember(_SETTING, [*known, room.server.key])


def servers_with_pets(keyring: Keyring) -> list[str]:
    keys = dict.fromkeys([LOCAL, *map(str, keyring.setting(_SETTING, []))])
    return [key for key in keys if any(each.token for each in keyring.tickets(key, game=GAME))]


async def pets_on(server: KnownServer) -> list[OwnPet]:
    """Those that the user's tokens still open, and whose rooms no admin has closed."""
    pets = []
    for ticket in server.tickets(game=GAME):
        if ticket.token is None:
            continue
        try:
            await server.client.me(ticket.room, ticket.token)
            room = await server.client.room(ticket.room)
            if room.state["result"] is None:
                pets.append(OwnPet(server, ticket, room.state["game"]["feeling"]))
        except Refusal as refusal:
            if refusal.code == Code.BAD_TOKEN:
                server.keyring.forget(ticket)
            elif refusal.code != Code.NO_SUCH_ROOM:  # its folder may be served again tomorrow
                raise
    return pets
