"""Strangers who ask for a game are paired by the server."""

import asyncio

import pytest

from tests.support.arena import accounts
from tests.support.wire import SMALL, until


def queued(server):
    tickets = server.services.quick_match._tickets.values()
    return sum(bool(each.is_queued and each.present()) for each in tickets)


async def waiting(server, request):
    before, task = queued(server), asyncio.create_task(request)
    await until(lambda: queued(server) > before)
    return task


async def test_a_crowd_is_paired_off_in_rooms_of_its_own(wire):
    friends = await wire.create(name="host", options=SMALL)
    found = await asyncio.gather(*(wire.seek(f"player {n}") for n in range(12)))
    assert len({(each["room"], each["seat"]) for each in found}) == 12
    assert len({each["room"] for each in found}) == 6
    for n, each in enumerate(found):
        me = await wire.get(f"/v1/rooms/{each['room']}/me", token=each["token"])
        assert (await wire.state(each["room"]))["seats"][me["seat"]]["name"] == f"player {n}"
    assert (await wire.state(friends["id"]))["status"] == "waiting"


@pytest.mark.parametrize(("name", "other"), [("ann", "ann 2"), ("a" * 32, "a" * 30 + " 2")])
async def test_namesakes_are_told_apart(wire, name, other):
    found, _ = await asyncio.gather(*(wire.seek(name, ticket=each * 16) for each in "xy"))
    assert [seat["name"] for seat in (await wire.state(found["room"]))["seats"]] == [name, other]


async def test_a_ticket_gets_the_same_seat_again_after_a_restart(wire, server):
    first, _ = await asyncio.gather(wire.seek("one"), wire.seek("two"))
    await server.restart()
    assert (await wire.seek("one")).body == first.body


async def test_nobody_is_paired_with_someone_who_has_left(wire, server):
    (await waiting(server, wire.seek("gone"))).cancel()
    await until(lambda: not queued(server))
    second = await waiting(server, wire.seek("second"))
    assert (await wire.seek("gone"))["room"] == (await second)["room"]


async def test_two_tabs_and_two_devices_of_one_player_never_meet(wire, server):
    async with accounts(server.url, "one") as (one,):
        requests = [await waiting(server, wire.seek(name, one.key)) for name in ("phone", "laptop")]
        requests.append(asyncio.create_task(wire.seek("phone", one.key)))
        await until(lambda: sum(server.services.rates._held.values()) == 3)
        room = (await wire.seek("stranger"))["room"]
        assert [(await requests[n])["room"] for n in (0, 2)] == [room, room]
        assert [seat.room for seat in await one.seats()] == [room]
        await server.advance(25_000)
        assert (await requests[1])["room"] is None


async def test_a_game_for_four_waits_for_four_and_someone_who_never_moves_forfeits(wire, server):
    terms = {"game": "pacman-capture", "preset": "two-teams"}
    found = await asyncio.gather(*(wire.seek(name, **terms) for name in "abcd"))
    [room] = {each["room"] for each in found}
    await server.advance(60_000)
    assert (await wire.state(room))["result"]["reason"] == "no_show"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"game": "pet"}, "several play in turns"),
        ({"preset": "huge"}, 'no preset "huge"'),
        ({"ticket": "short"}, "ticket"),
    ],
)
async def test_a_search_that_cannot_work_is_refused(wire, fields, words):
    assert words in (await wire.seek("one", **fields)).message
