"""`highwater runner`."""

import asyncio
import contextlib
import logging
import os
import sys
import threading
from pathlib import Path

import click

from highwater.cli.common.signals import run_until_stopped
from highwater.client.league import LeagueClient
from highwater.client.network import DEFAULT_SERVER
from highwater.league.worker import Worker, require_sandbox
from highwater.runner.sandbox import Sandbox

_TOKEN_VARIABLE = "HIGHWATER_RUNNER_TOKEN"
_NICENESS = 10


@click.command()
@click.option(
    "--server",
    envvar="HIGHWATER_SERVER",
    show_envvar=True,
    default=DEFAULT_SERVER,
    metavar="URL",
    help="The server whose bots to play.",
)
@click.option(
    "--token",
    "--runner-token",
    envvar=_TOKEN_VARIABLE,
    show_envvar=True,
    metavar="TOKEN",
    help="The server's --runner-token. Other users can see an option, so prefer the variable.",
)
@click.option("--no-sandbox", is_flag=True, help="Run bots with all of this user's rights.")
@click.option("--server-data", type=click.Path(path_type=Path), hidden=True)
def runner(server: str, token: str | None, no_sandbox: bool, server_data: Path | None) -> None:
    """Play the bots that are submitted to a server, in a sandbox. Start one for each core."""
    with_server = server_data is not None  # `serve --runners` started it
    if not no_sandbox:
        require_sandbox()
    if not token:
        raise click.ClickException(f"set {_TOKEN_VARIABLE} to the server's --runner-token")
    os.environ.pop(_TOKEN_VARIABLE, None)
    logging.basicConfig(format="%(message)s" if with_server else "%(asctime)s %(message)s")
    if no_sandbox and not with_server:
        click.echo("There is no sandbox: every submitted bot runs with your rights.", err=True)
    if with_server and sys.platform != "win32":
        os.nice(_NICENESS)  # people's moves come first
    sandbox = None if no_sandbox else Sandbox((server_data,) if server_data else ())
    run_until_stopped(_work(server, token.strip(), sandbox, with_server))


async def _work(server: str, token: str, sandbox: Sandbox | None, with_server: bool) -> None:
    if with_server:
        _cancel_when_input_ends()
    async with LeagueClient(server, token) as client:
        click.echo(f"Playing the bots of {client.server}. Press Ctrl-C to stop.")
        await Worker(client, sandbox).run()


def _cancel_when_input_ends() -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        with contextlib.suppress(RuntimeError):  # it has stopped already
            loop.call_soon_threadsafe(task.cancel)

    threading.Thread(target=wait, daemon=True).start()
