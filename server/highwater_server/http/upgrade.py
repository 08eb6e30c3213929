"""A room's WebSocket, from its handshake to whoever answers it: this node, or another."""

import asyncio
import functools

from aiohttp import web

from highwater_protocol.errors import bad_request
from highwater_server.http.call import Call, Services
from highwater_server.sockets.conversation import Conversation
from highwater_server.sockets.peer import SocketHandler, SocketPeer, Wait


async def serve_socket(call: Call, request: web.Request) -> web.StreamResponse:
    handshake = web.WebSocketResponse(compress=False)
    if not handshake.can_prepare(request).ok or (transport := request.transport) is None:
        raise bad_request("this route is a WebSocket: connect to it with ws:// or wss://")
    with call.services.rates.holding(call.address):
        await handshake.prepare(request)
        if not transport.is_closing():
            await _Socket(call.services, transport, call.params["id"]).follow()
    return handshake


class _Socket:
    def __init__(self, services: Services, transport: asyncio.Transport, room_id: str) -> None:
        self._services, self._room_id = services, room_id
        self._peer = SocketPeer(transport, services.peers, self._take_hello)
        self._handler: SocketHandler | None = None

    async def follow(self) -> None:
        try:
            await self._peer.follow()
        finally:
            if self._handler is not None:
                self._handler.end()

    def _take_hello(self, hello: bytes, binary: bool) -> Wait:
        self._peer.greeted(binary=binary)
        return functools.partial(self._greet, hello)

    async def _greet(self, hello: bytes) -> None:
        services, peer = self._services, self._peer
        conversation = Conversation(
            services.hub, services.rates, services.arena.accounts, peer, self._room_id
        )
        self._handler = conversation
        if lease := await conversation.greet(hello):
            assert services.cluster is not None
            self._handler = services.cluster.relay(peer, lease.name, hello, lease.node)
        self._peer.receive = self._handler.receive
