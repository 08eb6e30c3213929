"""The arena's stored documents, and their copy in memory.

Unlike a room, memory here follows the store: a value appears only once it is committed. So a
reader needs no lock and can show whatever it finds, and writers take turns. In a cluster, one node
holds the lease of the documents, and the others have no copy.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Any, Generic, TypeVar

from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read, write
from highwater_server.rooms.hub import Hub
from highwater_server.store.interface import DOCUMENTS, StoreError

T = TypeVar("T")

_VERSION = 1
_PAGE = 1000


class Ledger:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.shelves: list[Shelf[Any]] = []
        self._turn = asyncio.Lock()
        self.on_doubt: Callable[[], None] = lambda: None
        self.is_ours = False
        self.in_doubt = True
        """Memory may be behind the store: at the start, and after a commit that reported failure,
        which may have been stored all the same."""

    @contextlib.asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Take the turn to write. Leaving waits for the commit.

        Do all waiting and checking first: what is put after the last `await` is one commit.
        """
        async with self._turn:
            await self._catch_up()
            yield
            await self.hub.journal.batch().wait()

    async def ready(self) -> None:
        """Make the shelves fit to read, or raise `HeldElsewhere`."""
        self.hub.require_open()
        if self.in_doubt:
            async with self._turn:
                await self._catch_up()

    def put(self, key: str, value: object) -> None:
        """Store a shape, or with None remove it."""
        batch = self.hub.journal.batch()
        batch.changes.documents[key] = None if value is None else pack([_VERSION, write(value)])
        batch.if_lost += (self._doubt,)

    async def page(
        self, shape: type[T], prefix: str, before: str | None, limit: int
    ) -> dict[str, T]:
        """Documents by the rest of their keys, the highest first."""
        end = prefix + ("~" if before is None else before)
        rows = await self.hub.store.documents(prefix, end, limit)
        return {key.removeprefix(prefix): _read(shape, key, packed) for key, packed in rows}

    async def _catch_up(self) -> None:
        await self.hub.journal.drain()  # the last writer may have been cancelled
        if self.in_doubt:
            await self.hub.store.lease(DOCUMENTS)
            self.is_ours = True
            for shelf in self.shelves:
                await shelf.load()
            self.in_doubt = False
        self.hub.require_open()

    def _doubt(self) -> None:
        self.in_doubt = True
        self.on_doubt()


class Shelf(Generic[T]):
    """All the documents under one prefix. Change them only within `Ledger.writing`."""

    def __init__(self, ledger: Ledger, prefix: str, shape: type[T]) -> None:
        self.stored: dict[str, T] = {}
        self._ledger, self._prefix, self._shape = ledger, prefix, shape

    async def load(self) -> None:
        found: dict[str, T] = {}
        before = None
        while page := await self._ledger.page(self._shape, self._prefix, before, _PAGE):
            found |= page
            before = min(page)
        for key in sorted(found.keys() | self.stored.keys()):
            self._show((key, found.get(key)))

    def put(self, key: str, value: T | None) -> None:
        self._ledger.put(self._prefix + key, value)
        self._ledger.hub.journal.batch().deliveries.append((self._show, (key, value)))

    def changed(self, old: T | None, new: T | None) -> None:
        """For a subclass that keeps an index."""

    def _show(self, change: tuple[str, T | None]) -> None:
        key, new = change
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
