"""Slowing down those who guess rooms' codes."""

import contextlib
from collections.abc import AsyncIterator

from highwater_protocol.errors import Code, Refusal
from highwater_server import credentials
from highwater_server.http.call import Call


@contextlib.asynccontextmanager
async def asking_for(call: Call, code: str | None) -> AsyncIterator[None]:
    """Wraps all that shows whether a room exists, on the node that the client is connected to.

    Past the limit a right code is refused just like a wrong one, or it could still be told apart.
    So that one guesser does not lock out a class, the address keeps the rooms that it has reached,
    and a room's own tokens always work.
    """
    rates, asked = call.services.rates, (call.address, (code or "").upper())
    if not credentials.is_room_id(asked[1]) or asked in rates.tried_codes:
        yield
        return
    if rates.wrong_codes.wait_ms(call.address) and not await _belongs_in(call, asked[1]):
        rates.wrong_codes.check(call.address)
    try:
        yield
    except Refusal as refusal:
        if refusal.code == Code.NO_SUCH_ROOM:
            rates.wrong_codes.charge(call.address)
            rates.note_tried(asked)
        raise
    rates.note_tried(asked)


async def _belongs_in(call: Call, room_id: str) -> bool:
    if not call.has_token:
        return False
    try:
        await call.identify()
        setup, progress = await call.services.hub.peek(room_id)
        token, account = call.info.token, call.account
    except Refusal:
        return False
    is_host = token == setup.host or (account is not None and account == setup.account)
    return is_host or progress.seat_of(token, account) is not None
