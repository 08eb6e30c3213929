"""Who holds a pet: its tokens, its carers and its other devices."""

import attrs

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater.terminal.room import Room
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import Transfer


async def transfer(room: Room) -> Transfer:
    server, token = _held(room)
    return await server.client.transfer(room.id, token)


def moving_instructions(moving: Transfer) -> list[str]:
    return [
        f"Scan or open the link on the other device. Or enter this code there: {moving.code}",
        f"It works once, within {round(moving.expires_in_s / 60)} minutes. "
        "This device can then only visit.",
    ]


def ticket_of(room: Room) -> tuple[KnownServer, Ticket]:
    server, token = _held(room)
    return server, Ticket(server.key, room.id, room.game, room.seat, token, room.host_token)


async def replace_token(server: KnownServer, old: Ticket) -> Ticket:
    server.keyring.keep(old)  # a folder that cannot be written must fail before the token is void
    taken = await server.client.replace_token(old.room, old.token or "")
    # An owner's new token is also the host's, and the old host token is void.
    new = attrs.evolve(old, token=taken.token, host_token=None if taken.seat else taken.token)
    server.keyring.keep(new)
    return new


def removable_carers(room: Room) -> list[int]:
    """The owner may evict anyone, and a carer may only give up their own seat."""
    taken = [seat for seat, holder in enumerate(room.state["seats"]) if seat and holder]
    return [seat for seat in taken if room.seat in (0, seat)]


async def evict(room: Room, seat: int) -> None:
    server, token = _held(room)
    await server.client.leave(room.id, seat, token)


def invitation(room: Room) -> str:
    if None in room.state["seats"]:
        return "With the invite link and the room's password, a friend can join as a carer."
    return "There is no free seat for a carer. Those are set when a pet is adopted."


def _held(room: Room) -> tuple[KnownServer, str]:
    if room.server is None or room.token is None:
        raise Refusal(Code.SPECTATOR, "You are visiting, so this pet is not yours to keep.")
    return room.server, room.token
