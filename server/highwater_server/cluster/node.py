"""A server as one node of a cluster.

Each time that a node joins, it starts a *session* with its own id, connections, clock and services.
That lasts while both PostgreSQL and NATS answer in time. After any failure the node drops it all
and joins again, so recovering is the same as starting, and nothing stale can survive it.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable

from highwater_protocol.errors import Refusal
from highwater_server.clock import MonotonicClock, ServiceClock
from highwater_server.cluster.bus import Bus
from highwater_server.cluster.other_nodes import OtherNodes
from highwater_server.http.addresses import Addresses
from highwater_server.http.call import Services
from highwater_server.rooms.hub import Hub
from highwater_server.settings import Settings
from highwater_server.startup import running_services
from highwater_server.store.interface import StoreError
from highwater_server.store.postgres.database import translating
from highwater_server.store.postgres.leases import RENEWAL_MS, Renewal
from highwater_server.store.postgres.store import PostgresStore

_log = logging.getLogger(__name__)

_WAITING = {"event": "node_waiting"}
_REJOIN_S = 0.5
_LEAVING_S = 2
"""For saving and giving up the leases. After that they are left to lapse."""
_LINGER_S = 0.1
"""Calls that were on their way when this node left are told to look elsewhere."""


@contextlib.asynccontextmanager
async def node(settings: Settings, addresses: Addresses) -> AsyncIterator[Callable[[], Services]]:
    """Gives the current services. Between sessions those are closed ones, which answer 503."""
    session = _Session(settings, addresses)
    services = await session.open(None)

    async def rejoin_after_failures() -> None:
        nonlocal session, services
        while True:
            cause = await asyncio.shield(session.failure)
            _log.error("not serving: %s", cause, extra={"event": "node_left", "node": session.node})
            services.hub.why_closing = "the server has lost its database or its link to other nodes"
            await session.close()
            while True:
                await asyncio.sleep(_REJOIN_S)
                earlier, session = session.node, _Session(settings, addresses)
                try:
                    services = await session.open(earlier)
                    break
                except Exception as error:
                    if str(error) != cause:
                        is_bug, cause = not isinstance(error, StoreError | Refusal), str(error)
                        _log.error("still not serving: %s", cause, exc_info=is_bug, extra=_WAITING)

    rejoining = asyncio.create_task(rejoin_after_failures())
    try:
        yield lambda: services
    finally:
        rejoining.cancel()
        await asyncio.wait([rejoining], timeout=_LEAVING_S)
        await session.close()


class _Session:
    def __init__(self, settings: Settings, addresses: Addresses) -> None:
        self.node: str | None = None
        self.failure: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._settings, self._addresses = settings, addresses
        self._uptime = MonotonicClock()
        self._clock = ServiceClock(self._uptime)
        self._hub: Hub | None = None
        self._bus = Bus(self._end)
        self._store: PostgresStore | None = None
        self._others: OtherNodes | None = None
        self._lapse: asyncio.TimerHandle | None = None
        self._evicting: asyncio.Task[None] | None = None
        self._stack = contextlib.AsyncExitStack()

    async def open(self, earlier: str | None) -> Services:
        """`earlier` is this process's last id, whose leases are freed at once."""
        self.node = earlier
        try:
            return await self._open()
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        if self._store is not None:
            asyncio.get_running_loop().call_later(_LEAVING_S, self._store.abort)
        await self._stack.aclose()

    async def _open(self) -> Services:
        assert self._settings.nats is not None
        assert self._settings.database is not None
        stack = self._stack
        await self._bus.connect(self._settings.nats)
        stack.push_async_callback(self._bus.close)
        store = self._store = await PostgresStore.open(self._settings.database)
        stack.callback(self._disconnect, store)
        stack.enter_context(self._uptime.watching_the_loop()).resume_from(store.opened_at)
        with translating(store.url):
            await store.leases.evict([self.node] if self.node else [])
        self.node = store.leases.node
        renewal = await self._renew(store)
        stack.callback(asyncio.create_task(self._keep_renewing(store)).cancel)
        stack.push_async_callback(self._announce_leaving)
        services = await stack.enter_async_context(
            running_services(self._settings, self._addresses, store, self._clock)
        )
        self._hub = services.hub
        others = OtherNodes(services, self._bus, store.leases)
        await self._bus.listen(self.node)
        services.cluster = self._others = others
        others.update_members(renewal.others, set())
        _log.info("joined the cluster", extra={"event": "node_joined", "node": self.node})
        return services

    async def _keep_renewing(self, store: PostgresStore) -> None:
        try:
            while True:
                await asyncio.sleep(RENEWAL_MS / 1000)
                if self._hub is not None and not self._hub.journal.healthy:
                    continue  # if that lasts, the leases lapse and the rooms get their time back
                known = set(self._bus.channels)  # any that are heard of later may be new
                renewal = await self._renew(store)
                if self._others is not None:
                    self._others.update_members(renewal.others, known - {*renewal.others})
                if renewal.silent and (self._evicting is None or self._evicting.done()):
                    self._evicting = asyncio.create_task(self._evict(store, renewal))
        except StoreError as error:
            self._end(str(error))

    async def _renew(self, store: PostgresStore) -> Renewal:
        await self._bus.ping()  # a node that others cannot reach should not keep its rooms
        with translating(store.url):
            renewal = await store.leases.renew(self._clock.now())
        if self._hub is None:
            self._clock.skip(max(0, renewal.now - self._clock.now()))
        else:
            self._hub.skip_to(renewal.now)
        if self._lapse is not None:
            self._lapse.cancel()
        left_s = store.leases.good_until - time.monotonic()
        self._lapse = asyncio.get_running_loop().call_later(left_s, self._miss_renewal, store)
        return renewal

    async def _evict(self, store: PostgresStore, renewal: Renewal) -> None:
        with (
            contextlib.suppress(StoreError),
            translating(store.url),
        ):  # the next renewal tries again
            await store.leases.evict(renewal.silent, renewal.now)
            for silent in renewal.silent:
                about = {"event": "node_evicted", "node": silent}
                _log.warning("freed the rooms of a silent node", extra=about)

    def _miss_renewal(self, store: PostgresStore) -> None:
        store.abort()
        self._end("the leases have lapsed: this process, PostgreSQL or NATS has stalled")

    def _end(self, cause: str) -> None:
        if not self.failure.done():
            self.failure.set_result(cause)

    async def _announce_leaving(self) -> None:
        if self._others is not None:
            self._others.close()
            await asyncio.sleep(_LINGER_S)

    def _disconnect(self, store: PostgresStore) -> None:
        if self._lapse is not None:
            self._lapse.cancel()
        store.abort()
