"""No address can fill the disk, and what is deleted stops counting."""

import random

import pytest

from highwater_server.settings import Limits
from highwater_server.store.interface import Space
from tests.support.admin import ADMIN, administered
from tests.support.arena import TINY, accounts, next_game, resign

BOARD = "P+++\n++++\n+++Q\n"
ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}
CHECK_MS = 5000


def long_taunts():
    noise = random.Random(1)
    return {"taunts": [noise.randbytes(100).hex() for _ in range(200)]}


def limited(tmp_path, **limits):
    return administered(tmp_path, limits=Limits(**limits), trusted_proxies=("127.0.0.1",))


async def ask_for_rematch(wire, duel):
    await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    return [await wire.post(f"{duel.path}/rematch", token=token) for token in duel.tokens][-1]


async def test_an_address_past_its_bytes_gets_no_room_until_it_deletes_one(tmp_path):
    async with limited(tmp_path, stored_bytes_per_address=30_000) as (server, wire):
        duel, large = await wire.duel(), await wire.create("milhouse", options=long_taunts())
        await server.restart()
        refused = await wire.create()
        assert refused.refusal == (429, "rate_limited")
        assert "30,000 bytes" in refused.message
        assert (await wire.move(duel)).status == 200
        assert (await ask_for_rematch(wire, duel)).status == 429
        other = await wire.post("/v1/rooms", {"game": "pacman-duel"}, headers=ELSEWHERE)
        assert other.status == 201
        await wire.delete(f"/v1/rooms/{large['id']}", token=large["host_token"])
        assert (await ask_for_rematch(wire, duel))["next"]


async def test_a_boards_padding_takes_next_to_no_space(tmp_path):
    async with limited(tmp_path, stored_bytes_per_address=10_000) as (server, wire):
        duel = await wire.duel(options={"board": BOARD.ljust(199_000)})
        await server.restart()
        assert (await ask_for_rematch(wire, duel))["next"]


async def test_rooms_stop_growing_at_twice_the_budget(tmp_path):
    async with limited(tmp_path, stored_bytes_per_address=10_000) as (server, wire):
        pet, duel = await wire.create("pet", name="owner"), await wire.duel()
        options, pace = long_taunts(), {"paused": True}
        large = await wire.create("milhouse", options=options, pace=pace)
        path = f"/v1/rooms/{large['id']}"
        for _ in range(256):
            await wire.post(f"{path}/control", {"do": "pause"}, token=large["host_token"])
        await server.advance(CHECK_MS)
        assert (await wire.state(duel.id))["result"]["reason"] == "aborted"
        nap = (f"/v1/rooms/{pet['id']}/actions", {"action": {"do": "sleep"}})
        assert (await wire.post(*nap, token=pet["token"])).refusal == (429, "rate_limited")
        await wire.delete(path, token=large["host_token"])
        await server.advance(CHECK_MS)
        assert (await wire.post(*nap, token=pet["token"])).status == 200


async def test_rematches_count_towards_rooms_per_minute(tmp_path):
    async with limited(tmp_path, rooms_per_minute=1) as (server, wire):
        duel = await wire.duel()
        assert (await ask_for_rematch(wire, duel)).refusal == (429, "rate_limited")
        await server.advance(60_000)
        assert (await ask_for_rematch(wire, duel))["next"]


async def begin(players):
    cup = await players[0].create_tournament("Cup", options=TINY, show_up_s=600)
    for player in players:
        await player.enter(cup.id)
    return (await players[0].start_tournament(cup.id)).id


async def test_a_tournament_waits_for_its_organisers_rooms_per_minute(tmp_path):
    async with (
        limited(tmp_path, rooms_per_minute=2) as (server, wire),
        accounts(server.url, *"abcdef") as players,
    ):
        await begin(players)
        for rooms in (2, 3):
            await server.hub.settle()
            assert len((await wire.get("/v1/rooms"))["rooms"]) == rooms
            await server.advance(31_000)


async def test_a_deleted_tournaments_rooms_can_be_deleted_and_expire(tmp_path):
    async with (
        limited(tmp_path, finished_s=100) as (server, wire),
        accounts(server.url, "a", "b") as players,
    ):
        cup, rooms = await begin(players), []
        for _ in range(2):
            rooms.append(await next_game(players[0], cup))
            await resign(players[0], rooms[-1])
            await server.hub.settle()
        first = f"/v1/admin/rooms/{rooms[0]}"
        assert (await wire.delete(first, token=ADMIN)).refusal == (409, "arranged")
        await players[0].delete_tournament(cup)
        assert (await wire.delete(first, token=ADMIN)).status == 204
        await server.restart()
        assert (await wire.get(f"/v1/rooms/{rooms[1]}")).status == 200
        await server.advance(600_000)
        assert (await wire.get(f"/v1/rooms/{rooms[1]}")).status == 404
        assert await server.hub.store.documents("rooms-of/", "rooms-of/~", 9) == []


@pytest.mark.parametrize(("disk", "spare"), [(10**12, 2**28), (10**8, 10**7)])
async def test_a_filling_disk_is_warned_of_and_then_kept_for_games_under_way(
    tmp_path, caplog, disk, spare
):
    async def with_free(free):
        async def space():
            return Space(1000, free, disk)

        server.hub.store.space = space
        await server.advance(CHECK_MS)
        events = [getattr(record, "event", "") for record in caplog.records]
        return (await wire.create()).status, [each for each in events if each.startswith("space")]

    async with limited(tmp_path) as (server, wire):
        duel = await wire.duel()
        assert await with_free(2 * spare) == (201, [])
        assert await with_free(spare) == (201, ["space_low"])
        assert await with_free(spare - 1) == (503, ["space_low"])
        assert (await wire.move(duel)).status == 200
        assert b"highwater_database_bytes 1000" in (await wire.get("/metrics")).body
        assert await with_free(disk) == (201, ["space_low", "space_again"])
