"""A server with an admin, and the admin's command."""

import asyncio
import contextlib

from click.testing import CliRunner

from highwater.cli import main
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import wire_to

ADMIN = "the-admin-of-this-test"


@contextlib.asynccontextmanager
async def administered(data, **settings):
    """A server on a manual clock, and a wire to it."""
    settings = {"clock": ManualClock(), "admin_token": ADMIN, "channel": False} | settings
    async with LocalServer(data, **settings) as server, wire_to(server.url) as wire:
        yield server, wire


async def run_admin(*arguments, server=None):
    """`highwater admin` in a thread of this process, which is far quicker than a new one."""
    variables = {"HIGHWATER_SERVER": server.url, "HIGHWATER_ADMIN_TOKEN": ADMIN} if server else {}
    command = ["admin", *map(str, arguments)]
    return await asyncio.to_thread(
        CliRunner().invoke, main, command, env=variables, catch_exceptions=False
    )
