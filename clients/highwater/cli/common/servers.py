"""Which server a command talks to: the one named, the one running here, or its own."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import click
import platformdirs

from highwater.client.keyring import Keyring, config_folder
from highwater.client.known_server import LOCAL, KnownServer
from highwater.client.network import DEFAULT_SERVER, Patience
from highwater.client.rest import Client, split_invite
from highwater.files import write_whole
from highwater_protocol.errors import Code, Refusal

_QUICKLY = Patience(connect_s=1, request_s=3, outage_s=0)
_LOOK_AGAIN_S = 0.5
_START_TRIES = 20

server_option = click.option(
    "--server",
    envvar="HIGHWATER_SERVER",
    show_envvar=True,
    metavar="URL",
    help="The server's address, or `local` for one inside this process. "
    "By default: the one running on this machine, or else `local`.",
)


@asynccontextmanager
async def open_server(named: str | None) -> AsyncIterator[KnownServer]:
    """The server that `--server` stands for. Raises `Refusal` if a named one does not answer."""
    if not named:
        named = DEFAULT_SERVER if await _answers(DEFAULT_SERVER) else LOCAL
    if named == LOCAL:
        async with _LocalClient(local_folder()).running() as local:
            yield KnownServer(local, LOCAL)
        return
    async with Client(named) as client:
        await client.info()
        yield KnownServer(client, client.server.replace("://localhost:", "://127.0.0.1:"))


@asynccontextmanager
async def open_room(room: str, named: str | None) -> AsyncIterator[tuple[KnownServer, str]]:
    """The server and id that ROOM stands for. A link's own server wins over `--server`."""
    linked, room_id = split_invite(room)
    if linked is not None and linked == _local_address(local_folder()):
        linked = LOCAL
    if not (linked or named) and Keyring().tickets(LOCAL, room=room_id):
        linked = LOCAL  # even if a server has been started since
    async with open_server(linked or named) as server:
        yield server, room_id


def local_folder() -> Path:
    """Where the server inside the process keeps its rooms, so that they outlive it."""
    if os.environ.get("HIGHWATER_CONFIG_DIR"):
        return config_folder() / LOCAL
    return platformdirs.user_data_path("highwater", appauthor=False) / LOCAL


async def _answers(url: str) -> bool:
    try:
        async with Client(url, patience=_QUICKLY) as client:
            await client.info()
    except Refusal:
        return False
    return True


def _local_address(folder: Path) -> str | None:
    try:
        return (folder / "address").read_text(encoding="ascii")
    except (OSError, ValueError):
        return None


class _LocalClient(Client):
    """A folder can have one server. The first process runs it and the others use that one;
    when it leaves, another takes over, and open rooms reconnect as after any restart."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._hosting = AsyncExitStack()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Client]:
        async with self._hosting, self:
            if await self._start():
                yield self
                return
            understudy = asyncio.create_task(self._take_over())
            try:
                yield self
            finally:
                understudy.cancel()
                await asyncio.wait([understudy])

    async def _start(self) -> bool:
        """Returns whether this process is the host."""
        for tries_left in reversed(range(_START_TRIES)):
            try:
                await self._host()
                return True
            except Refusal:
                if await self._borrow():
                    break
                if not tries_left:
                    raise
            await asyncio.sleep(_LOOK_AGAIN_S / 2)  # the holder is just starting or stopping
        return False

    async def _take_over(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_AGAIN_S)
            if not await self._borrow():
                with contextlib.suppress(Refusal):
                    return await self._host()

    async def _host(self) -> None:
        from highwater.hosting import run_server  # most runs need no server's code

        async with AsyncExitStack() as stack:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                url = await stack.enter_async_context(run_server(self._folder))
                write_whole(self._folder / "address", url.encode(), private=True)
            except OSError as error:
                message = f"cannot keep rooms in {self._folder}: {error.strerror}"
                raise Refusal(Code.UNAVAILABLE, message) from None
            self._hosting.push_async_exit(stack.pop_all())
        self._http.server = url

    async def _borrow(self) -> bool:
        url = _local_address(self._folder)
        if url is None or not await _answers(url):
            return False
        self._http.server = url
        return True
