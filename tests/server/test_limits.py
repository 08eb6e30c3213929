"""The limits, and the checks on where a request comes from."""

import asyncio
import contextlib

import aiohttp
import msgpack
import pytest

from highwater_server.rates import Allowance
from highwater_server.settings import Limits
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import SMALL, until, wire_to


@contextlib.asynccontextmanager
async def set_up(folder, *, limits=None, **settings):
    limits = Limits(**limits or {})
    async with (
        LocalServer(folder, ManualClock(), limits=limits, channel=False, **settings) as server,
        wire_to(server.url) as wire,
    ):
        yield server, wire


async def test_a_body_over_the_limit_is_refused_whether_or_not_its_length_is_declared(wire):
    async def chunks(data):
        yield data

    fits = b'{"game": "pet"}'.ljust(256 * 1024)
    json = {"Content-Type": "application/json"}
    assert (await wire.post("/v1/rooms", data=fits, headers=json)).status == 201
    for data in (fits + b" ", chunks(fits + b" ")):
        assert (await wire.post("/v1/rooms", data=data, headers=json)).refusal == (413, "too_large")
    deep = b'{"a":' * 17 + b"1" + b"}" * 17
    assert (await wire.post("/v1/rooms", data=deep, headers=json)).refusal == (413, "too_large")


async def test_a_message_over_the_limit_closes_the_socket(wire):
    duel = await wire.duel()
    socket = await wire.enter(duel.id, binary=False)
    await socket.raw.send_str('{"type": "ping"}'.ljust(16_384))
    assert await socket.next() == {"type": "pong"}
    await socket.raw.send_str('{"type": "ping"}'.ljust(16_385))
    assert await socket.ending() == ("too_large", 1009)
    socket = await wire.enter(duel.id)
    await socket.raw.send_bytes(msgpack.packb({"type": "chat", "text": "x" * 70_000}))
    assert await socket.ending() == ("too_large", 1009)


async def test_new_rooms_are_limited_by_address_and_allowed_again_in_time(tmp_path):
    async with set_up(tmp_path, limits={"rooms_per_minute": 3}) as (server, wire):
        assert [(await wire.create(options=SMALL)).status for _ in range(3)] == [201] * 3
        refused = await wire.create(options=SMALL)
        assert (refused.refusal, refused.headers["Retry-After"]) == ((429, "rate_limited"), "20")
        await server.advance(20_000)
        assert (await wire.create(options=SMALL)).status == 201


async def test_refusals_are_limited_but_never_at_a_good_requests_cost(tmp_path):
    async with set_up(tmp_path, limits={"refusals_per_minute": 3}) as (_, wire):
        duel = await wire.duel()

        async def blunder(seat):
            body, token = {"action": "sideways"}, duel.tokens[seat]
            return (await wire.post(f"{duel.path}/actions", body, token=token)).status

        assert [await blunder(0) for _ in range(4)] == [409, 409, 409, 429]
        assert await blunder(1) == 409
        assert [(await wire.get("/nowhere")).status for _ in range(4)] == [404, 404, 404, 429]
        assert (await wire.move(duel)).status == 200
        assert (await wire.create()).status == 201


async def test_requests_in_a_game_without_turns_are_slowed_but_never_refused(server, wire):
    allowance = server.services.rates.unprompted = Allowance(server.clock, 1, 1000, "actions")
    hasty, other = [await wire.create("pet", name="owner") for _ in range(2)]

    def feed(pet):
        body = {"action": {"do": "buy", "food": 1}}
        return wire.post(f"/v1/rooms/{pet['id']}/actions", body, token=pet["token"])

    await feed(hasty)
    waiting = asyncio.create_task(feed(hasty))
    await until(lambda: allowance.wait_ms((hasty["id"], 0)) == 2000)
    assert (await feed(other)).status == 200
    assert (await wire.state(hasty["id"]))["game"]["fullness"] == 80
    await server.advance(1000)
    assert (await waiting)["seq"] == 2


