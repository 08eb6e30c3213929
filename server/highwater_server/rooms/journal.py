"""Group commit: changes gather in a batch, and nobody sees them until it is stored."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from highwater_protocol.errors import Code, Refusal
from highwater_server.clock import ServiceClock, Timer
from highwater_server.store.interface import Changes, Store, StoreError

_log = logging.getLogger(__name__)

T = TypeVar("T")

_SLOW_COMMIT_MS = 250
"""Service time stops once a commit has taken this long, and at once when one fails."""
_RETRY_MS = 250


def unavailable(cause: str = "the server could not save this") -> Refusal:
    return Refusal(Code.UNAVAILABLE, f"{cause}; try again, with the same id if there is one")


class Batch:
    __slots__ = ("_waiters", "changes", "deliveries", "if_lost", "stored")

    def __init__(self) -> None:
        self.changes = Changes()
        self.deliveries: list[tuple[Callable[[Any], None], Any]] = []
        """Calls to make, in order, once the changes are stored. Dropped if they are not."""
        self.if_lost: tuple[Callable[[], None], ...] = ()
        self.stored: bool | None = None
        self._waiters: list[asyncio.Future[None]] = []

    async def wait(self) -> None:
        if self.stored is None:
            waiter = asyncio.get_running_loop().create_future()
            self._waiters.append(waiter)
            await waiter
        if not self.stored:
            raise unavailable()

    def settle(self, *, stored: bool) -> None:
        for deliver, argument in self.deliveries if stored else ():
            try:
                deliver(argument)
            except Exception:
                _log.exception("a delivery failed")
        self.stored = stored
        for recover in () if stored else self.if_lost:
            recover()
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)
        # Each room remembers its last batch, which must not keep the others' data alive.
        del self.changes, self.deliveries, self.if_lost, self._waiters


class Journal:
    def __init__(
        self, store: Store, clock: ServiceClock, on_loss: Callable[[set[str]], None]
    ) -> None:
        """`on_loss` gets the rooms whose memory is now ahead of the store, and must drop them."""
        self.healthy = True
        self.commits = self.failures = self.entries = self.moves = 0
        self.on_commit: Callable[[float], None] = lambda seconds: None
        self._store, self._clock, self._on_loss = store, clock, on_loss
        self._open: Batch | None = None
        self._committing: Batch | None = None
        self._retry: Timer | None = None
        self._work = asyncio.Event()
        self._writer = asyncio.create_task(self._write_batches())

    def batch(self) -> Batch:
        """The batch to add to. All that is added before the next `await` is stored together."""
        if self._open is None:
            self._open = Batch()
            self._work.set()
            if self._writer.done():  # a request has outlived the server, and must not wait
                asyncio.get_running_loop().call_soon(self._refuse_open_batch)
        return self._open

    def changes(self) -> Changes:
        return self.batch().changes

    def when_stored(self, deliver: Callable[[T], None], argument: T) -> None:
        self.batch().deliveries.append((deliver, argument))

    def if_lost(self, recover: Callable[[], None]) -> None:
        self.batch().if_lost += (recover,)

    async def stored(self) -> None:
        """Wait for the open batch's commit. Raises `unavailable` if that fails."""
        await self.batch().wait()

    async def drain(self) -> None:
        """Wait until everything added so far has been stored, or has failed."""
        if batch := self._open or self._committing:
            try:
                await batch.wait()
            except Refusal:
                return

    async def drain_room(self, room_id: str) -> None:
        """Like `drain`, but at once if nothing of this room is on its way."""
        unsettled = (
            each for each in (self._open, self._committing) if each and each.stored is None
        )
        if any(batch.changes.has(room_id) for batch in unsettled):
            await self.drain()

    async def close(self) -> None:
        self.batch()  # even an empty one records the time
        await self.drain()
        self._writer.cancel()
        await asyncio.wait([self._writer])
        if self._retry is not None:
            self._retry.cancel()
        self._open, unfinished = None, (self._committing, self._open)
        for batch in filter(None, unfinished):
            batch.settle(stored=False)
        self._committing = None

    async def _write_batches(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            batch, self._open = self._open, None
            if batch is None:
                continue
            self._committing, began = batch, time.perf_counter()
            now = self._clock.now()
            self._clock.stop_at(now + _SLOW_COMMIT_MS)
            try:
                # A store could skip writing a time that it has already, and so seem to work.
                await self._store.commit(batch.changes, now if self.healthy else now + 1)
            except Exception as error:
                self._fail(batch, error)
            else:
                self._clock.run_on()
                self.on_commit(time.perf_counter() - began)
                if not self.healthy:
                    _log.warning("saving works again", extra={"event": "saving_again"})
                self.healthy = True
                self.commits += 1
                self.entries += len(batch.changes.entries)
                batch.settle(stored=True)
            self._committing = None

    def _try_again(self) -> None:
        self._retry = None
        self.batch()

    def _refuse_open_batch(self) -> None:
        batch, self._open = self._open, None
        if batch is not None:
            batch.settle(stored=False)

    def _fail(self, failed: Batch, error: Exception) -> None:
        if self.healthy:
            is_bug = not isinstance(error, StoreError)
            _log.error("cannot save: %s", error, exc_info=is_bug, extra={"event": "cannot_save"})
        self.healthy = False
        self.failures += 1
        self._clock.stop_at(self._clock.now())
        if self._retry is None:
            uptime = self._clock.uptime
            self._retry = uptime.call_at(uptime.now() + _RETRY_MS, self._try_again)
        # The open batch depends on the failed one, so it is dropped too.
        batches = [failed] if self._open is None else [failed, self._open]
        self._open = None
        rooms: set[str] = set()
        for batch in batches:
            rooms |= batch.changes.rooms()
            batch.settle(stored=False)
        self._on_loss(rooms)
