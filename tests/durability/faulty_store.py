"""A store that is slow, fails or dies on request, wrapped round a real one."""

import asyncio

from highwater_server.store.interface import StoreError


class FaultyStore:
    """With an `rng`, calls take a random time, and `failure_rate` of them fail."""

    def __init__(self, store, rng=None):
        self.opened_at, self.salt = store.opened_at, store.salt
        self.failure_rate = 0.0
        self.failures = 0
        self.broken = False
        """While true, no commit reaches the real store."""
        self.gate = asyncio.Event()
        """Commits wait while this is clear."""
        self.gate.set()
        self._store, self._rng = store, rng

    async def commit(self, changes, now):
        await self.gate.wait()
        await self._network(writing=True)
        await self._store.commit(changes, now)
        await self._network(writing=True)  # a failure here is stored, but reported as lost

    def require_current(self):
        self._store.require_current()

    async def close(self):
        await self._store.close()

    def __getattr__(self, name):
        async def read(*arguments):
            await self._network()
            answer = await getattr(self._store, name)(*arguments)
            await self._network()
            return answer

        return read

    async def _network(self, *, writing=False):
        unlucky = False
        if (rng := self._rng) is not None:
            for _ in range(rng.choice((0, 0, 1, 2, 5))):
                await asyncio.sleep(0.002 if rng.random() < 0.05 else 0)
            unlucky = rng.random() < self.failure_rate
        if unlucky or (writing and self.broken):
            self.failures += 1
            raise StoreError("the disk is on fire")
