"""A whole server, from opening its data to closing its sockets."""

import contextlib
import errno
import logging
import socket
from collections.abc import AsyncIterator, Callable

import attrs
from aiohttp import web

from highwater_games.registry import game_names
from highwater_protocol.errors import Code, Refusal
from highwater_server.clock import MonotonicClock, ServiceClock, Uptime
from highwater_server.http.addresses import Addresses, lan_addresses
from highwater_server.http.app import make_app
from highwater_server.http.call import Services
from highwater_server.http.connections import Listener
from highwater_server.http.routes.server import describe_game
from highwater_server.settings import Settings
from highwater_server.startup import GRACE_S, running_services
from highwater_server.store.interface import Store, StoreError
from highwater_server.store.scratch import remove_leftovers
from highwater_server.store.sqlite.store import SqliteStore
from highwater_server.store.sqlite.synced import SyncedStore

_BACKLOG = 4096
"""Everyone reconnects at once after a restart."""
_EVERY_INTERFACE = ("0.0.0.0", "::")

# aiohttp logs a malformed request with its text, which may hold a token.
_HTTP_LOG = logging.getLogger(f"{__name__}.http")
_HTTP_LOG.setLevel(logging.CRITICAL)
# It also logs a client's address and text, for each subprotocol that is offered.
logging.getLogger("aiohttp.websocket").setLevel(logging.CRITICAL)


class CannotServe(Refusal):
    """Something that the host must put right, said in one sentence."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.UNAVAILABLE, message)


@attrs.frozen
class RunningServer:
    url: str
    """Reaches the server from this machine."""
    lan_urls: list[str]
    _current_services: Callable[[], Services]

    @property
    def services(self) -> Services:
        return self._current_services()


@contextlib.asynccontextmanager
async def serving(
    settings: Settings, *, clock: Uptime | None = None, store: Store | None = None
) -> AsyncIterator[RunningServer]:
    """Run a server for the length of the block. It closes the store, even one it was given."""
    for name in game_names():
        describe_game(name)  # import each game now, while no player's clock is running
    with contextlib.suppress(OSError):  # there may be no temporary folder
        remove_leftovers()
    addresses = Addresses(settings)
    # The rooms close first, so that their sockets are told why before anything is cut off.
    async with contextlib.AsyncExitStack() as outer, contextlib.AsyncExitStack() as inner:
        listener = outer.enter_context(_listen(settings.host, settings.port))
        try:
            alone = settings.database is None
            starting = (
                _alone(settings, addresses, clock, store) if alone else _node(settings, addresses)
            )
            current_services = await inner.enter_async_context(starting)
        except StoreError as error:
            raise CannotServe(str(error)) from None
        runner = web.AppRunner(
            make_app(current_services),
            access_log=None,
            logger=_HTTP_LOG,
            shutdown_timeout=GRACE_S,
            keepalive_timeout=75,
            auto_decompress=False,
        )
        outer.push_async_callback(runner.cleanup)
        url, lan_urls = _urls(settings.host, listener.getsockname()[1])
        addresses.lan_url = next(iter(lan_urls), None)
        await runner.setup()
        assert runner.server is not None
        accepting = Listener(listener, runner.server, current_services)
        outer.push_async_callback(accepting.close)
        yield RunningServer(url, lan_urls, current_services)


@contextlib.asynccontextmanager
async def _alone(
    settings: Settings, addresses: Addresses, clock: Uptime | None, store: Store | None
) -> AsyncIterator[Callable[[], Services]]:
    store = store or (SyncedStore if settings.survive_power_loss else SqliteStore)(settings.data)
    with contextlib.nullcontext(clock) if clock else MonotonicClock().watching_the_loop() as uptime:
        uptime.resume_from(store.opened_at)
        async with running_services(settings, addresses, store, ServiceClock(uptime)) as services:
            yield lambda: services


def _node(
    settings: Settings, addresses: Addresses
) -> contextlib.AbstractAsyncContextManager[Callable[[], Services]]:
    try:
        from highwater_server.cluster.node import node
    except ModuleNotFoundError as error:
        raise CannotServe(
            f'a cluster needs {error.name}. In Highwater\'s folder, run: pip install ".[cluster]"'
        ) from None
    return node(settings, addresses)


def _listen(host: str, port: int) -> socket.socket:
    try:
        if host == "::" and socket.has_dualstack_ipv6():
            return socket.create_server(
                (host, port), family=socket.AF_INET6, backlog=_BACKLOG, dualstack_ipv6=True
            )
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotServe(
                f"port {port} is already in use. Stop the program that has it, "
                "or choose another with --port."
            ) from None
        raise CannotServe(f"cannot listen on {host} port {port}: {error.strerror}") from None


def _urls(host: str, port: int) -> tuple[str, list[str]]:
    if host not in _EVERY_INTERFACE:
        return f"http://{f'[{host}]' if ':' in host else host}:{port}", []
    return f"http://127.0.0.1:{port}", [f"http://{address}:{port}" for address in lan_addresses()]
