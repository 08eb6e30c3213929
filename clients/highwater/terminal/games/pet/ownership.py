"""Who holds a pet: its tokens, its carers and its other devices."""

import asyncio
import contextlib

import attrs

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater.terminal.room import Room
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import Transfer

INVITATION = "Friends can visit by the link. With a password from the owner, they can be carers."
_ARRIVAL_S = 2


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
    """The password goes first, or the carer could sit down again at once."""
    server, token = _held(room)
    if room.seat == 0:
        await invite(room, None)
    await server.client.leave(room.id, seat, token)


async def invite(room: Room, password: str | None) -> str:
    """Returns what came of it."""
    server, token = _held(room)
    await server.client.invite(room.id, token, password)
    if password is None:
        return "Nobody else can join until you invite again."
    if None in (await server.client.room(room.id)).state["seats"]:
        return "A seat is free. Send the link and the password."
    return "The password is changed, but every seat is taken."


async def begin_daily(room: Room) -> None:
    server, token = _held(room)
    await server.client.begin_daily(room.id, token)
    with contextlib.suppress(TimeoutError):  # the status line tells of a lost connection
        async with asyncio.timeout(_ARRIVAL_S):
            while not room.state["game"]["fetch"]:  # noqa: ASYNC110 (the reply may beat the diff)
                await asyncio.sleep(0.01)


def _held(room: Room) -> tuple[KnownServer, str]:
    if room.server is None or room.token is None:
        raise Refusal(Code.SPECTATOR, "You are visiting, so this pet is not yours to keep.")
    return room.server, room.token
