"""What a route's handler is given."""

import contextlib
import hmac
from collections.abc import AsyncIterator
from typing import TypeVar

import attrs
from aiohttp import web

from highwater_protocol.errors import Code, Refusal
from highwater_server import credentials
from highwater_server.arena.accounts import Account
from highwater_server.arena.arena import Arena
from highwater_server.metrics import Metrics
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.room import Room
from highwater_server.settings import Settings
from highwater_server.web.addresses import Addresses
from highwater_server.web.idempotency import Receipts
from highwater_server.web.peer import Peers
from highwater_server.web.rates import Rates

T = TypeVar("T")


@attrs.frozen
class Site:
    """The parts of a running server that requests use."""

    settings: Settings
    hub: Hub
    addresses: Addresses
    rates: Rates
    receipts: Receipts
    peers: Peers
    arena: Arena
    metrics: Metrics


class Call:
    def __init__(self, site: Site, request: web.Request) -> None:
        self.site, self.request = site, request
        self.address = site.addresses.client(request)
        self.payer = self.address
        """Whom a refusal counts against: the token, once it has proved valid."""
        self.receipt_secret: bytes | None = None
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        self._token = credentials.digest(token.strip()) if scheme.lower() == "bearer" else None
        self._sent_key = self._token is not None and credentials.is_key(token.strip())

    @property
    def account(self) -> str | None:
        """The id of the key's account. A dead key is refused, not taken for a guest."""
        account = self.site.arena.accounts.ids_by_key.get(self._token)
        if account is None and self._sent_key:
            raise Refusal(Code.BAD_TOKEN, "that key is wrong, replaced or revoked: sign in again")
        return account

    def signed_in(self) -> Account:
        if (account := self.account) is None:
            raise needs_token("an account's key")
        self.payer = account
        return self.site.arena.accounts.stored[account]

    @contextlib.asynccontextmanager
    async def room(self) -> AsyncIterator[Room]:
        """The room in the path. Its changes are stored by the time that the block is left."""
        async with self.site.hub.visit(self.request.match_info["id"]) as room:
            if self.is_host(room) or self.seat_if_any(room) is not None:
                self.payer = self._token or self.address
            yield room

    @property
    def has_token(self) -> bool:
        return self._token is not None

    def bears(self, token: str) -> bool:
        return hmac.compare_digest(self._token or "", credentials.digest(token))

    def is_host(self, room: Room) -> bool:
        return room.table.is_hosted_by(self._token, self.account)

    def seat_if_any(self, room: Room) -> int | None:
        return room.table.seat_of(self._token, self.account)

    def seat(self, room: Room) -> int:
        if (seat := self.seat_if_any(room)) is None:
            raise needs_token("the token of a seat in this room")
        return seat

    def require_host(self, room: Room) -> None:
        if not self.is_host(room):
            raise needs_token("this room's host token")

    def url_of(self, room_id: str) -> str:
        return self.site.addresses.room_url(self.request, room_id)

    def once(self, reply: T) -> T:
        """Keep a reply for a repeat of this request. Call it with no `await` since the change,
        so that both are in one commit."""
        if self.receipt_secret is not None:
            self.site.receipts.keep(self.receipt_secret, reply)
        return reply


def needs_token(which: str) -> Refusal:
    return Refusal(Code.BAD_TOKEN, f"this needs {which}, sent as Authorization: Bearer TOKEN")
