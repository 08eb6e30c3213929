import asyncio
import contextlib
import time
from types import SimpleNamespace

from highwater.terminal import steering
from tests.support.terminal import known_server, start, visiting

ONE_WAY_S = 0.1
LONG_CORRIDOR = "\n".join(["P" + " +" * 59, *["X" + " X" * 59] * 4])


@contextlib.asynccontextmanager
async def slow_link(port):
    async def carry(reader, writer):
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            while data := await reader.read(65536):
                await asyncio.sleep(ONE_WAY_S)
                writer.write(data)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    relay = await asyncio.start_server(connect, "127.0.0.1", 0)
    with contextlib.closing(relay):
        yield f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}"


async def test_a_key_held_over_a_slow_link_stops_when_it_is_let_go(
    server, known, tmp_path, monkeypatch
):
    # The keyboard's own time: a busy test machine must not make a held key look like taps.
    keyboard = SimpleNamespace(now=0.0)
    monkeypatch.setattr(steering, "time", SimpleNamespace(monotonic=lambda: keyboard.now))
    visit = await start(known, "solo", board=LONG_CORRIDOR)
    async with (
        slow_link(server.port) as url,
        known_server(url, tmp_path / "far") as far,
        visiting(far, visit) as screen,
    ):
        await screen.sees("Your turn")
        live, release_at = screen.room.live, time.monotonic() + 3
        while time.monotonic() < release_at:
            keyboard.now += 1 / 30
            screen.tap("right")
            await asyncio.sleep(1 / 30)
        await screen.pilot.pause()
        at_release = live.seq
        for _ in range(30):  # into a wall
            keyboard.now += 1 / 30
            if live.seq > at_release:
                screen.tap("up")
            await asyncio.sleep(1 / 30)
        assert live.state["game"]["players"][0]["pos"][1] > 1
        assert (await known.client.room(visit.room)).seq <= at_release + 1
        assert not screen.app.screen.query("Toast")
