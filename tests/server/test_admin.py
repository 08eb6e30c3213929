import logging
import re

import pytest

from highwater_server.http.routes.server import all_routes
from tests.support.admin import ADMIN, administered
from tests.support.arena import accounts, next_game, with_time
from tests.support.wire import SMALL

ADMIN_ROUTES = [route for route in all_routes() if route.path.startswith("/v1/admin/")]


@pytest.fixture
async def site(tmp_path):
    async with administered(tmp_path) as both:
        yield both


@pytest.fixture
def server(site):
    return site[0]


@pytest.fixture
def wire(site):
    return site[1]


def remove(wire, room, seat, **body):
    return wire.post(f"/v1/admin/rooms/{room}/seats/{seat}/remove", body, token=ADMIN)


def close(wire, room, **body):
    return wire.post(f"/v1/admin/rooms/{room}/close", body, token=ADMIN)


async def test_no_route_opens_to_anyone_else(server, wire):
    duel, account = await wire.duel(), await wire.post("/v1/accounts", {"name": "first"})
    names = {"id": duel.id, "n": 0, "player": account["player"]["id"], "tournament": duel.id}
    assert len(ADMIN_ROUTES) >= 9
    for route in ADMIN_ROUTES:
        body = {"name": "left"} if route.handler.__name__ == "admin_make_account" else None
        for token in (None, duel.host, account["key"], ADMIN[:-1]):
            reply = await wire.request(route.method, route.path.format(**names), body, token)
            assert reply.refusal == (401, "bad_token"), route.path
        await server.advance(60_000)
    assert (await wire.state(duel.id))["status"] == "playing"


async def test_without_a_token_nobody_is_admin(tmp_path):
    async with administered(tmp_path / "other", admin_token=None) as (_, wire):
        for token in (None, "None", " "):
            reply = await wire.get("/v1/admin/rooms", token=token)
            assert reply.status == 401
            assert "--admin-token" in reply.message


async def test_guesses_are_limited_even_in_a_load_test(tmp_path):
    async with administered(tmp_path / "other", rate_limits=False) as (server, wire):
        guesses = [await wire.get("/v1/admin/rooms", token=f"guess-{n}") for n in range(11)]
        assert [reply.status for reply in guesses] == [401] * 10 + [429]
        assert (await wire.get("/v1/admin/rooms", token=ADMIN)).status == 429
        await server.advance(6000)
        for _ in range(12):
            assert (await wire.get("/v1/admin/rooms", token=ADMIN)).status == 200


async def test_rooms_are_listed_with_filters_and_in_pages(wire):
    hidden, duel = await wire.create(listed=False, options=SMALL), await wire.duel()
    pet = await wire.create("pet", name="owner", listed=False)

    async def listed(**query):
        reply = await wire.get("/v1/admin/rooms", token=ADMIN, params=query)
        return [room["id"] for room in reply["rooms"]], reply["cursor"]

    first, cursor = await listed(limit=2)
    assert first == [pet["id"], duel.id]
    assert await listed(limit=2, cursor=cursor) == ([hidden["id"]], None)
    assert await listed(listed="false", game="pacman-duel") == ([hidden["id"]], None)
    assert await listed(status="playing", listed="true") == ([duel.id], None)
    assert await listed(room=pet["id"].lower()) == ([pet["id"]], None)
    assert await listed(room="\0") == ([], None)


@pytest.mark.parametrize(
    "fields",
    [
        {"game": "pacman-duel", "name": "left", "options": SMALL},
        {"game": "pacman-arcade", "name": "left"},
        {"game": "pet", "name": "left"},
        {"game": "milhouse"},
    ],
    ids=lambda fields: fields["game"],
)
async def test_a_closed_room_shows_the_reason_and_stays_closed(server, wire, fields, caplog):
    caplog.set_level(logging.INFO)
    room = (await wire.create(**fields))["id"]
    watcher = await wire.enter(room)
    assert (await close(wire, room, reason="two\nlines")).status == 400
    assert (await close(wire, room, reason="Time for lunch")).status == 200
    assert (await watcher.next())["events"][-1]["text"].endswith(": Time for lunch")
    assert [(r.event, r.room) for r in caplog.records] == [("admin_close_room", room)]
    await server.restart()
    await server.advance(10_000)
    state = await wire.state(room)
    assert (state["result"]["reason"], state["result"]["winner"]) == ("aborted", None)
    assert (await close(wire, room)).refusal == (409, "not_playing")
    assert b"Time for lunch" in (await wire.get(f"/v1/rooms/{room}/log")).body


async def test_a_closed_simulation_does_not_repeat_and_says_so(server, wire):
    room = (await wire.create("milhouse", pace={"repeat": True}))["id"]
    watcher = await wire.enter(room)
    await close(wire, room)
    assert [["pace", "repeat"], False] in (await watcher.next())["ops"]
    await server.advance(60_000)
    assert (await wire.state(room))["next"] is None


async def test_the_channel_goes_on_after_a_closed_day(tmp_path):
    async with administered(tmp_path / "other", channel=True) as (server, wire):
        [day] = (await wire.get("/v1/rooms?channel=true"))["rooms"]
        await close(wire, day["id"])
        await server.advance(10_000)
        sequel = (await wire.state(day["id"]))["next"]
        assert (await wire.state(sequel))["status"] == "playing"


async def test_a_deleted_room_puts_everyone_out(wire):
    duel = await wire.duel()
    socket = await wire.enter(duel.id, duel.tokens[0])
    assert (await wire.delete(f"/v1/admin/rooms/{duel.id}", token=ADMIN)).status == 204
    assert await socket.ending() == ("no_such_room", 4404)
    assert (await wire.get(duel.path)).status == 404


