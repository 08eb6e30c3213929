"""`highwater serve`."""

import asyncio
import contextlib
import gc
import importlib.metadata
import logging
import signal
import sys
from typing import Any

import attrs
import click
import segno

from highwater.cli.common.runtime import run_with_many_sockets
from highwater.cli.serve.admin_file import AdminAccess, keeping_admin_file
from highwater.cli.serve.config import Config, settings_options
from highwater.cli.serve.local_runners import running_runners
from highwater_protocol.errors import Refusal
from highwater_server import credentials
from highwater_server.http.addresses import is_loopback
from highwater_server.logs import start_logging
from highwater_server.server import RunningServer, serving
from highwater_server.settings import Settings, without_secrets

_GC_THRESHOLDS = (5000, 1, 120)
"""A move makes no garbage cycles, so collecting every 700 allocations would be wasted work. The
middle generation is kept small, because collecting 100,000 objects stalls the loop for 60 ms."""
_SWITCH_INTERVAL_S = 0.00005
"""While a thread makes a board, the loop waits this long after each of its system calls. The
default, 5 ms, would stall every room."""

_log = logging.getLogger(__name__)


@click.command()
@settings_options()
def serve(**flags: Any) -> None:
    """Host rooms for browsers, terminals and bots.

    Each option is also a variable, such as HIGHWATER_PUBLIC_URL, and a key in the --config file,
    such as public_url. Options win over variables, and variables over the file.
    """
    config = Config(flags)
    settings, log_format = config.settings(), config.get("log_format", "text").lower()
    runners, sandbox = config.get("runners", 0), not config.get("no_sandbox")
    if runners and settings.runner_token is None:
        settings = attrs.evolve(settings, runner_token=credentials.new_token("runner"))
    secrets = [token for token in (settings.admin_token, settings.runner_token) if token]
    start_logging(log_format, config.get("log_level", "info"), secrets)
    for warning in config.warnings:
        _log.warning("%s", warning, extra={"event": "unknown_variable"})
    gc.set_threshold(*_GC_THRESHOLDS)
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    try:
        if runners and sandbox:
            from highwater.league.worker import require_sandbox  # most servers never need it

            require_sandbox()
        lan = config.get("lan", False)
        run_with_many_sockets(_serve_until_stopped(settings, runners, sandbox=sandbox, lan=lan))
    except Refusal as refusal:
        if log_format != "json":
            raise
        _log.error("%s", refusal.message, extra={"event": "cannot_start"})
        sys.exit(1)


async def _serve_until_stopped(
    settings: Settings, runners: int, *, sandbox: bool, lan: bool
) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    made_token = None
    if settings.admin_token is None and settings.database is None:
        made_token = credentials.new_token("admin")
        settings = attrs.evolve(settings, admin_token=made_token)
    async with contextlib.AsyncExitStack() as stack:
        server = await stack.enter_async_context(serving(settings))
        if settings.database is None:
            stack.enter_context(
                keeping_admin_file(settings.data, AdminAccess(server.url, made_token))
            )
        await stack.enter_async_context(
            running_runners(runners, server.url, settings, sandbox=sandbox)
        )
        gc.freeze()  # all that is loaded by now stays, so no collection need look at it
        version = importlib.metadata.version("highwater")
        _log.info("started", extra={"event": "start", "version": version, "url": server.url})
        _announce(server, settings, runners, sandbox=sandbox, show_code=lan)
        await stop.wait()
    _log.info("stopped", extra={"event": "stop"})
    with contextlib.suppress(OSError):  # whoever read the address may have stopped reading
        click.echo("Stopped. Every room is saved.")


def _announce(
    server: RunningServer, settings: Settings, runners: int, *, sandbox: bool, show_code: bool
) -> None:
    """This may be on a projector or in a container's log, so it holds no secret."""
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
            "▀▄█".encode(sys.stdout.encoding)
            segno.make_qr(shared[0] if shared else server.url).terminal(compact=True, border=2)
    if runners:
        how = "in a sandbox" if sandbox else "with no sandbox, and all of your rights"
        click.echo(f"Bots that are submitted at /league are played here, {how}.")
    if settings.admin_token is None:
        click.echo("To manage rooms and make backups, give every node the same --admin-token.")
    else:
        click.echo("To manage rooms and make backups, see `highwater admin`.")
    place = without_secrets(settings.database) if settings.database else settings.data
    click.echo(f"Rooms are kept in {place}. Press Ctrl-C to stop.")