async def test_guessing_a_transfer_code_is_cut_off(wire):
    duel = await wire.duel()
    code = (await wire.post(f"{duel.path}/transfer", token=duel.tokens[0]))["code"]
    for _ in range(60):
        assert (await wire.post(f"{duel.path}/claim", {"code": "wrong"})).status == 401
    assert (await wire.post(f"{duel.path}/claim", {"code": code})).status == 429


async def test_sockets_are_limited_by_address(tmp_path):
    async with set_up(tmp_path, limits={"sockets_per_address": 2}) as (server, wire):
        duel = await wire.duel()
        sockets = [await wire.enter(duel.id) for _ in range(2)]
        with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
            await wire.open(duel.id)
        assert (refused.value.status, refused.value.headers["Retry-After"]) == (429, "5")
        await sockets[0].raw.close()
        await until(lambda: len(server.services.peers.open) == 1)
        assert (await wire.enter(duel.id)).snapshot["watchers"] == 2


async def test_a_full_server_puts_idle_rooms_away_before_it_refuses(tmp_path):
    async with set_up(tmp_path, limits={"rooms_in_memory": 2}) as (server, wire):
        rooms = [(await wire.create(options=SMALL))["id"] for _ in range(3)]
        assert list(server.hub.rooms) == rooms[1:]
        watchers = [await wire.enter(room) for room in rooms[1:]]
        assert (await wire.create()).refusal == (429, "rate_limited")
        assert (await wire.state(rooms[0])).keys() == watchers[0].snapshot["state"].keys()


async def test_rate_limits_can_be_switched_off(tmp_path):
    async with set_up(tmp_path, limits={"rooms_per_minute": 1}, rate_limits=False) as (_, wire):
        assert [(await wire.create(options=SMALL)).status for _ in range(3)] == [201] * 3


@pytest.mark.parametrize(
    ("proxies", "statuses"), [((), [201, 429]), (("127.0.0.0/8",), [201, 201])]
)
async def test_a_forwarded_address_counts_only_from_a_trusted_proxy(tmp_path, proxies, statuses):
    async with set_up(tmp_path, limits={"rooms_per_minute": 1}, trusted_proxies=proxies) as (
        _,
        wire,
    ):

        async def create(forwarded):
            headers = {"X-Forwarded-For": forwarded}
            return (await wire.post("/v1/rooms", {"game": "pet"}, headers=headers)).status

        assert [await create("192.0.2.1"), await create("192.0.2.2")] == statuses
        assert await create("192.0.2.9, 192.0.2.2") == 429  # a client's own claim comes first


async def test_pages_of_other_sites_are_refused_unless_allowed(tmp_path):
    async with set_up(tmp_path, allow_origins=("https://friend.example",)) as (server, wire):
        duel = await wire.duel()
        for origin in ("https://foe.example", "null", "http://127.0.0.1:1"):
            reply = await wire.get(duel.path, headers={"Origin": origin})
            assert reply.refusal == (403, "bad_origin")
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await wire.open(duel.id, origin=origin)
        assert (await wire.enter(duel.id, origin=server.url)).snapshot["room"] == duel.id
        friend = {"Origin": "https://friend.example"}
        for method, status in (("OPTIONS", 204), ("GET", 200)):
            reply = await wire.request(method, duel.path, headers=friend)
            allowed = reply.headers["Access-Control-Allow-Origin"]
            assert (reply.status, allowed) == (status, "https://friend.example")


async def test_a_loopback_server_answers_only_to_its_own_names(tmp_path):
    async with set_up(tmp_path, public_url="https://play.example/games/") as (_, wire):
        for host, status in [
            ("localhost:1", 200),
            ("[::1]:1", 200),
            ("PLAY.example", 200),
            ("foe.example", 403),
            ("localhost.foe.example", 403),
            ("127.0.0.1@foe.example", 403),
        ]:
            assert (await wire.get("/healthz", headers={"Host": host})).status == status, host
        made = await wire.post("/games/v1/rooms", {"game": "pet"})
        assert made["url"] == f"https://play.example/games/r/{made['id']}"
