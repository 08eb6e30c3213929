"""Starting and stopping all that runs on one open store: the rooms, the arena and their sockets."""

import contextlib
from collections.abc import AsyncIterator

import attrs

from highwater_games.registry import CHANNEL_GAME, game_names
from highwater_protocol.rest import LobbyQuery, NewRoom, Pace
from highwater_server import credentials
from highwater_server.arena.arena import Arena
from highwater_server.clock import Periodic, ServiceClock
from highwater_server.http.addresses import Addresses
from highwater_server.http.call import Services
from highwater_server.http.idempotency import Receipts
from highwater_server.http.quick_match import QuickMatch
from highwater_server.league.league import League
from highwater_server.metrics import Metrics, space_metrics
from highwater_server.rates import Rates
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.setup import prepare
from highwater_server.rooms.storage import Storage
from highwater_server.rooms.sweeper import Sweeper
from highwater_server.settings import Settings
from highwater_server.sockets.peer import Peers
from highwater_server.store.interface import Store

GRACE_S = 0.5
"""For sockets and requests to end by themselves when the server stops."""


@contextlib.asynccontextmanager
async def running_services(
    settings: Settings, addresses: Addresses, store: Store, clock: ServiceClock
) -> AsyncIterator[Services]:
    """The clock must have resumed from the store's time. This closes the store."""
    async with contextlib.AsyncExitStack() as stack:
        hub = Hub(store, clock, settings.limits, by_address=settings.rate_limits)
        rates, peers = Rates(settings, clock.uptime), Peers(clock, hub.queue, settings.limits)
        arena = Arena(hub, hub.journal, clock)
        metrics = stack.enter_context(contextlib.closing(Metrics(hub, peers)))
        # Undone in reverse: rooms are saved and given up before any socket is waited for.
        stack.push_async_callback(lambda: peers.close(unavailable(hub.why_closing), GRACE_S))
        stack.push_async_callback(store.close)
        stack.callback(arena.close)
        stack.push_async_callback(hub.close)
        sweeper = Sweeper(hub)
        stack.callback(sweeper.cancel)
        storage = Storage(hub, settings, rates.new_rooms)
        stack.callback(storage.cancel)
        metrics.sources.append(lambda: space_metrics(storage.space))
        stack.callback(Periodic(clock.uptime, 60_000, rates.forget_idle).cancel)
        league = League(settings, hub, arena, storage)
        stack.callback(league.runners.wake)
        await arena.open()
        if settings.channel and arena.documents.is_ours:  # so only one node of a cluster does it
            await _open_channel(hub)
        receipts = Receipts(store, hub.journal, clock)
        services = Services(
            settings,
            hub,
            sweeper,
            addresses,
            rates,
            receipts,
            peers,
            arena,
            metrics,
            league,
            quick_match=QuickMatch(hub, receipts),
        )
        stack.callback(services.quick_match.close)
        stack.push_async_callback(services.studies.close)
        yield services


async def _open_channel(hub: Hub) -> None:
    """Each day of the channel makes the next, so only its first needs starting."""
    if CHANNEL_GAME in game_names() and not await hub.store.lobby(LobbyQuery(channel=True), None):
        nobody = credentials.digest(credentials.new_token("host"))
        setup, game = prepare(NewRoom(CHANNEL_GAME, pace=Pace(repeat=True)), nobody)
        await (await hub.create(attrs.evolve(setup, channel=True), game, [])).outbox.saved()
