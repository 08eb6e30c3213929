"""One address can take neither all the memory nor all the steps, nor guess codes for free."""

import contextlib

from highwater_server.settings import Limits
from tests.server.test_simulations import ENDLESS
from tests.support.arena import accounts, next_game, with_time
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import SMALL, wire_to

SLOW = {"game": "milhouse", "pace": {"steps_per_s": 0.1}}
FAST = {"game": "milhouse", "options": ENDLESS, "pace": {"steps_per_s": 1000}}


@contextlib.asynccontextmanager
async def behind_a_proxy(folder, **limits):
    settings = {"limits": Limits(**limits), "channel": False, "trusted_proxies": ("127.0.0.1",)}
    async with (
        LocalServer(folder, ManualClock(), **settings) as server,
        wire_to(server.url) as wire,
    ):
        yield server, wire


def make(wire, host, body):
    return wire.post("/v1/rooms", body, headers={"X-Forwarded-For": f"192.0.2.{host}"})


async def test_abandoned_simulations_leave_space_for_others_and_for_the_ladder(tmp_path):
    async with behind_a_proxy(tmp_path, rooms_in_memory=10) as (server, wire):
        paused = await make(wire, 1, SLOW | {"pace": {"paused": True}})
        assert [(await make(wire, 1, SLOW)).status for _ in range(9)] == [201] * 8 + [429]
        await server.restart()
        await server.advance(2000)
        assert "this address" in (await make(wire, 1, SLOW)).message
        control = f"/v1/rooms/{paused['id']}/control"
        assert (
            await wire.post(control, {"do": "resume"}, token=paused["host_token"])
        ).status == 429
        assert [(await make(wire, n, SLOW)).status for n in (2, 3, 4)] == [201, 201, 429]
        async with accounts(server.url, "ann", "bob") as players:
            first, second = await with_time(server, *map(next_game, players))
        assert first == second is not None


async def test_addresses_share_the_steps_equally(tmp_path):
    async with behind_a_proxy(tmp_path, steps_per_s=250) as (server, wire):
        rooms = [await make(wire, host, FAST) for host in (1, 1, 1, 1, 2)]
        await server.advance(1000)
        *many, one = [(await wire.state(room["id"]))["game"]["step"] for room in rooms]
        assert one > 100
        assert abs(sum(many) - one) <= 2


async def test_played_games_leave_steps_for_a_simulation_and_wait_once_deserted(tmp_path):
    board = "#######\n#a    #\n#.    #\n#######"
    async with behind_a_proxy(tmp_path, steps_per_s=10) as (server, wire):
        body = {"game": "pacman-arcade", "name": "me", "options": {"board": board}}
        played = [await make(wire, 1, body) for _ in range(3)]
        for room in played:
            path = f"/v1/rooms/{room['id']}/actions"
            assert (await wire.post(path, {"action": "right"}, token=room["token"])).status == 200
        day = await make(wire, 1, FAST)
        await server.advance(10_000)
        assert (await wire.state(day["id"]))["game"]["step"] >= 45
        await server.advance(40_000)
        assert not (await wire.state(played[0]["id"]))["paused"]
        await server.advance(15_000)
        assert [(await wire.state(room["id"]))["paused"] for room in played] == [False, True, True]


async def test_past_the_limit_a_right_code_looks_like_a_wrong_one_to_a_stranger(tmp_path):
    async with behind_a_proxy(tmp_path, refusals_per_minute=3) as (server, wire):
        known, hidden = await wire.duel(), await wire.create(name="me", options=SMALL)
        path = f"/v1/rooms/{hidden['id']}"
        for code in ("BBBBBB", "BBBBBB", "CCCCCC"):
            assert (await wire.get(f"/v1/rooms/{code}")).status == 404
        assert await (await wire.open("DDDDDD")).ask(type="hello")
        wrong = await wire.get("/v1/rooms/FFFFFF")
        for asked in (path, f"{path}/replay", f"/v1/qr.svg?room={hidden['id']}"):
            for token in (None, known.host):
                assert (await wire.get(asked, token=token)).body == wrong.body
        socket = await wire.open(hidden["id"])
        await socket.send(type="hello")
        assert await socket.ending() == ("rate_limited", 1013)
        assert (await wire.get(path, headers={"X-Forwarded-For": "192.0.2.1"})).status == 200
        assert (await wire.get(known.path)).status == 200
        assert (await wire.enter(hidden["id"], hidden["token"])).snapshot["seat"] == 0
        await server.advance(20_000)
        assert (await wire.get("/v1/rooms/BBBBBB")).status == 404
