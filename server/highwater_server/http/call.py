"""What a route's handler is given."""

import contextlib
import hmac
import re
from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import attrs
from aiohttp import web

from highwater_games.engine.progress import Progress
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.visibility import choose_viewer
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map
from highwater_server import credentials
from highwater_server.arena.accounts import Account
from highwater_server.arena.arena import Arena
from highwater_server.http.addresses import Addresses
from highwater_server.http.idempotency import Receipts
from highwater_server.http.quick_match import QuickMatch
from highwater_server.league.league import League
from highwater_server.metrics import Metrics
from highwater_server.rates import Rates
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.room import Room
from highwater_server.rooms.sweeper import Sweeper
from highwater_server.settings import Settings
from highwater_server.sockets.peer import Peers, SocketHandler, SocketPeer
from highwater_server.store.interface import Elsewhere
from highwater_server.studies import Studies

T = TypeVar("T")


class Cluster(Protocol):
    """The other nodes, as requests and sockets use them."""

    async def forward(self, route_name: str, call: "Call", fields: Map, lease: Elsewhere) -> Any:
        """Run a route on the node that holds the lease.

        The fields go as the client sent them, with no defaults filled in: leaving one out may
        differ from giving its default, and an older node may not know it.
        """

    def relay(self, peer: SocketPeer, room_id: str, hello: bytes, node: str) -> SocketHandler: ...

    def watchers(self, room_id: str) -> int: ...

    def attended(self) -> set[str]: ...


@attrs.define
class Services:
    """The parts of a running server that requests use."""

    settings: Settings
    hub: Hub
    sweeper: Sweeper
    addresses: Addresses
    rates: Rates
    receipts: Receipts
    peers: Peers
    arena: Arena
    metrics: Metrics
    league: League
    quick_match: QuickMatch = attrs.field(kw_only=True)
    studies: Studies = attrs.field(factory=Studies, kw_only=True)
    cluster: Cluster | None = None


class RequestInfo(NamedTuple):
    """All that a handler learns from HTTP, in plain values that can go to another node."""

    address: str
    site_url: str
    params: dict[str, str]
    token: str | None
    """Its digest."""
    is_key: bool


class Call:
    def __init__(self, services: Services, info: RequestInfo, is_open: Callable[[], bool]) -> None:
        self.services, self.info, self.is_open = services, info, is_open
        self.address, self.params, self._token = info.address, info.params, info.token
        self.rate_key = self.address
        """What a refusal is counted against: the address, or the token once it has proved valid."""
        self.receipt_secret: bytes | None = None
        self._account: str | None = None

    @classmethod
    def of(cls, services: Services, request: web.Request) -> Self:
        def is_open() -> bool:
            return request.transport is not None and not request.transport.is_closing()

        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        digest = credentials.digest(token.strip()) if scheme.lower() == "bearer" else None
        is_key = digest is not None and credentials.is_key(token.strip())
        address, site_url = services.addresses.client(request), services.addresses.site_url(request)
        return cls(
            services,
            RequestInfo(address, site_url, {**request.match_info}, digest, is_key),
            is_open,
        )

    def bearing(self, token: str | None) -> "Call":
        """The same call with the token from a socket's hello."""
        digest = None if token is None else credentials.digest(token)
        info = self.info._replace(token=digest, is_key=credentials.is_key(token or ""))
        return Call(self.services, info, self.is_open)

    async def identify(self) -> None:
        if self.info.is_key and self._token is not None:
            self._account = await self.services.arena.accounts.id_for(self._token)
        elif self._token is not None:
            await self.services.arena.accounts.require_standing(self._token)

    @property
    def key(self) -> str | None:
        """The digest of the key that the caller sent, or to which its token is tied."""
        return self._token if self.info.is_key else credentials.key_behind(self._token or "")

    @property
    def account(self) -> str | None:
        """The id of the key's account. An invalid key is refused, not treated as a guest."""
        if self._account is None and self.info.is_key:
            raise _invalid_key()
        return self._account

    @property
    def maker(self) -> str:
        """The caller's address, in the form that may be stored."""
        return credentials.address_digest(self.address, self.services.hub.store.salt)

    def signed_in(self) -> Account:
        """For the arena's routes. The key is checked again, as it may have been revoked since."""
        if (account_id := self.account) is None:
            if self.has_token:
                raise Refusal(Code.BAD_TOKEN, "that is not a key: a key begins with hw_key_")
            raise needs_token("an account's key")
        account = self.services.arena.accounts.stored.get(account_id)
        if account is None or account.key != self._token:
            raise _invalid_key()
        self.rate_key = account_id
        return account

    @contextlib.asynccontextmanager
    async def room(self) -> AsyncIterator[Room]:
        """The room in the path. Its changes are stored by the time that the block is left."""
        async with self.services.hub.visit(self.params["id"]) as room:
            if self.is_host(room) or self.seat_if_any(room) is not None:
                self.rate_key = self._token or self.address
            yield room

    def seat_in_path(self) -> int:
        if not re.fullmatch("[0-9]{1,4}", self.params["n"]):
            raise Refusal(Code.NOT_FOUND, "a seat is named by its number, from 0")
        return int(self.params["n"])

    @property
    def has_token(self) -> bool:
        return self._token is not None

    def bears(self, token: str) -> bool:
        return hmac.compare_digest(self._token or "", credentials.digest(token))

    def is_host(self, room: Room) -> bool:
        return room.engine.is_hosted_by(self._token, self.account)

    def seat_if_any(self, room: Room) -> int | None:
        return room.engine.progress.seat_of(self._token, self.account)

    def viewer(self, setup: RoomSetup, progress: Progress, wanted: Viewer) -> Viewer:
        account = self.account if setup.per_seat else None  # other rooms are read with any key
        return choose_viewer(setup, progress, wanted, self._token, account)

    def seat(self, room: Room) -> int:
        if (seat := self.seat_if_any(room)) is None:
            raise needs_token("the token of a seat in this room")
        return seat

    def require_host(self, room: Room) -> None:
        if not self.is_host(room):
            raise needs_token("this room's host token")

    def url_of(self, room_id: str) -> str:
        return f"{self.info.site_url}/r/{room_id}"

    def once(self, reply: T) -> T:
        """Keep a reply for a repeat of this request. Call it with no `await` since the change,
        so that both are in one commit."""
        if self.receipt_secret is not None:
            self.services.receipts.keep(self.receipt_secret, reply)
        return reply


def needs_token(which: str) -> Refusal:
    return Refusal(Code.BAD_TOKEN, f"this needs {which}")


def _invalid_key() -> Refusal:
    return Refusal(Code.BAD_TOKEN, "that key is wrong, replaced or revoked: sign in again")
