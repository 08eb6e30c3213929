"""Making, listing, reading and deleting rooms."""

import asyncio
import json

import msgpack
import pytest

from highwater_games.registry import game_names
from highwater_protocol.ops import apply_ops
from tests.support.wire import SMALL, until


async def test_a_new_room_waits_for_its_seats(wire):
    made = await wire.create(name="left")
    assert made.status == 201
    assert made["url"] == f"{wire.url}/r/{made['id']}"
    assert (made["seat"], made["warnings"]) == (0, [])
    room = await wire.get(f"/v1/rooms/{made['id'].lower()}")
    game = room["state"].pop("game")
    assert room["state"] == {
        "status": "waiting",
        "seats": [{"name": "left", "bot": False}, None],
        "turn": None,
        "legal": None,
        "paused": False,
        "result": None,
        "next": None,
    }
    assert (len(game["board"]), len(game["board"][0])) == (30, 20)
    assert (room["seq"], room["custom"], room["options"]["obstacles"]) == (0, False, 150)


@pytest.mark.parametrize(
    "fields", [{"seed": 0}, {"options": SMALL}, {"options": {"obstacles": 151}}]
)
async def test_a_chosen_seed_or_rule_makes_a_room_custom(wire, fields):
    made = await wire.create(**fields)
    assert "token" not in made.body
    assert (await wire.get(f"/v1/rooms/{made['id']}"))["custom"]


@pytest.mark.parametrize("game", game_names())
async def test_spelling_out_the_usual_options_does_not(wire, game):
    usual = await wire.get(f"/v1/rooms/{(await wire.create(game))['id']}")
    spelt_out = await wire.create(game, options=usual["options"])
    assert (await wire.get(f"/v1/rooms/{spelt_out['id']}"))["custom"] is False


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "game is required"),
        ({"game": "chess"}, "pacman-duel"),
        ({"game": "pacman-duel", "colour": 1}, "colour"),
        ({"game": "pacman-duel", "options": {"rows": "9"}}, "options.rows"),
        ({"game": "pacman-duel", "options": {"rows": 101}}, "to 100"),
        ({"game": "pacman-duel", "seed": 2**53}, "2^53"),
        ({"game": "pacman-duel", "name": "x" * 33}, "name"),
        ({"game": "pacman-duel", "pace": {}}, "pace"),
        ({"game": "pacman-duel", "clock": {"move_s": 0, "bank_s": 0}}, "clock"),
        ({"game": "milhouse", "clock": {}}, "clock"),
        ({"game": "milhouse", "name": "me"}, "no seats"),
        ({"game": "milhouse", "pace": {"steps_per_s": 1001}}, "pace.steps_per_s"),
        ({"game": "pet", "options": {"carers": 1}}, "password"),
    ],
)
async def test_a_bad_request_names_its_fault_and_makes_nothing(wire, body, named):
    before = await wire.get("/v1/rooms")
    reply = await wire.post("/v1/rooms", body)
    assert reply.refusal == (400, "bad_request")
    assert named in reply.message
    assert (await wire.get("/v1/rooms")).body == before.body


async def test_every_failure_has_the_same_form(wire):
    assert (await wire.get("/nowhere%0A")).refusal == (404, "not_found")
    assert (await wire.get("/static/../pyproject.toml")).refusal == (404, "not_found")
    assert (await wire.get("/v1/rooms/BCDFGH")).refusal == (404, "no_such_room")
    assert (await wire.get("/v1/rooms/%00")).refusal == (404, "no_such_room")
    assert (await wire.get("/v1/rooms?colour=red")).refusal == (400, "bad_request")
    assert (await wire.get("/v1/rooms/BCDFGH/ws")).refusal == (400, "bad_request")
    assert (await wire.request("PUT", "/v1/rooms")).refusal == (405, "method_not_allowed")
    assert (await wire.post("/v1/rooms", data="game=pet")).refusal == (
        415,
        "unsupported_media_type",
    )


async def test_msgpack_is_read_and_written_on_request(wire):
    headers = dict.fromkeys(["Content-Type", "Accept"], "application/msgpack")
    reply = await wire.post("/v1/rooms", data=msgpack.packb({"game": "pet"}), headers=headers)
    assert msgpack.unpackb(reply.body)["warnings"] == []


