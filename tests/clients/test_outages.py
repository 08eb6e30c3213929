"""The Python client against mock servers that move rooms, restart and answer 503."""

import asyncio
import contextlib
import types

import msgpack
import pytest
from aiohttp import web

from highwater import ArenaClient, Client, Connection, Patience, Refusal, Unreachable
from highwater.client import network
from highwater_protocol.messages import Error
from tests.clients.moving_room import SCRIPTS, End, snapshot
from tests.support.wire import until

BUSY = 503, {"error": {"code": "unavailable", "message": "moving"}}
GONE = 404, {"error": {"code": "no_such_room", "message": "no such room"}}


class Mock:
    """Gives `replies` in order, the last for ever. It can stop, and start on the same port."""

    def __init__(self):
        self.end, self.replies, self.keys, self.port = End(), [], [], 0

    async def start(self):
        app = web.Application()
        app.router.add_get("/v1/rooms/R/ws", self._socket)
        app.router.add_route("*", "/{path:.*}", self._reply)
        self._runner = web.AppRunner(app)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}"

    async def stop(self):
        await self._runner.cleanup()

    async def _reply(self, request):
        self.keys.append(request.headers.get("Idempotency-Key"))
        status, body = self.replies.pop(0) if self.replies[1:] else self.replies[0]
        return web.Response(status=status, body=msgpack.packb(body))

    async def _socket(self, request):
        peer = web.WebSocketResponse()
        await peer.prepare(request)
        self.end.write, self.end.close = peer.send_bytes, lambda code: peer.close(code=code)
        async for frame in peer:
            self.end.receive(frame.data)
        return peer


@pytest.fixture
async def mock():
    await (made := Mock()).start()
    yield made
    await made.stop()


@pytest.fixture
def pauses(monkeypatch):
    """The client's waits between tries, which pass at once. `after(s, task)` runs on their time."""

    class Pauses(list):
        due = None

        def after(self, seconds, task):
            self.due = sum(self) + seconds, task

        async def sleep(self, seconds):
            self.append(seconds)
            if self.due and sum(self) > self.due[0]:
                task, self.due = self.due[1], None
                await task()

    made = Pauses()
    monkeypatch.setattr(network, "asyncio", types.SimpleNamespace(sleep=made.sleep))
    monkeypatch.setattr(network, "time", types.SimpleNamespace(monotonic=lambda: sum(made)))
    return made


@contextlib.asynccontextmanager
async def seated(mock, client):
    greeting = asyncio.create_task(mock.end.greet(0, 0))
    async with client.connect("R", "token") as room:
        await greeting
        yield room


@pytest.mark.parametrize("script", SCRIPTS)
async def test_each_action_gets_its_own_answer_when_the_room_moves(mock, pauses, script):
    async def outcome(action):
        try:
            await room.act(action)
        except Refusal as refusal:
            return refusal.code
        return "applied"

    async with Client(mock.url) as client, seated(mock, client) as room, asyncio.timeout(20):
        updates = []
        room.listen(updates.append)
        await script(mock.end, lambda action: asyncio.create_task(outcome(action)))
        assert room.state["count"] == room.seq
        assert not [update for update in updates if isinstance(update, Error)]
        assert all(0.125 <= pause <= 0.25 for pause in pauses)


async def test_a_snapshot_that_nobody_asked_for_corrects_the_clock_and_nothing_else(mock):
    async with Client(mock.url) as client, seated(mock, client) as room:
        updates = []
        room.listen(updates.append)
        await mock.end.send(snapshot(0, 0, elapsed_ms=500_000))
        await until(lambda: updates)
        assert room.clock.elapsed_ms >= 500_000
        assert not [update for update in updates if isinstance(update, Connection)]


async def test_a_request_rides_out_503s_and_refused_connections_under_one_key(mock, pauses):
    async def come_back():
        mock.replies = [(201, {"seat": 1, "token": "t"})]
        await mock.start()

    async def go_down():
        await mock.stop()
        pauses.after(15 - sum(pauses), come_back)

    mock.replies = [BUSY]
    pauses.after(2, go_down)
    async with Client(mock.url) as client:
        assert (await client.join("R", "name")).seat == 1
    assert sum(pauses) > 15
    assert len(mock.keys) > 3
    assert len(set(mock.keys) - {None}) == 1


async def test_a_request_gives_up_in_the_end(mock, pauses):
    mock.replies = [BUSY]
    async with Client(mock.url) as client:
        with pytest.raises(Refusal, match="moving"):
            await client.games()
        assert 20 <= sum(pauses) <= 25
        await mock.stop()
        with pytest.raises(Unreachable):
            await client.games()
        assert 40 <= sum(pauses) <= 50
    await mock.start()


async def test_a_step_is_not_sent_twice_and_a_repeated_delete_is_no_failure(mock, pauses):
    async with Client(mock.url) as client:
        mock.replies = [BUSY]
        with pytest.raises(Refusal, match="moving"):
            await client.control("R", "token", "step")
        assert len(mock.keys) == 1
        mock.replies = [BUSY, GONE]
        await client.delete_room("R", "token")
        with pytest.raises(Refusal, match="no such room"):
            await client.delete_room("R", "token")


@pytest.mark.parametrize("tournament", [None, "CUP"])
async def test_arranged_games_and_the_way_into_them_outlast_an_outage(mock, pauses, tournament):
    mock.replies = [*[BUSY] * 40, (200, {"room": "R"})]
    async with ArenaClient(mock.url, "key") as client:
        async with contextlib.aclosing(client.arranged_games(tournament)) as games:
            assert await anext(games) == "R"
        assert sum(pauses) > 2 * Patience().outage_s
        await mock.stop()
        pauses.after(15, mock.start)
        async with seated(mock, client) as room:
            assert room.connected
