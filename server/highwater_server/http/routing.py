"""Routes, declared once: a handler's signature gives both its parsing and its documentation."""

import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, get_type_hints

import attrs
from aiohttp import web

from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import read, write
from highwater_protocol.values import Map
from highwater_server.http import bodies, idempotency
from highwater_server.http.call import Call
from highwater_server.http.room_codes import asking_for
from highwater_server.rooms.journal import unavailable
from highwater_server.store.interface import Elsewhere, HeldElsewhere, StoreError

_log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[Any]]
Admission = Callable[[Call], Awaitable[int]]
H = TypeVar("H", bound=Handler)

SEATS_ACCOUNT = "an account's key, which makes the seat the account's"
"""The `optional_token` of the routes that give a seat."""


@attrs.frozen
class _Nothing:
    """The body or query of a route that takes none."""


@attrs.frozen(kw_only=True)
class Route:
    method: str
    path: str
    group: str
    handler: Handler
    doc: str
    body: type | None
    query: type | None
    reply: Any
    status: int
    token: str | None
    needs_token: bool
    media: str | None
    idempotent: bool
    in_arena: bool
    admit: Admission | None

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"

    async def serve(self, call: Call, request: web.Request) -> web.StreamResponse:
        fields = await self._fields_of(call, request)
        argument = self.argument_of(fields)
        if self.idempotent:
            call.receipt_secret = idempotency.secret_of(request, argument or _Nothing())
        in_path = self.path.startswith("/v1/rooms/{id}")
        async with asking_for(call, call.params["id"] if in_path else fields.get("room")):
            reply = await self.run(call, argument)
            if isinstance(reply, Elsewhere):
                assert call.services.cluster is not None
                reply = await call.services.cluster.forward(self.name, call, fields, reply)
        if reply is None:
            return web.Response(status=204)
        if self.media is not None:
            return await bodies.send_download(request, reply, self.media)
        return bodies.respond(request, reply, self.status)

    def argument_of(self, fields: Map) -> object:
        shape = self.body or self.query
        return shape and read(shape, fields)

    async def run(self, call: Call, argument: object) -> Any:
        """None, a map, a `Download`, or with nothing changed the `Elsewhere` that it needs."""
        if self.in_arena and (elsewhere := await call.services.arena.documents.acquire()):
            return elsewhere
        try:
            if call.receipt_secret is None:
                return await self._handle(call, argument)
            async with call.services.receipts.earlier_reply(call.receipt_secret) as earlier:
                return earlier or await self._handle(call, argument)
        except HeldElsewhere as held:
            return held.lease

    async def _fields_of(self, call: Call, request: web.Request) -> Map:
        """Those of the body or the query, whichever the route takes. The other must be empty."""
        in_query = bodies.query_fields(request, self.query or _Nothing)
        if self.query is None:
            read(_Nothing, in_query)
        most_bytes = await self.admit(call) if self.admit else None
        in_body = await bodies.body_fields(call, request, most_bytes)
        if self.body is None:
            read(_Nothing, in_body)
        return in_body if self.body else in_query

    async def _handle(self, call: Call, argument: object) -> Any:
        await call.identify()
        reply = await (self.handler(call) if argument is None else self.handler(call, argument))
        return reply if reply is None or self.media or type(reply) is dict else write(reply)


def refusal_for(error: Exception, call: Call, route: str) -> Refusal:
    """Log a failure, and say what the client may know of it."""
    if isinstance(error, StoreError):
        if call.services.hub.closing:  # the cause is logged once, not for every request
            return unavailable(call.services.hub.why_closing)
        _log.error("cannot read: %s", error)
        return unavailable("the server could not read its data")
    _log.error("%s failed", route, exc_info=error)
    return Refusal(Code.INTERNAL, "this is a bug in the server")


class Routes(list[Route]):
    def __init__(self, group: str, *, in_arena: bool = False) -> None:
        """Routes `in_arena` read its documents, so in a cluster they run on the node with those."""
        self._group, self._in_arena = group, in_arena

    def add(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        token: str | None = None,
        optional_token: str | None = None,
        group: str | None = None,
        media: str | None = None,
        idempotent: bool = False,
        admit: Admission | None = None,
    ) -> Callable[[H], H]:
        """Declare `handler(call)`, `handler(call, body)` or `handler(call, query)`.

        `token` says whose token it needs, or `optional_token` what one would change. `group` is its
        heading in the reference, and `media` the type of a `Download` that it returns.
        An `idempotent` handler passes its reply through `Call.once`. A route with a large body
        has `admit`, which checks the caller before it is read, and gives the most bytes allowed.
        """

        def declare(handler: H) -> H:
            hints = get_type_hints(handler)
            reply = None if hints["return"] is type(None) else hints["return"]
            self.append(
                Route(
                    method=method,
                    path=path,
                    group=group or self._group,
                    handler=handler,
                    doc=inspect.getdoc(handler) or "",
                    body=hints.get("body"),
                    query=hints.get("query"),
                    reply=reply,
                    status=204 if reply is None else status,
                    token=token or optional_token,
                    needs_token=token is not None,
                    media=media,
                    idempotent=idempotent,
                    in_arena=self._in_arena,
                    admit=admit,
                )
            )
            return handler

        return declare
