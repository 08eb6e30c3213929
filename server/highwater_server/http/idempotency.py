"""`Idempotency-Key`: a repeated request gets the first reply, after a restart too.

Replies hold tokens, which are never stored in the clear. So a reply is kept encrypted under a
secret made from the whole request, and only someone who repeats the request can read it.
"""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from hashlib import blake2b, shake_256

import attrs
from aiohttp import web

from highwater_protocol.codec import pack, unpack
from highwater_protocol.shapes import write
from highwater_protocol.values import Map
from highwater_server.clock import Clock
from highwater_server.rooms.journal import Journal
from highwater_server.store.interface import HeldElsewhere, Receipt, Store

_KEPT_MS = 24 * 3_600_000
_NONCE_BYTES = 16


def secret_of(request: web.Request, body: object) -> bytes | None:
    if not (key := request.headers.get("Idempotency-Key")):
        return None
    whole = (key, request.path.upper(), request.headers.get("Authorization"), _chosen(body))
    return blake2b(ascii(whole).encode(), digest_size=32).digest()


def _chosen(value: object) -> object:
    """Without the fields at their defaults, so that adding a field keeps old secrets valid."""
    if not attrs.has(shape := type(value)):
        return value
    chosen = {}
    for field in attrs.fields(shape):
        default = field.default.factory() if hasattr(field.default, "factory") else field.default
        if (given := getattr(value, field.name)) != default:
            chosen[field.name] = _chosen(given)
    return sorted(chosen.items())


class Receipts:
    def __init__(self, store: Store, journal: Journal, clock: Clock) -> None:
        self._store, self._journal, self._clock = store, journal, clock
        self._in_progress: dict[bytes, asyncio.Event] = {}
        self._leased: set[bytes] = set()

    @contextlib.asynccontextmanager
    async def earlier_reply(self, secret: bytes) -> AsyncIterator[Map | None]:
        """The reply that was kept, if any. Repeats wait their turn until the block is left.

        The request has a lease meanwhile, so that a repeat on another node is sent here.
        """
        while (first := self._in_progress.get(secret)) is not None:
            await first.wait()
        done = self._in_progress[secret] = asyncio.Event()
        try:
            if elsewhere := await self._store.lease(_lease(secret)):
                raise HeldElsewhere(elsewhere)
            self._leased.add(secret)
            yield await self.find(secret)
        finally:
            try:
                if secret in self._leased:
                    self._release(secret)
                    await self._journal.drain()
            finally:
                del self._in_progress[secret]
                done.set()

    async def find(self, secret: bytes) -> Map | None:
        sealed = await self._store.receipt(_key(secret))
        nonce, body = (sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]) if sealed else (b"", b"")
        return unpack(_mask(secret, nonce, body)) if sealed else None

    def keep(self, secret: bytes, reply: object) -> None:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        sealed = nonce + _mask(secret, nonce, pack(write(reply)))
        receipt = Receipt(_key(secret), sealed, self._clock.now() + _KEPT_MS)
        self._journal.changes().receipts.append(receipt)
        if secret in self._leased:
            self._release(secret)

    def _release(self, secret: bytes) -> None:
        self._leased.remove(secret)
        self._journal.changes().released.append(_lease(secret))


def _lease(secret: bytes) -> str:
    return f"request {_key(secret).hex()}"


def _key(secret: bytes) -> bytes:
    return blake2b(secret, digest_size=20, person=b"receipt").digest()


def _mask(secret: bytes, nonce: bytes, data: bytes) -> bytes:
    """SHAKE-256 as a stream cipher: applying it twice gives the data back."""
    stream = shake_256(secret + nonce).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
