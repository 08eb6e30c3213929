"""The client behind a proxy. Only the test's own proxy knows where `games.test` is."""

import asyncio
import base64
import contextlib
from urllib.parse import urlsplit

import pytest

from highwater import Client, Refusal
from highwater.client.proxies import proxy_for
from tests.support.servers import LocalServer

SITE = "http://games.test"
LOGIN = f"Proxy-Authorization: Basic {base64.b64encode(b'pupil:p@ss').decode()}"


async def pipe(reader, writer):
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        while data := await reader.read(65536):
            writer.write(data)


@pytest.fixture
async def proxy(tmp_path, monkeypatch):
    """Gives its address, the first line of each connection, and the server behind it."""
    asked = []

    async def serve(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        asked.append(head.decode().partition(" HTTP/")[0])
        if LOGIN.encode() not in head:
            writer.write(b"HTTP/1.1 407 Log in\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            writer.close()
            return
        answers, onward = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        onward.write(head)
        await asyncio.gather(pipe(reader, onward), pipe(answers, writer))

    async with (
        LocalServer(tmp_path / "data", public_url=SITE) as server,
        await asyncio.start_server(serve, "127.0.0.1") as listening,
    ):
        address = f"127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        monkeypatch.setenv("http_proxy", f"http://pupil:p%40ss@{address}")
        yield address, asked, server


async def test_requests_sockets_and_the_feed_go_through_the_proxy(proxy, tmp_path, monkeypatch):
    _, asked, _ = proxy
    (tmp_path / "netrc").write_text("default login someone password else")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    async with Client(SITE) as client:
        room = await client.create_room("pacman-solo", name="left")
        async with client.connect(room.id, room.token) as live:
            await live.act(live.state["legal"][0])
            async with contextlib.aclosing(client.feed({room.id: room.token})) as feed:
                assert await anext(feed) is not None
            assert (await client.me(room.id, room.token)).last_id == 1
    assert asked[0] == f"POST {SITE}/v1/rooms"
    assert f"GET {SITE}/v1/feed" in asked


async def test_loopback_is_direct(proxy):
    _, asked, server = proxy
    async with Client(server.url) as client:
        assert await client.games()
    assert asked == []


@pytest.mark.parametrize(
    ("scheme", "first_line"),
    [("http", f"GET {SITE}/v1/games"), ("https", "CONNECT games.test:443")],
)
async def test_a_proxy_that_refuses_is_named(proxy, monkeypatch, scheme, first_line):
    address, asked, _ = proxy
    monkeypatch.setenv(f"{scheme}_proxy", f"pupil:wrong@{address}")
    async with Client(f"{scheme}://games.test") as client:
        with pytest.raises(Refusal, match=f"407; .* proxy {address}, .* no_proxy") as refusal:
            await client.games()
    assert "wrong" not in str(refusal.value)
    assert asked == [first_line]


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [
        *((host, True) for host in ("localhost:1", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0")),
        *((host, True) for host in ("school.test", "www.school.test:80", "192.168.3.4:8717")),
        *((host, False) for host in ("preschool.test", "192.0.2.1", "localhost.test")),
    ],
)
def test_what_is_reached_directly(monkeypatch, host, is_direct):
    monkeypatch.setenv("HTTP_PROXY", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", ".school.test, 192.168.0.0/16")
    assert proxy_for(f"http://{host}") == (None if is_direct else "http://proxy.test:3128")


@pytest.mark.parametrize("value", ["socks5://a:secret@proxy.test", "proxy.test:port", "http://"])
def test_an_unusable_proxy_is_refused_only_where_it_is_needed(monkeypatch, value):
    monkeypatch.setenv("http_proxy", value)
    assert proxy_for("http://127.0.0.1") is None
    with pytest.raises(Refusal, match=r"^http_proxy is not an HTTP proxy's"):
        proxy_for(SITE)
