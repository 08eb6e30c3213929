"""A WebSocket client with nothing in it but framing.

A full client spends more on a message than the server does, and would measure itself.
"""

import asyncio
import base64
import os
from collections.abc import Callable
from typing import cast
from urllib.parse import urlsplit

_BINARY, _CLOSE, _PING, _PONG = 2, 8, 9, 10
_FINAL = _MASKED = 0x80


def client_frame(payload: bytes, opcode: int = _BINARY) -> bytes:
    """A frame of under 126 bytes, which can be built ahead and sent on any socket."""
    mask = os.urandom(4)
    masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
    return bytes((_FINAL | opcode, _MASKED | len(payload))) + mask + masked


class BareSocket(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, request: bytes, on_message: Callable[[bytes], None]) -> None:
        self.on_message = on_message
        self.lost = False
        self._request = request
        self._unread = b""
        self._opened: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    @classmethod
    async def open(cls, url: str, on_message: Callable[[bytes], None]) -> "BareSocket":
        """`url` is in its http:// or https:// form. Raises `OSError` if it is refused."""
        parts = urlsplit(url)
        secure, target = parts.scheme == "https", parts._replace(scheme="", netloc="").geturl()
        request = (
            f"GET {target} HTTP/1.1\r\nHost: {parts.netloc}\r\nConnection: Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n"
        )
        _, socket = await asyncio.get_running_loop().create_connection(
            lambda: cls(request.encode(), on_message),
            parts.hostname or "",
            parts.port or (443 if secure else 80),
            ssl=secure or None,
        )
        if b" 101 " not in (status := await socket._opened):
            socket.transport.abort()
            raise ConnectionError(f"a socket was refused: {status.decode(errors='replace')}")
        return socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(self._request)

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost = True
        if not self._opened.done():
            self._opened.set_result(b"the connection closed")

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._opened.done():
            head, complete, rest = data.partition(b"\r\n\r\n")
            if not complete:
                self._unread = data
                return
            self._opened.set_result(head.partition(b"\r\n")[0])
            data = rest
        at = 0
        while len(data) - at >= 2:
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            opcode, payload, at = data[at] & 0x0F, data[start : start + size], start + size
            if opcode == _BINARY:
                self.on_message(payload)
            elif opcode == _PING:
                self.transport.write(client_frame(payload, _PONG))
            elif opcode == _CLOSE:
                self.transport.close()
        self._unread = data[at:]
