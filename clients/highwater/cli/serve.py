"""`highwater serve`."""

import asyncio
import contextlib
import gc
import ipaddress
import logging
import re
import signal
import sys
from collections.abc import Iterable
from pathlib import Path

import click
import segno

from highwater.cli.arguments import read_assignments
from highwater.cli.hosting import BROWSER_FILES, default_data_folder
from highwater.cli.runtime import run_with_many_sockets
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read
from highwater_protocol.values import check_line
from highwater_server.server import Server, serving
from highwater_server.settings import Limits, Settings
from highwater_server.web.addresses import is_loopback

_ORIGIN = r"https?://(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:[0-9]{1,5})?"
_ALLOCATIONS_PER_COLLECTION = 10_000
"""A move makes no garbage cycles, so collecting every 700 allocations would be wasted work."""
_SWITCH_INTERVAL_S = 0.00005
"""While a thread makes a board, the loop waits this long after each of its system calls. The
default, 5 ms, would stall every room."""


def _check_public_url(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is not None and not re.fullmatch(rf"{_ORIGIN}(/[\w.~-]+)*/?", url, re.ASCII):
        raise click.BadParameter("write it like https://example.org or http://host:8080/games")
    return url


def _check_origins(_: click.Context, __: click.Parameter, origins: Iterable[str]) -> Iterable[str]:
    if not all(re.fullmatch(rf"{_ORIGIN}/?|\*", origin) for origin in origins):
        raise click.BadParameter("write it like https://example.org, with no path")
    return origins


def _check_proxies(_: click.Context, __: click.Parameter, proxies: Iterable[str]) -> Iterable[str]:
    try:
        for proxy in proxies:
            ipaddress.ip_network(proxy, strict=False)
    except ValueError:
        raise click.BadParameter("write an address or a network, such as 10.0.0.0/8") from None
    return proxies


def _read_limits(context: click.Context, option: click.Parameter, texts: Iterable[str]) -> Limits:
    try:
        return read(Limits, read_assignments(context, option, texts))
    except Refusal as refusal:
        raise click.BadParameter(refusal.message) from None


class _Creator(click.ParamType[str]):
    name = "text"
    envvar_list_splitter = ";"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            check_line("a creator", value, 100)
        except Refusal as refusal:
            self.fail(refusal.message, param, ctx)
        return value.strip()


@click.command(context_settings={"auto_envvar_prefix": "HIGHWATER"})
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8717, show_default=True, help="0 picks one."
)
@click.option("--lan", is_flag=True, help="Let other machines in, and show them the way.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_data_folder,
    help="Where rooms are kept.  [default: your user's data folder]",
)
@click.option("--database", metavar="URL", help="Keep rooms in PostgreSQL, as one of many nodes.")
@click.option("--nats", metavar="URL", help="The NATS servers through which nodes talk.")
@click.option(
    "--public-url", callback=_check_public_url, metavar="URL", help="The address behind a proxy."
)
@click.option(
    "--allow-origin",
    multiple=True,
    callback=_check_origins,
    metavar="ORIGIN",
    help="Let pages from another site use this server.",
)
@click.option(
    "--trusted-proxy",
    multiple=True,
    callback=_check_proxies,
    metavar="ADDRESS",
    help="Believe X-Forwarded-For from this address or network.",
)
@click.option(
    "--limit",
    multiple=True,
    callback=_read_limits,
    metavar="NAME=VALUE",
    help="Change a limit. GET /v1/server lists them.",
)
@click.option("--class-code", metavar="CODE", help="Only those who know it can make an account.")
@click.option("--no-registration", is_flag=True, help="Make no new accounts. Guests still play.")
@click.option("--no-rate-limits", is_flag=True, help="For load tests.")
@click.option("--survive-power-loss", is_flag=True, help="Wait for the disk at every commit.")
@click.option("--no-channel", is_flag=True, help="Start no repeating simulation for the lobby.")
@click.option(
    "--creator", multiple=True, type=_Creator(), help="A name to credit on About screens."
)
def serve(
    *,
    host: str | None,
    port: int,
    lan: bool,
    data: Path,
    database: str | None,
    nats: str | None,
    public_url: str | None,
    allow_origin: tuple[str, ...],
    trusted_proxy: tuple[str, ...],
    limit: Limits,
    class_code: str | None,
    no_registration: bool,
    no_rate_limits: bool,
    survive_power_loss: bool,
    no_channel: bool,
    creator: tuple[str, ...],
) -> None:
    """Host rooms for browsers, terminals and bots.

    Each option is also a variable, such as HIGHWATER_PORT.
    """
    if lan and host is not None and is_loopback(host):
        raise click.UsageError(f"--lan lets other machines in, which --host {host} cannot do")
    if class_code is not None and not 0 < len(class_code.strip()) <= 128:
        raise click.UsageError("--class-code must have 1 to 128 characters")
    if (database is None) != (nats is None):
        raise click.UsageError("a cluster needs both --database and --nats")
    settings = Settings(
        data=data,
        database=database,
        nats=nats,
        host=host or ("0.0.0.0" if lan else "127.0.0.1"),
        port=port,
        public_url=public_url,
        allow_origins=allow_origin,
        trusted_proxies=trusted_proxy,
        rate_limits=not no_rate_limits,
        limits=limit,
        survive_power_loss=survive_power_loss,
        channel=not no_channel,
        registration=not no_registration,
        class_code=class_code,
        creators=creator,
        browser_files=BROWSER_FILES,
    )
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    run_with_many_sockets(_serve_until_stopped(settings, show_code=lan))


async def _serve_until_stopped(settings: Settings, *, show_code: bool) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with serving(settings) as server:
        gc.freeze()  # all that is loaded by now stays, so no collection need look at it
        _announce(server, settings, show_code=show_code)
        await stop.wait()
    with contextlib.suppress(OSError):  # whoever read the address may have stopped reading
        click.echo("Stopped. Every room is saved.")


def _announce(server: Server, settings: Settings, *, show_code: bool) -> None:
    click.echo(f"Highwater is serving at {server.url}")
    shared = [settings.public_url] if settings.public_url else server.lan_urls
    if shared:
        click.echo(f"From other machines: {' or '.join(shared)}")
    elif is_loopback(settings.host):
        click.echo("Only this machine can reach it. Add --lan to let others in.")
    elif settings.host == "0.0.0.0":
        click.echo("This machine has no network address just now, so only it can play.")
    if show_code:
        with contextlib.suppress(UnicodeEncodeError):  # a console without block characters
            segno.make_qr(shared[0] if shared else server.url).terminal(compact=True, border=2)
    click.echo(f"Rooms are kept in {settings.data}. Press Ctrl-C to stop.")
