"""The aiohttp application: every request passes the same checks and fails in the same form."""

from collections.abc import Awaitable, Callable

from aiohttp import web

from highwater_protocol.errors import Code, Refusal
from highwater_server.http import bodies
from highwater_server.http.call import Call, Services
from highwater_server.http.connections import answering
from highwater_server.http.javascript_client import MODULE_PATH, TYPES_PATH
from highwater_server.http.pages import PAGE_PATHS, Pages
from highwater_server.http.routes.server import all_routes
from highwater_server.http.routing import refusal_for
from highwater_server.http.upgrade import serve_feed, serve_socket

_Endpoint = Callable[[Call, web.Request], Awaitable[web.StreamResponse]]

_ANY = "*"
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
    "Access-Control-Max-Age": "3600",
}


def make_app(current_services: Callable[[], Services]) -> web.Application:
    """A cluster's node has new services each time that it joins, with the same settings."""
    services = current_services()
    addresses = services.addresses
    prefix = addresses.prefix
    pages = Pages(services.settings.browser_files, prefix)
    endpoints: dict[str, dict[str, _Endpoint]] = {path: {"GET": pages.page} for path in PAGE_PATHS}
    endpoints["/static/{name:.+}"] = {"GET": pages.static}
    endpoints[MODULE_PATH] = {"GET": pages.client_module}
    endpoints[TYPES_PATH] = {"GET": pages.client_types}
    endpoints["/v1/rooms/{id}/ws"] = {"GET": serve_socket}
    endpoints["/v1/feed"] = {"GET": serve_feed}
    for route in all_routes():
        endpoints.setdefault(route.path, {})[route.method] = route.serve
    if prefix:  # a proxy may pass its prefix on, or strip it
        endpoints |= {prefix + path: methods for path, methods in endpoints.items()}
        endpoints[prefix] = endpoints["/"]
    endpoints[r"/{unknown:[\s\S]*}"] = {_ANY: pages.not_found}

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers["Server"] = "Highwater"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers.setdefault("Cache-Control", "no-store")
        if origin := addresses.cross_origin(request):
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Expose-Headers"] = "Retry-After"
            response.headers.add("Vary", "Origin")

    app = web.Application(client_max_size=services.settings.limits.body_bytes)
    app.on_response_prepare.append(add_headers)
    for path, methods in endpoints.items():
        app.router.add_route("*", path, _Resource(current_services, path, methods).handle)
    return app


class _Resource:
    def __init__(
        self, current_services: Callable[[], Services], path: str, methods: dict[str, _Endpoint]
    ) -> None:
        self._current_services, self._path, self._methods = current_services, path, methods

    async def handle(self, request: web.Request) -> web.StreamResponse:
        call = Call.of(self._current_services(), request)
        hub, room_id = call.services.hub, call.params.get("id", "")
        # The wake-ups of many long polls are not to hold up a plain read of their room.
        kind = f"{request.method == 'GET'} {self._path} {'after' in request.query}"
        with answering(request):
            lane = hub.lane(call.address, kind, room_id, call.info.token)
            return await hub.queue.run(lane, self._answer(call, request))

    async def _answer(self, call: Call, request: web.Request) -> web.StreamResponse:
        try:
            call.services.addresses.check(request)
            return await self._endpoint(call, request)(call, request)
        except Refusal as refusal:
            response = bodies.refuse(request, self._counted(call, refusal))
            if response.status == web.HTTPMethodNotAllowed.status_code:
                response.headers["Allow"] = ", ".join(self._methods)
            return response
        except ConnectionError:
            return web.Response(status=400)  # the client has gone, and will not read it
        except Exception as error:
            # The route's pattern, not its URL: nothing that a client sent reaches the log.
            route = f"{request.method} {self._path}"
            return bodies.refuse(request, refusal_for(error, call, route))

    def _endpoint(self, call: Call, request: web.Request) -> _Endpoint:
        if _ANY in self._methods:
            return self._methods[_ANY]
        if request.method == "OPTIONS" and call.services.addresses.cross_origin(request):
            return _preflight
        endpoint = self._methods.get("GET" if request.method == "HEAD" else request.method)
        if endpoint is None:
            raise Refusal(
                Code.METHOD_NOT_ALLOWED, f"the method must be {' or '.join(self._methods)}"
            )
        return endpoint

    def _counted(self, call: Call, refusal: Refusal) -> Refusal:
        """Past the limit, refusals turn into 429. A good request is served all the same, so that
        one broken bot cannot lock out the class that shares its address."""
        if refusal.code not in (Code.RATE_LIMITED, Code.UNAVAILABLE):
            try:
                call.services.rates.refusals.take(call.rate_key)
            except Refusal as too_many:
                return too_many
        return refusal


async def _preflight(call: Call, request: web.Request) -> web.StreamResponse:
    return web.Response(status=204, headers=_PREFLIGHT)
