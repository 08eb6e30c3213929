"""Requests to a server, retried when that is safe."""

import functools
import secrets
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from highwater.client.network import Outage, Patience, Unreachable
from highwater.client.proxies import proxy_for
from highwater_protocol.codec import Encoding, decode, pack
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.values import Map, check_value, quoted

PASSING_STATUSES = frozenset({502, 503, 504})
_NOTHING_SENT = (
    aiohttp.ClientConnectorError,
    aiohttp.ClientHttpProxyError,
    aiohttp.ConnectionTimeoutError,
)
_TRIES_OF_A_STRANGER = 3  # what hangs up without ever answering may not speak HTTP at all
_MSGPACK = Encoding.MSGPACK.value
REPLY_DEPTH = 64


def server_address(text: str) -> str:
    """A server's URL in one spelling. `host:port` is taken as plain HTTP."""
    url = text.strip() if "://" in text else f"http://{text.strip()}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
    except ValueError:
        pass
    raise bad_request(f"{quoted(text)} is not a server's address, such as http://host:8717")


class Http:
    def __init__(self, server: str, patience: Patience) -> None:
        self.server = server_address(server)
        self.patience = patience
        self.was_reached = False
        """Until then, a refused connection is taken for a wrong address, and not waited out."""
        self._session: aiohttp.ClientSession | None = None

    @functools.cached_property
    def proxy(self) -> str | None:
        return proxy_for(self.server)

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                # The default connector would leave the 101st socket waiting for ever.
                connector=aiohttp.TCPConnector(limit=0),
                proxy=self.proxy,
                timeout=aiohttp.ClientTimeout(
                    connect=self.patience.connect_s, sock_read=self.patience.request_s
                ),
            )
        return self._session

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def request(
        self,
        method: str,
        path: str,
        body: Map | None = None,
        *,
        token: str | None = None,
        query: Map | None = None,
        repeatable: bool = True,
    ) -> bytes:
        """The reply's body. A `repeatable` request is sent again if its outcome is unknown."""
        headers = {"Accept": _MSGPACK}
        if token is not None:
            if not (token.isascii() and token.isprintable()):
                raise Refusal(Code.BAD_TOKEN, "that is not a token")
            headers["Authorization"] = f"Bearer {token}"
        if method == "POST":
            headers["Idempotency-Key"] = secrets.token_urlsafe(16)
        if body is not None:
            check_value(body)
            headers["Content-Type"] = _MSGPACK
        data = None if body is None else pack(body)
        params = {name: _query_text(v) for name, v in (query or {}).items() if v is not None}
        return await self._persist(
            method, path, repeatable, data=data, headers=headers, params=params
        )

    async def _persist(self, method: str, path: str, repeatable: bool, **parts: Any) -> bytes:
        outage, may_be_done = Outage(self.patience), False
        while True:
            try:
                async with self.session.request(method, self.server + path, **parts) as reply:
                    content = await reply.read()
            except _NOTHING_SENT as error:
                failure: Refusal = self.unreachable(proxy_fault(error))
                if not (self.was_reached or may_be_done):
                    raise failure from None
            except (aiohttp.ClientError, TimeoutError):
                failure, may_be_done = self.unreachable(), True
                if not self.was_reached and outage.failures >= _TRIES_OF_A_STRANGER:
                    raise failure from None
            else:
                self.was_reached = True
                is_gone = method == "DELETE" and reply.status == HTTPStatus.NOT_FOUND
                if reply.ok or (is_gone and may_be_done):
                    return content
                failure, may_be_done = self._refusal(reply.status, content), True
                if reply.status not in PASSING_STATUSES:
                    raise failure
            if outage.is_too_long or (may_be_done and not repeatable):
                raise failure
            await outage.pause()

    def unreachable(self, cause: str = "") -> Unreachable:
        if self.proxy:
            name = urlsplit(self.proxy).netloc.rpartition("@")[2]
            way = f"it is asked for through the proxy {name}, unless it is named in no_proxy"
            cause = f"{cause}; {way}" if cause else way
        return Unreachable(self.server, cause)

    def read_map(self, content: bytes) -> Map:
        try:
            return decode(content, Encoding.MSGPACK, REPLY_DEPTH)
        except Refusal:
            raise self.unreachable("something else answered") from None

    def _refusal(self, status: int, content: bytes) -> Refusal:
        try:
            return Refusal(**self.read_map(content)["error"])
        except (Refusal, KeyError, TypeError):
            return self.unreachable(f"something else answered, with status {status}")


def proxy_fault(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered with status {error.status}"
    return "no proxy answered" if isinstance(error, aiohttp.ClientProxyConnectionError) else ""


def _query_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
