"""The floor: the same web stack sending a frame of the same size, with no rules and no journal."""

import collections
import sys

import uvloop
from aiohttp import web

from highwater_protocol.codec import pack
from highwater_server.sockets.frames import frame

STATE = frame(2, pack({"type": "snapshot"}))
MOVE = frame(2, pack({"type": "diff", "ops": "x" * 103}))
rooms = collections.defaultdict(list)


async def relay(request):
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    readers = rooms[request.match_info["id"]]
    await socket.receive()
    readers.append(request.transport)
    request.transport.write(STATE)
    async for _ in socket:
        for transport in readers:
            transport.write(MOVE)
    return socket


if __name__ == "__main__":
    app = web.Application()
    app.router.add_get("/{id}", relay)
    options = {"host": "127.0.0.1", "port": int(sys.argv[1]), "access_log": None, "backlog": 4096}
    web.run_app(app, loop=uvloop.new_event_loop(), print=lambda _: print(flush=True), **options)