async def test_a_player_removed_in_play_loses_and_cannot_come_back(server, wire):
    duel = await wire.duel()
    socket = await wire.enter(duel.id, duel.tokens[1])
    code = (await wire.post(f"{duel.path}/transfer", token=duel.tokens[1]))["code"]
    assert (await remove(wire, duel.id, 1, name="left")).refusal == (409, "stale")
    assert (await remove(wire, duel.id, 1, name="right")).status == 200
    assert await socket.ending() == ("bad_token", 4401)
    await server.restart()
    result = (await wire.state(duel.id))["result"]
    assert (result["reason"], result["winner"]) == ("removed", 0)
    assert (await wire.post(f"{duel.path}/rematch", token=duel.tokens[1])).status == 401
    assert (await wire.post(f"{duel.path}/claim", {"code": code})).status == 401

    assert (await remove(wire, duel.id, 0)).status == 200
    assert (await wire.state(duel.id))["result"] == result
    assert (await wire.get(f"{duel.path}/me", token=duel.tokens[0])).status == 401


async def test_a_seat_is_freed_before_play(wire):
    room = await wire.create(name="left", options=SMALL)
    assert (await remove(wire, room["id"], 1)).status == 404
    await remove(wire, room["id"], 0)
    state = await wire.state(room["id"])
    assert (state["status"], state["seats"]) == ("waiting", [None, None])


async def test_a_pet_loses_a_carer_but_never_its_owner(wire):
    pet = await wire.create("pet", name="owner", options={"carers": 3}, password="for carers")
    path = f"/v1/rooms/{pet['id']}"
    carer = await wire.post(f"{path}/seats", {"name": "carer", "password": "for carers"})
    assert "close the room" in (await remove(wire, pet["id"], 0)).message
    await remove(wire, pet["id"], 1)
    assert (await wire.get(f"{path}/me", token=carer["token"])).status == 401
    assert (await wire.get(f"{path}/me", token=pet["token"]))["seat"] == 0
    assert (await wire.state(pet["id"]))["status"] == "playing"


async def test_on_the_ladder_a_removal_is_a_loss_and_a_closed_game_is_not_rated(server, wire):
    async with accounts(server.url, "first", "second") as (first, second):
        room, _ = await with_time(server, next_game(first), next_game(second))
        refused = await wire.delete(f"/v1/admin/rooms/{room}", token=ADMIN)
        assert refused.refusal == (409, "arranged")
        await remove(wire, room, (await first.me(room, first.key)).seat)
        assert (await wire.get(f"/v1/rooms/{room}/me", token=first.key)).status == 401
        await server.hub.settle()
        assert await first.seats() == []  # no return game, to be lost as well
        room, _ = await with_time(server, next_game(first), next_game(second))
        await close(wire, room)
        await server.hub.settle()
        player = (await wire.get("/v1/me", token=first.key)).body
        assert (player["wins"], player["draws"], player["losses"]) == (0, 0, 1)
        assert (await wire.get("/v1/me/seats", token=second.key))["seats"] == []


async def test_a_tournament_goes_on_past_a_closed_game_and_a_removal(server, wire):
    async with accounts(server.url, "first", "second") as (first, second):
        cup = await wire.post(
            "/v1/tournaments", {"name": "cup", "format": "knockout"}, token=first.key
        )
        path = f"/v1/tournaments/{cup['id']}"
        for client in (first, second):
            await wire.post(f"{path}/entries", token=client.key)
        await wire.post(f"{path}/start", token=first.key)
        await close(wire, await next_game(first, cup["id"]))
        await server.hub.settle()
        room = await next_game(first, cup["id"])
        await remove(wire, room, (await first.me(room, first.key)).seat)
        await server.hub.settle()
        view = await wire.get(path)
        assert (view["tournament"]["status"], view["standings"][0]["name"]) == (
            "finished",
            "second",
        )


async def test_accounts_are_made_and_rekeyed_with_registration_closed(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    async with administered(tmp_path / "other", registration=False) as (_, wire):
        made = await wire.post("/v1/admin/accounts", {"name": "Team 3"}, token=ADMIN)
        await wire.post("/v1/admin/accounts", {"name": "other"}, token=ADMIN)
        path = f"/v1/admin/accounts/{made['player']['id']}/key"
        fresh = await wire.post(path, token=ADMIN)
        assert (await wire.get("/v1/me", token=made["key"])).status == 401
        assert (await wire.get("/v1/me", token=fresh["key"]))["name"] == "Team 3"
        await wire.delete(path, token=ADMIN)
        assert (await wire.get("/v1/me", token=fresh["key"])).status == 401
        found = await wire.get("/v1/admin/accounts?name=TEAM", token=ADMIN)
        assert found["accounts"] == [{"player": made["player"], "has_key": False}]
    assert len(caplog.records) == 4
    assert not re.search(f"hw_|{ADMIN}", str([vars(record) for record in caplog.records]))


async def test_a_room_closed_before_play_has_no_rematch(wire):
    made = await wire.post("/v1/rooms", {"game": "pacman-duel", "options": SMALL, "name": "one"})
    await close(wire, made["id"])
    closed = await wire.state(made["id"])
    reply = await wire.post(f"/v1/rooms/{made['id']}/rematch", token=made["token"])
    assert reply.refusal == (409, "not_playing")
    assert await wire.state(made["id"]) == closed
