"""The feed of one's own games, through lost connections."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

import aiohttp

from highwater.client.network import Outage
from highwater.client.transport import Http
from highwater_protocol.codec import pack
from highwater_protocol.feed import Feed, Follow
from highwater_protocol.shapes import read_known, write


async def follow_feed(http: Http, wanted: Follow) -> AsyncGenerator[Feed | None, None]:
    """Never ends. None says that the connection is lost, and is being made again."""
    outage, patience = Outage(http.patience), http.patience
    while True:
        with contextlib.suppress(aiohttp.ClientError, ConnectionError, TimeoutError):
            async with asyncio.timeout(patience.connect_s):
                url = f"{http.server}/v1/feed"
                socket = await http.session.ws_connect(url, heartbeat=2 * patience.silence_s)
            async with socket:
                await socket.send_bytes(pack({"type": Follow.type, **write(wanted)}))
                async for frame in socket:
                    is_map = frame.type is aiohttp.WSMsgType.BINARY
                    if is_map and (fields := http.read_map(frame.data)).get("type") == Feed.type:
                        outage.end()
                        yield read_known(Feed, fields)
        yield None
        await outage.pause()