async def test_the_lobby_filters_and_pages_newest_first(wire):
    ids = [(await wire.create(options=SMALL))["id"] for _ in range(5)]
    playing = await wire.duel()
    await wire.create(listed=False)
    seen, cursor = [], ""
    while cursor is not None:
        page = await wire.get(f"/v1/rooms?game=pacman-duel&status=waiting&limit=2{cursor}")
        seen.append([room["id"] for room in page["rooms"]])
        cursor = page["cursor"] and f"&cursor={page['cursor']}"
    assert seen == [[ids[4], ids[3]], [ids[2], ids[1]], [ids[0]]]
    await wire.enter(playing.id)
    [room] = (await wire.get("/v1/rooms?game=pacman-duel&status=playing"))["rooms"]
    assert (room["id"], room["watchers"], room["seats"][1]["name"]) == (playing.id, 1, "right")


async def test_a_long_poll_ends_at_the_next_state_or_after_25_seconds(server, wire):
    duel = await wire.duel()
    room = server.hub.rooms[duel.id]
    assert (await wire.get(f"{duel.path}?after=0"))["seq"] == 1
    poll = asyncio.create_task(wire.get(f"{duel.path}?after=1"))
    await until(lambda: room.audience)
    await wire.move(duel)
    assert (await poll)["seq"] == 2
    poll = asyncio.create_task(wire.get(f"{duel.path}?after=2"))
    await until(lambda: room.audience)
    await server.advance(24_999)
    assert room.audience
    await server.advance(1)
    assert (await poll)["seq"] == 2


async def test_only_the_host_deletes_a_room(wire):
    duel = await wire.duel()
    socket = await wire.enter(duel.id)
    assert (await wire.delete(duel.path, token=duel.tokens[0])).refusal == (401, "bad_token")
    assert (await wire.delete(duel.path, token=duel.host)).status == 204
    assert await socket.ending() == ("no_such_room", 4404)
    assert (await wire.get(duel.path)).refusal == (404, "no_such_room")


async def test_a_repeated_request_gets_the_same_room_even_after_a_restart(server, wire):
    body, key = {"game": "pacman-duel", "name": "left"}, {"Idempotency-Key": "k1"}
    first, second = await asyncio.gather(*(wire.post("/v1/rooms", body, headers=key) for _ in "12"))
    seats = f"/v1/rooms/{first['id']}/seats"
    seat = await wire.post(seats, {"name": "right"}, headers=key)
    await server.restart()
    assert first.body == second.body == (await wire.post("/v1/rooms", body, headers=key)).body
    again = await wire.post(seats, {"name": "right"}, headers=key)
    assert (again.status, again.body) == (201, seat.body)
    stranger = await wire.post(seats, {"name": "other"}, headers=key)
    assert stranger.refusal == (409, "room_full")


async def test_the_replay_and_the_log_tell_the_whole_game(wire):
    duel = await wire.duel(seed=3)
    start = (await wire.get(f"{duel.path}/board")).body
    action = (await wire.state(duel.id))["legal"][0]
    await wire.move(duel)
    await wire.delete(f"{duel.path}/seats/1", token=duel.tokens[1])
    header, *diffs = map(json.loads, (await wire.get(f"{duel.path}/replay")).body.splitlines())
    assert (header["format"], header["version"], header["seed"]) == ("highwater-replay", 1, 3)
    assert [diff["seq"] for diff in diffs] == [1, 2, 3]
    for diff in diffs:
        apply_ops(header["state"], diff["ops"])
    assert header["state"] == await wire.state(duel.id)
    log = (await wire.get(f"{duel.path}/log")).body.decode().splitlines()
    assert [line.split(maxsplit=2)[2] for line in log[1:]] == [
        "right joined",
        f"left (seat 0) plays {action}",
        f"left (seat 0) is at {header['state']['game']['players'][0]['pos']}",
        "left (seat 0) has a score of 100",
        "The end (resigned): right resigned. left (seat 0) wins.",
    ]
    assert (await wire.get(f"{duel.path}/board?at=start")).body == start
    assert (await wire.get(f"{duel.path}/board")).body != start


async def test_the_server_describes_itself(wire):
    games = {game["name"]: game for game in (await wire.get("/v1/games"))["games"]}
    assert games["pacman-duel"]["seats"] == 2
    assert games["pacman-duel"]["options"]["properties"]["rows"]["maximum"] == 100
    assert (await wire.get("/v1/server"))["limits"]["message_bytes"] == 16_384
    assert (await wire.get("/healthz")).status == (await wire.get("/readyz")).status == 200
    await wire.duel()
    assert b"highwater_diffs_total 1.0" in (await wire.get("/metrics")).body
