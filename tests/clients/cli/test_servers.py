from contextlib import AsyncExitStack

import pytest

from highwater.cli.common import servers
from highwater.cli.common.servers import open_room, open_server
from highwater.client.network import Unreachable
from tests.support.terminal import until


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch, server):
    monkeypatch.setenv("HIGHWATER_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setattr(servers, "DEFAULT_SERVER", server.url)


async def test_a_running_server_is_preferred_to_one_inside_the_process(server):
    async with open_server(None) as found:
        assert found.key == server.url
    await server.stop()
    async with open_server(None) as found:
        assert found.is_local
        assert await found.client.games()


async def test_a_named_server_that_is_down_is_not_replaced(server):
    await server.stop()
    with pytest.raises(Unreachable, match="highwater serve"):
        async with open_server(server.url):
            pass


async def test_a_link_names_its_own_server(server):
    async with open_room(f"{server.url}/r/abcdef", "local") as (found, room):
        assert (found.key, room) == (server.url, "ABCDEF")


async def test_local_rooms_and_their_tokens_outlive_the_process():
    async with open_server("local") as first:
        ticket, _ = await first.create("pet", name="left")
    async with open_room(ticket.room, None) as (second, _):
        assert second.tickets() == [ticket]
        assert (await second.client.me(ticket.room, ticket.token)).seat == 0


async def test_a_second_terminal_shares_the_local_server_and_takes_it_over():
    async with AsyncExitStack() as first_terminal:
        first = await first_terminal.enter_async_context(open_server("local"))
        ticket, _ = await first.create("pacman-solo", name="left")
        async with (
            open_room(f"{first.client.server}/r/{ticket.room}", None) as (second, room),
            second.client.connect(room, ticket.token) as live,
        ):
            assert second.is_local
            before = live.seq
            await first_terminal.aclose()
            await until(lambda: not live.connected)
            assert await live.act(live.state["legal"][0]) == before + 1
