"""Slow work, such as making a board or checking a password, kept off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from highwater_server.rooms.journal import unavailable

T = TypeVar("T")

_JOBS_EACH = 2
"""One running and one ready. However much an owner asks for, others wait behind no more."""


class BlockingPool(ThreadPoolExecutor):
    def __init__(self) -> None:
        super().__init__(1, "blocking")  # more threads would only crowd out the loop
        self._places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._decoding: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._closed = False

    async def run(self, owner: str, work: Callable[..., T], *arguments: object) -> T:
        async with self._places.setdefault(owner, asyncio.Semaphore(_JOBS_EACH)):
            if self._closed:
                raise unavailable("the server is restarting")
            return await asyncio.get_running_loop().run_in_executor(self, work, *arguments)

    async def run_decoding(self, owner: str, work: Callable[..., T], *arguments: object) -> T:
        """A body can grow twentyfold when it is decoded. Only one of these jobs is in the owner's
        queue at a time, so that their results cannot pile up ahead of the jobs that use them."""
        async with self._decoding.setdefault(owner, asyncio.Lock()):
            return await self.run(owner, work, *arguments)

    def close(self) -> None:
        self._closed = True
        self.shutdown(wait=False, cancel_futures=True)
