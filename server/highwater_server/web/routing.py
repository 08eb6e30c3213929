"""Routes, declared once: a handler's signature gives both its parsing and its documentation."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, get_type_hints

import attrs
from aiohttp import web

from highwater_protocol.shapes import write
from highwater_server.web import bodies, idempotency
from highwater_server.web.call import Call

Handler = Callable[..., Awaitable[Any]]
H = TypeVar("H", bound=Handler)


@attrs.frozen
class _Nothing:
    """The body or query of a route that takes none."""


@attrs.frozen(kw_only=True)
class Route:
    method: str
    path: str
    handler: Handler
    doc: str
    body: type | None
    query: type | None
    reply: Any
    status: int
    token: str | None
    media: str | None
    idempotent: bool

    async def serve(self, call: Call) -> web.StreamResponse:
        request = call.request
        query: object = bodies.read_query(request, self.query or _Nothing)
        body: object = await bodies.read_body(
            request, self.body or _Nothing, call.site.settings.limits
        )
        arguments = [body] if self.body else [query] if self.query else []
        reply: Any
        if self.idempotent and (secret := idempotency.secret_of(request, body)):
            async with call.site.receipts.earlier_reply(secret) as earlier:
                call.receipt_secret = secret
                reply = earlier or await self.handler(call, *arguments)
        else:
            reply = await self.handler(call, *arguments)
        if reply is None:
            return web.Response(status=204)
        if self.media is not None:
            return await bodies.send_download(request, reply, self.media)
        return bodies.respond(request, reply if type(reply) is dict else write(reply), self.status)


class Routes(list[Route]):
    def add(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        token: str | None = None,
        media: str | None = None,
        idempotent: bool = False,
    ) -> Callable[[H], H]:
        """Declare `handler(call)`, `handler(call, body)` or `handler(call, query)`.

        `token` says whose token it takes, and `media` the type of a `Download` that it returns.
        An `idempotent` handler passes its reply through `Call.once`.
        """

        def declare(handler: H) -> H:
            hints = get_type_hints(handler)
            reply = None if hints["return"] is type(None) else hints["return"]
            self.append(
                Route(
                    method=method,
                    path=path,
                    handler=handler,
                    doc=inspect.getdoc(handler) or "",
                    body=hints.get("body"),
                    query=hints.get("query"),
                    reply=reply,
                    status=204 if reply is None else status,
                    token=token,
                    media=media,
                    idempotent=idempotent,
                )
            )
            return handler

        return declare
