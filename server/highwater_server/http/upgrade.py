"""WebSockets, from the handshake to whoever answers: for a room, this node or another."""

import asyncio
import functools

from aiohttp import web

from highwater_protocol.errors import bad_request
from highwater_server.http.bodies import refuse
from highwater_server.http.call import Call
from highwater_server.http.connections import take_unparsed_bytes
from highwater_server.http.feed import FeedSocket
from highwater_server.http.room_codes import asking_for
from highwater_server.sockets.conversation import Conversation
from highwater_server.sockets.peer import SocketHandler, SocketPeer, Wait


async def serve_socket(call: Call, request: web.Request) -> web.StreamResponse:
    return await _upgrade(call, request, _Socket)


async def serve_feed(call: Call, request: web.Request) -> web.StreamResponse:
    return await _upgrade(call, request, FeedSocket)


class _Handshake(web.WebSocketResponse):
    async def write_eof(self) -> None:  # type: ignore[override]
        """The connection has ended by now. aiohttp would fail to close it, and keep the error in a
        cycle with the request."""


async def _upgrade(
    call: Call, request: web.Request, kind: "type[_Socket | FeedSocket]"
) -> web.StreamResponse:
    handshake = _Handshake(compress=False)
    is_upgrade = request.method == "GET" and handshake.can_prepare(request).ok
    if not is_upgrade or (transport := request.transport) is None:
        refusal = bad_request("this route is a WebSocket: connect to it with ws:// or wss://")
        response = refuse(request, refusal)
        response.headers["Sec-WebSocket-Version"] = "13"
        return response
    with call.services.rates.holding(call.address):
        early = take_unparsed_bytes(request)
        await handshake.prepare(request)
        if not transport.is_closing():
            await kind(call, transport).follow(early)
    return handshake


class _Socket:
    def __init__(self, call: Call, transport: asyncio.Transport) -> None:
        self._call, self._services, self._room_id = call, call.services, call.params["id"]
        lane = call.services.hub.lane(call.address, "socket", self._room_id)
        self._peer = SocketPeer(transport, call.services.peers, lane, self._take_hello)
        self._handler: SocketHandler | None = None

    async def follow(self, early: bytes) -> None:
        try:
            self._peer.data_received(early)
            await self._peer.follow()
        finally:
            if self._handler is not None:
                self._handler.end()

    def _take_hello(self, hello: bytes, binary: bool) -> Wait:
        self._peer.greeted(binary=binary)
        return functools.partial(self._greet, hello)

    async def _greet(self, data: bytes) -> None:
        services, peer = self._services, self._peer
        conversation = Conversation(
            services.hub, services.rates, services.arena.accounts, peer, self._room_id
        )
        self._handler = conversation
        with conversation.closing_if_refused():
            hello = conversation.read_hello(data)
            async with asking_for(self._call.bearing(hello.token), self._room_id):
                lease = await conversation.enter(hello)
            if lease is not None:
                assert services.cluster is not None
                self._handler = services.cluster.relay(peer, lease.name, data, lease.node)
            if hello.token is not None:  # or the socket is about to be closed
                peer.lane = peer.lane._replace(name=(self._room_id.upper(), hello.token))
                peer.is_player = True
        peer.receive = self._handler.receive
