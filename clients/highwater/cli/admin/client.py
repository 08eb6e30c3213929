"""Finding the server that `highwater admin` is for, and calling its routes."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Any, BinaryIO, TypeVar

import aiohttp
import attrs
import click

from highwater.cli.serve.admin_file import read_admin_file
from highwater.cli.serve.config import Config, settings_options
from highwater.client.network import Patience, Unreachable
from highwater.client.transport import Http, server_address
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import read_known
from highwater_protocol.values import Map, printable

T = TypeVar("T")

_BACKUP_S = 3600
"""The server says nothing until it has made its copy."""


class AdminClient(Http):
    def __init__(self, server: str, token: str) -> None:
        super().__init__(server, Patience())
        self.token = token

    async def do(self, method: str, path: str, body: Map | None = None, **query: Any) -> bytes:
        return await self.request(method, f"/v1/admin/{path}", body, token=self.token, query=query)

    async def ask(
        self, shape: type[T], method: str, path: str, body: Map | None = None, **query: Any
    ) -> T:
        return read_known(shape, self.read_map(await self.do(method, path, body, **query)))

    async def download_backup(self, file: BinaryIO) -> None:
        await self.do("GET", "rooms", limit=1)  # a wrong address or token fails here, as usual
        try:
            async with self.session.get(
                f"{self.server}/v1/admin/backup",
                headers={"Authorization": f"Bearer {self.token}", "Accept": "application/msgpack"},
                timeout=attrs.evolve(self.session.timeout, sock_read=_BACKUP_S),
            ) as reply:
                if not reply.ok:
                    raise self._refusal(reply.status, await reply.read())
                async for chunk in reply.content.iter_any():
                    file.write(chunk)
        except (aiohttp.ClientError, TimeoutError):
            raise Unreachable(self.server, "the backup broke off, and was not kept") from None


def online(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Give a command the options that find a server, and a client as its first argument."""

    @click.option(
        "--server",
        envvar="HIGHWATER_SERVER",
        metavar="URL",
        help="The server's address.  [default: the one on this machine]",
    )
    @settings_options(
        admin_token="The server's admin token. Better given as HIGHWATER_ADMIN_TOKEN.",
        data="The data folder of a server on this machine, if not the usual one.",
    )
    @functools.wraps(command)
    def run(server: str | None, **arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in ("config", "admin_token", "data")}
        client = _find(server, read_config(flags))

        async def run_and_close() -> None:
            try:
                await command(client, **arguments)
            finally:
                await client.close()

        asyncio.run(run_and_close())

    return run


def read_config(flags: Map) -> Config:
    config = Config(flags)
    for warning in config.warnings:
        click.echo(printable(f"Warning: {warning}"), err=True)
    return config


def say(line: str) -> None:
    click.echo(printable(line))


def _find(named: str | None, config: Config) -> AdminClient:
    found, token = read_admin_file(config.data), config.get("admin_token")
    url = server_address(named or (found.url if found else f"127.0.0.1:{config.get('port', 8717)}"))
    # The folder's token goes to the folder's server, and never to another.
    if found and url.replace("://localhost:", "://127.0.0.1:") == found.url:
        token = token or found.token
    if token is None:
        how = "give its --admin-token, or set HIGHWATER_ADMIN_TOKEN"
        if named or found:
            raise Refusal(Code.BAD_TOKEN, f"to manage {url}, {how}")
        raise Refusal(
            Code.BAD_TOKEN,
            f"no server of yours is running on {config.data}. For another folder, give --data. "
            f"For another machine or a cluster, give --server and {how}",
        )
    return AdminClient(url, token)
