"""The arena's stored documents, and their copy in memory.

Unlike a room, memory here follows the store: a value appears only once it is committed. So a
reader needs no lock and can show whatever it finds, and writers hold one. In a cluster, one node
holds the lease of the documents, and the others have no copy.
"""

import asyncio
import contextlib
import operator
from collections.abc import AsyncIterator, Callable
from typing import Any, Generic, TypeVar

from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read, write
from highwater_server.rooms.journal import Journal
from highwater_server.store.interface import DOCUMENTS, Elsewhere, HeldElsewhere, Store, StoreError

T = TypeVar("T")

_VERSION = 1
_PAGE = 1000


class Documents:
    def __init__(self, store: Store, journal: Journal, require_open: Callable[[], None]) -> None:
        self._store, self._journal, self._require_open = store, journal, require_open
        self.collections: list[Collection[Any]] = []
        self._lock = asyncio.Lock()
        self.on_stale: Callable[[], None] = lambda: None
        self.is_ours = False
        self._stale = True
        """Memory may be behind the store: at the start, and after a commit that reported failure,
        which may have been stored all the same."""

    @contextlib.asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Hold the write lock. Leaving the block waits for the commit.

        Do all waiting and checking first: what is put after the last `await` is one commit.
        """
        async with self._lock:
            if elsewhere := await self._catch_up():
                raise HeldElsewhere(elsewhere)
            yield
            await self._journal.stored()

    async def acquire(self) -> Elsewhere | None:
        """Take the lease and bring the collections up to date, or say which node has them."""
        self._require_open()
        if not self._stale:
            return None
        async with self._lock:
            return await self._catch_up()

    def put(self, key: str, value: object, when_stored: Callable[[], None] | None = None) -> None:
        """Store a shape, or with None remove it."""
        packed = None if value is None else pack([_VERSION, write(value)])
        self._journal.changes().documents[key] = packed
        self._journal.if_lost(self._mark_stale)
        if when_stored is not None:
            self._journal.when_stored(operator.call, when_stored)

    async def page(
        self, shape: type[T], prefix: str, before: str | None, limit: int
    ) -> dict[str, T]:
        """Documents by the rest of their keys, the highest first."""
        end = prefix + ("~" if before is None else before)
        rows = await self._store.documents(prefix, end, limit)
        return {key.removeprefix(prefix): _read(shape, key, packed) for key, packed in rows}

    async def _catch_up(self) -> Elsewhere | None:
        await self._journal.drain()  # the last writer may have been cancelled
        if self._stale:
            if elsewhere := await self._store.lease(DOCUMENTS):
                return elsewhere
            self.is_ours = True
            for collection in self.collections:
                await collection.load()
            self._stale = False
        self._require_open()
        return None

    def _mark_stale(self) -> None:
        self._stale = True
        self.on_stale()


class Collection(Generic[T]):
    """All the documents under one prefix. Change them only within `Documents.writing`."""

    def __init__(self, documents: Documents, prefix: str, shape: type[T]) -> None:
        self.stored: dict[str, T] = {}
        self._documents, self._prefix, self._shape = documents, prefix, shape

    async def load(self) -> None:
        found: dict[str, T] = {}
        before = None
        while page := await self._documents.page(self._shape, self._prefix, before, _PAGE):
            found |= page
            before = min(page)
        for key in sorted(found.keys() | self.stored.keys()):
            self._apply(key, found.get(key))

    def put(self, key: str, value: T | None) -> None:
        self._documents.put(self._prefix + key, value, lambda: self._apply(key, value))

    def changed(self, old: T | None, new: T | None) -> None:
        """For a subclass that keeps an index."""

    def _apply(self, key: str, new: T | None) -> None:
        old = self.stored.get(key)
        if new is None:
            self.stored.pop(key, None)
        else:
            self.stored[key] = new
        self.changed(old, new)


def _read(shape: type[T], key: str, packed: bytes) -> T:
    try:
        version, fields = unpack(packed)
        if version != _VERSION:
            raise StoreError(f"the record {key} was written by a newer Highwater")
        return read(shape, fields)
    except (Refusal, ValueError, TypeError) as error:
        raise StoreError(f"the record {key} is damaged ({type(error).__name__})") from None
