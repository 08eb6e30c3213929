"""A whole server, from opening its data to closing its sockets."""

import contextlib
import errno
import logging
import socket
from collections.abc import AsyncIterator

import attrs
from aiohttp import web

from highwater_games.registry import CHANNEL_GAME, game_names
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import LobbyQuery, NewRoom, Pace
from highwater_server import credentials
from highwater_server.arena.arena import Arena
from highwater_server.clock import Clock, MonotonicClock, Periodic
from highwater_server.metrics import Metrics
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.setup import prepare
from highwater_server.settings import Settings
from highwater_server.store.interface import Store, StoreError
from highwater_server.store.sqlite import SqliteStore
from highwater_server.web.addresses import Addresses, lan_addresses
from highwater_server.web.app import make_app
from highwater_server.web.call import Site
from highwater_server.web.idempotency import Receipts
from highwater_server.web.peer import Peers
from highwater_server.web.rates import Rates
from highwater_server.web.server_routes import describe_game

_BACKLOG = 4096
"""Everyone reconnects at once after a restart."""
_GRACE_S = 0.5
_EVERY_INTERFACE = ("0.0.0.0", "::")

# aiohttp logs a malformed request with its text, which may hold a token.
_HTTP_LOG = logging.getLogger(f"{__name__}.http")
_HTTP_LOG.setLevel(logging.CRITICAL)


class CannotServe(Refusal):
    """Something that the host must put right, said in one sentence."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.UNAVAILABLE, message)


@attrs.frozen
class Server:
    url: str
    """Reaches the server from this machine."""
    lan_urls: list[str]
    site: Site


@contextlib.asynccontextmanager
async def serving(
    settings: Settings, *, clock: Clock | None = None, store: Store | None = None
) -> AsyncIterator[Server]:
    """Run a server for the length of the block. It closes the store, even one it was given."""
    async with contextlib.AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings.host, settings.port))
        try:
            store = store or SqliteStore(
                settings.data, survive_power_loss=settings.survive_power_loss
            )
        except StoreError as error:
            raise CannotServe(str(error)) from None
        stack.push_async_callback(store.close)
        for name in game_names():
            describe_game(name)  # import each game now, while no player's clock is running
        clock = clock or MonotonicClock()
        clock.resume_from(store.opened_at)
        hub = Hub(store, clock, settings.limits)
        rates, peers = Rates(settings, clock), Peers(clock, settings.limits)
        arena = Arena(hub)
        metrics = stack.enter_context(contextlib.closing(Metrics(hub, peers)))
        site = Site(settings, hub, Addresses(settings), rates, Receipts(hub), peers, arena, metrics)
        runner = web.AppRunner(
            make_app(site),
            access_log=None,
            logger=_HTTP_LOG,
            shutdown_timeout=_GRACE_S,
            keepalive_timeout=75,
            auto_decompress=False,
        )
        # Undone in reverse: rooms are saved and their sockets told before anything is cut off.
        stack.push_async_callback(runner.cleanup)
        stack.push_async_callback(peers.close, unavailable("the server is restarting"), _GRACE_S)
        stack.callback(arena.close)
        stack.push_async_callback(hub.close)
        stack.callback(Periodic(clock, 60_000, rates.forget_repaid).cancel)
        try:
            await arena.open()
        except StoreError as error:
            raise CannotServe(str(error)) from None
        if settings.channel:
            await _open_channel(hub)
        server = _describe(site, listener.getsockname()[1])
        await runner.setup()
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        yield server


def _listen(host: str, port: int) -> socket.socket:
    try:
        if host == "::" and socket.has_dualstack_ipv6():
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=True)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotServe(
                f"port {port} is already in use. Stop the program that has it, "
                "or choose another with --port."
            ) from None
        raise CannotServe(f"cannot listen on {host} port {port}: {error.strerror}") from None


def _describe(site: Site, port: int) -> Server:
    host = site.settings.host
    if host not in _EVERY_INTERFACE:
        return Server(f"http://{f'[{host}]' if ':' in host else host}:{port}", [], site)
    lan_urls = [f"http://{address}:{port}" for address in lan_addresses()]
    site.addresses.lan_url = next(iter(lan_urls), None)
    return Server(f"http://127.0.0.1:{port}", lan_urls, site)


async def _open_channel(hub: Hub) -> None:
    """Each day of the channel makes the next, so only its first needs starting."""
    if CHANNEL_GAME in game_names() and not await hub.store.lobby(LobbyQuery(channel=True), None):
        nobody = credentials.digest(credentials.new_token("host"))
        setup, game = prepare(NewRoom(CHANNEL_GAME, pace=Pace(repeat=True)), nobody)
        await (await hub.create(attrs.evolve(setup, channel=True), game, [])).outbox.saved()
