import asyncio
import socket

import msgpack
import pytest
from aiohttp import web

from highwater import Client, Connection, Patience, Refusal, Unreachable
from highwater.client.network import retry_delay
from highwater.client.rest import split_invite
from highwater_protocol.messages import Diff
from tests.support.relay import Relay
from tests.support.wire import until

BRISK = Patience(first_retry_s=0.01, longest_retry_s=0.05)


@pytest.fixture
async def client(server):
    async with Client(server.url, patience=BRISK) as opened:
        yield opened


async def play_out(room):
    while (await room.wait_for(lambda state: room.my_turn or state["result"]))["result"] is None:
        await room.act(room.state["legal"][room.seq % len(room.state["legal"])])


async def test_two_mirrors_play_a_duel_through_a_restart(server, wire, client):
    duel = await wire.duel()
    async with (
        client.connect(duel.id, duel.tokens[0]) as left,
        client.connect(duel.id, duel.tokens[1]) as right,
    ):
        playing = asyncio.gather(play_out(left), play_out(right))
        await left.wait_for(lambda _: left.seq >= 10)
        await server.restart()
        await playing
        assert left.state == right.state == await wire.state(duel.id)


@pytest.mark.parametrize("applied", [False, True], ids=["the act is lost", "its answer is lost"])
async def test_an_unanswered_action_takes_effect_once(server, wire, applied):
    duel = await wire.duel()
    async with Relay(server.port) as relay, Client(relay.url, patience=BRISK) as client:
        async with client.connect(duel.id, duel.tokens[0]) as room:
            relay.stall(replies_only=applied)
            acting = asyncio.create_task(room.act(room.state["legal"][0]))
            await wire.get(f"{duel.path}?after={int(applied)}")
            relay.cut()
            assert await acting == 2
        assert (await client.me(duel.id, duel.tokens[0])).last_id == 1


async def test_a_link_that_goes_silent_is_noticed_and_replaced(server, wire):
    assert 2 * Patience().silence_s + Patience().longest_retry_s < 45
    duel = await wire.duel()
    patience = Patience(silence_s=0.2, first_retry_s=0.01)
    async with (
        Relay(server.port) as relay,
        Client(relay.url, patience=patience) as client,
        client.connect(duel.id, duel.tokens[1]) as room,
    ):
        updates = []
        room.listen(updates.append)
        relay.stall()
        await wire.move(duel)
        await room.wait_for(lambda _: room.my_turn)
        changes = [update for update in updates if isinstance(update, Connection)]
        assert changes[:2] == [Connection(False), Connection(True)]


async def test_a_player_under_a_clock_notices_silence_sooner_than_a_spectator(wire, client):
    duel = await wire.duel()
    async with (
        client.connect(duel.id, duel.tokens[0]) as player,
        client.connect(duel.id) as watcher,
    ):
        haste = player._patience()
        assert 2 * player._silence_s() + 2 * haste.first_retry_s + haste.connect_s < 9
        assert watcher._silence_s() == Patience().silence_s


async def test_a_replaced_client_is_told_and_does_not_come_back(wire, client):
    duel = await wire.duel()
    async with (
        client.connect(duel.id, duel.tokens[0]) as first,
        client.connect(duel.id, duel.tokens[0]) as second,
    ):
        with pytest.raises(Refusal) as told:
            async for _ in first.updates():
                pass
        assert told.value.code == "replaced"
        assert first._follower.done()
        assert await second.act(second.state["legal"][0]) == 2


async def test_an_expired_room_gives_a_plain_message_and_no_retries(server, wire):
    url = (await wire.create())["url"]
    await server.advance(86_400_000)
    async with Relay(server.port) as relay, Client(relay.url, patience=BRISK) as client:
        with pytest.raises(Refusal, match=r"no such room.*expired"):
            async with client.connect(url):
                pass
        assert relay.connections == 1


def test_retries_back_off_with_jitter_up_to_a_ceiling():
    delays = [{retry_delay(Patience(), count) for _ in range(50)} for count in (0, 2, 4, 9999)]
    assert all(len(spread) == 50 for spread in delays)
    assert max(delays[0]) < min(delays[1]) < max(delays[1]) < min(delays[2])
    assert max(delays[0]) <= 0.25
    assert 2.5 <= min(delays[3]) < max(delays[3]) <= 5


async def test_a_repeated_diff_is_ignored_and_a_gap_brings_a_snapshot(aiohttp_server):
    def snapshot(seq, log):
        fixed = {"room": "R", "game": "g", "seat": None, "last_id": None, "later_field": 1}
        return {"type": "snapshot", "seq": seq, "state": {"log": log}, **fixed}

    def diff(seq):
        return {"type": "diff", "seq": seq, "ops": [[["log", seq - 1], seq]]}

    heard = []
    script = {
        "hello": [snapshot(0, [])],
        "chat": [diff(1), diff(1), {"type": "later_message"}, diff(3), diff(4)],
        "sync": [snapshot(4, [1, 2, 3, 4]), diff(5)],
    }

    async def serve(request):
        peer = web.WebSocketResponse()
        await peer.prepare(request)
        async for frame in peer:
            heard.append(msgpack.unpackb(frame.data)["type"])
            for message in script[heard[-1]]:
                await peer.send_bytes(msgpack.packb(message))
        return peer

    app = web.Application()
    app.router.add_get("/v1/rooms/R/ws", serve)
    mock = await aiohttp_server(app)
    async with Client(str(mock.make_url("/"))) as client, client.connect("R") as room:
        applied = []
        room.listen(lambda update: isinstance(update, Diff) and applied.append(update.seq))
        await room.say("begin")
        await until(lambda: room.seq == 5)
    assert (applied, room.state) == ([1, 5], {"log": [1, 2, 3, 4, 5]})
    assert heard == ["hello", "chat", "sync"]


async def test_a_refused_action_raises_and_the_next_still_works(wire, client):
    duel = await wire.duel()
    async with client.connect(duel.id, duel.tokens[0]) as room:
        for action, code in (("sideways", "illegal_action"), ("x" * 20_000, "too_large")):
            with pytest.raises(Refusal) as refused:
                await room.act(action)
            assert refused.value.code == code
        assert await room.act(room.state["legal"][0]) == 2


async def test_one_client_holds_more_sockets_than_aiohttp_allows_by_default(wire, client):
    duel = await wire.duel()

    async def watch():
        async with client.connect(duel.id) as room:
            await everyone.wait()
            return room.seq

    everyone = asyncio.Barrier(110)
    assert await asyncio.gather(*(watch() for _ in range(110))) == [1] * 110


async def test_no_server_gives_a_sentence_and_a_suggestion():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with Client(f"127.0.0.1:{unused.getsockname()[1]}") as client:
            with pytest.raises(Unreachable, match="highwater serve"):
                await client.games()


@pytest.mark.parametrize(
    ("room", "parts"),
    [
        (" bcd234 ", (None, "BCD234")),
        ("http://host:8717/r/bcd234", ("http://host:8717", "BCD234")),
        ("https://host/games/r/BCD234/#move=x", ("https://host/games", "BCD234")),
        ("host:8717/r/BCD234", ("http://host:8717", "BCD234")),
    ],
)
def test_an_invite_names_its_server_and_room(room, parts):
    assert split_invite(room) == parts
