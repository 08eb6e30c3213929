"""One WebSocket to a room, from its hello to its end."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from http import HTTPStatus

import aiohttp

from highwater.client.network import Patience
from highwater.client.transport import PASSING_STATUSES, REPLY_DEPTH, Http, proxy_fault
from highwater_protocol.codec import Encoding, decode, pack
from highwater_protocol.errors import FINAL_CLOSES, Code, Refusal
from highwater_protocol.messages import (
    ClientMessage,
    Error,
    Hello,
    Ping,
    ServerMessage,
    server_message,
    to_wire,
)

_CLOSING_S = 1


class RoomSocket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls, http: Http, room: str, hello: Hello, patience: Patience
    ) -> AsyncIterator["RoomSocket"]:
        """Raises `Unreachable` for a fault that may pass, and another `Refusal` for good."""
        try:
            async with asyncio.timeout(patience.connect_s):
                socket = await http.session.ws_connect(f"{http.server}/v1/rooms/{room}/ws")
        except aiohttp.WSServerHandshakeError as error:
            http.was_reached |= error.status in PASSING_STATUSES
            if error.status == HTTPStatus.FORBIDDEN and not http.proxy:
                message = f"{http.server} does not answer to that address; see its --public-url"
                raise Refusal(Code.BAD_HOST, message) from None
            raise http.unreachable(f"it answered with status {error.status}") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise http.unreachable(proxy_fault(error)) from None
        http.was_reached = True
        try:
            opened = cls(socket)
            await opened.send(hello)
            yield opened
        finally:
            # A peer that has gone silent would never answer the closing handshake.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(_CLOSING_S, patience.silence_s)):
                    await socket.close()

    async def send(self, message: ClientMessage) -> None:
        """A failure is not reported here: `messages` ends, and the caller connects again."""
        with contextlib.suppress(ConnectionError, aiohttp.ClientError):
            await self._socket.send_bytes(pack(to_wire(message)))

    async def messages(self, silence_s: Callable[[], float]) -> AsyncGenerator[ServerMessage, None]:
        """Ends when the socket is lost. Raises `Refusal` when it was closed for good."""
        last_error = Refusal("closed", "the server closed the connection")
        pinged = False
        while True:
            try:
                frame = await self._socket.receive(silence_s())
            except TimeoutError:
                if pinged:
                    return
                pinged = True
                await self.send(Ping())
                continue
            pinged = False
            if frame.type is not aiohttp.WSMsgType.BINARY:
                if frame.type is aiohttp.WSMsgType.CLOSE and frame.data in FINAL_CLOSES:
                    raise last_error
                return
            message = server_message(decode(frame.data, Encoding.MSGPACK, REPLY_DEPTH))
            if isinstance(message, Error):
                if message.code == Code.UNAVAILABLE and message.id is not None:
                    return  # the action's outcome is unknown, as after any lost socket
                last_error = message.refusal()
            if message is not None:
                yield message
