"""Filling a server with one of everything, reading it all back, and playing on."""

import asyncio
import json

from highwater import ArenaClient
from highwater_protocol.ops import apply_ops
from tests.released import since_v1
from tests.support.admin import ADMIN, administered
from tests.support.arena import TINY, accounts, next_game, play_tournament, resign, with_time
from tests.support.league import RUNNERS
from tests.support.wire import until

_PASSWORD = "open sesame"
_REPEATED = {"body": {"game": "pet", "listed": False}, "headers": {"Idempotency-Key": "only once"}}
_ROOMS = {
    "duel": ("pacman-duel", {"options": {"rows": 6, "cols": 7}, "password": _PASSWORD}),
    "finished": ("pacman-duel", {"options": TINY}),
    "waiting": ("pacman-duel", {"options": TINY, "password": _PASSWORD}),
    "solo": ("pacman-solo", {}),
    "arcade": ("pacman-arcade", {}),
    "day": ("milhouse", {"name": None, "pace": {"paused": True}}),
    "driven": ("milhouse", {"options": {"driven": True}}),
    "pet": ("pet", {"options": {"name": "Pebble"}}),
}
PLAYABLE = ("duel", "solo", "arcade", "day", "driven", "pet", "capture")


def serving(data, **settings):
    """On a manual clock, and with links that hold no port."""
    public_url = "https://games.example.org"
    return administered(data, public_url=public_url, runner_token=RUNNERS, **settings)


async def fill(server, wire):
    """Returns the secrets and ids that its users would hold."""
    held = await since_v1.fill(server, wire) | await _fill_arena(server)
    for name, (game, fields) in _ROOMS.items():
        made = await wire.create(game, **{"name": "left", "seed": 1} | fields)
        tokens = [made["token"]] if "token" in made.body else []
        if name in ("duel", "finished"):
            tokens.append((await _sit(wire, made["id"]))["token"])
        held["rooms"][name] = {"id": made["id"], "host": made["host_token"], "tokens": tokens}
    ended = held["rooms"]["finished"]
    while (await wire.state(ended["id"]))["status"] == "playing":
        await _move(wire, ended)
    await play_on(server, wire, held)
    return held | {"repeated": (await wire.post("/v1/rooms", **_REPEATED))["id"]}


async def _fill_arena(server):
    async with accounts(server.url, "north", "south", "east") as players:
        north, south, _ = players
        rated, _ = await with_time(server, next_game(north), next_game(south))
        await resign(south, rated)
        await resign(south, await next_game(south))
        cup = await north.create_tournament("Cup", format="round-robin", options=TINY)
        for player in players:
            await player.enter(cup.id)
        await north.start_tournament(cup.id)
        first = next(each for each in (await north.tournament(cup.id)).matches if all(each.players))
        loser = next(each for each in players if each.id in first.players)
        (rested,) = (each for each in players if each.id not in first.players)
        for _ in range(2):
            await resign(loser, await next_game(loser, cup.id))
        await next_game(rested, cup.id)  # the second round has begun
        return {"cup": cup.id, "accounts": {each.id: each.key for each in players}}


async def read_everything(wire, held):
    """What each of its users can see, by a name that says what it is."""
    reads = {"ladder": ("/v1/ladder", None), "lobby": ("/v1/rooms", None)}
    reads["all rooms"] = ("/v1/admin/rooms", ADMIN)
    if "later" in held:
        reads |= held["later"]["reads"]
    for number in (1, 2):
        reads[f"cup round {number}"] = (f"/v1/tournaments/{held['cup']}?round={number}", None)
    for number, (player, key) in enumerate(held["accounts"].items()):
        reads[f"account {number}"] = (f"/v1/players/{player}", None)
        reads[f"account {number} seats"] = ("/v1/me/seats", key)
    for name, room in held["rooms"].items():
        reads[name] = (f"/v1/rooms/{room['id']}", None)
        for seat, token in enumerate(room["tokens"]):
            reads[f"{name} seat {seat}"] = (f"/v1/rooms/{room['id']}/me", token)
    seen = {}
    for name, (path, token) in reads.items():
        reply = await wire.get(path, token=token)
        assert reply.status == 200, (name, reply.body)
        seen[name] = reply.body
        reply.body.pop("seq", None)  # a release that shows more sends one more diff
        reply.body.pop("runners", None)  # those connected now
    for name in held["rooms"]:
        header, *diffs = map(
            json.loads, (await wire.get(f"{reads[name][0]}/replay")).body.splitlines()
        )
        for diff in diffs:
            apply_ops(header["state"], diff["ops"])
        assert header["state"] == seen[name]["state"], f"the replay of {name} leads elsewhere"
        seen[f"{name} history"] = [diff["by"] for diff in diffs if "by" in diff]
    return seen


async def play_on(server, wire, held):
    """A little of each game. Returns their states, which show that chance goes on as it would."""
    rooms = held["rooms"]
    for _ in range(3):
        for name in ("duel", "solo", "driven", "capture"):
            if name in rooms:
                await _move(wire, rooms[name])
        await _control(wire, rooms["day"], "step")
    for action in ({"do": "guessing"}, {"do": "guess", "number": 1}, {"do": "stop"}):
        await _move(wire, rooms["pet"], action)
    socket = await wire.enter(rooms["arcade"]["id"], rooms["arcade"]["tokens"][0])
    await _control(wire, rooms["arcade"], "resume")
    await _move(wire, rooms["arcade"], "left")
    await server.advance(1000)
    await _control(wire, rooms["arcade"], "pause")
    await socket.raw.close()
    await until(lambda: not server.services.peers.open)
    return {name: await wire.state(rooms[name]["id"]) for name in PLAYABLE if name in rooms}


async def use_the_rest(server, wire, held):
    """A password, a kept reply, the accounts' keys and the tournament all still work."""
    waiting = held["rooms"]["waiting"]["id"]
    assert (await _sit(wire, waiting, "wrong")).refusal == (403, "bad_password")
    assert (await _sit(wire, waiting))["seat"] == 1
    assert (await wire.post("/v1/rooms", **_REPEATED))["id"] == held["repeated"]

    async def play(key):
        async with ArenaClient(server.url, key) as client:
            await play_tournament(client, held["cup"])

    await asyncio.gather(*map(play, held["accounts"].values()))
    cup = await wire.get(f"/v1/tournaments/{held['cup']}")
    assert cup["tournament"]["status"] == "finished"
    assert [row["wins"] + row["draws"] + row["losses"] for row in cup["standings"]] == [4, 4, 4]
    if "later" in held:
        await since_v1.use(server, wire, held)


async def _sit(wire, room_id, password=_PASSWORD):
    return await wire.post(f"/v1/rooms/{room_id}/seats", {"name": "right", "password": password})


async def _move(wire, room, action=None):
    path, state = f"/v1/rooms/{room['id']}", await wire.state(room["id"])
    token = room["tokens"][state["turn"] or 0]
    state = (await wire.get(path, token=token))["state"]  # a game with secrets tells only the seat
    last_id = (await wire.get(f"{path}/me", token=token))["last_id"]
    body = {"action": action or state["legal"][0], "id": last_id + 1}
    assert not (await wire.post(f"{path}/actions", body, token=token))["duplicate"]


async def _control(wire, room, do):
    reply = await wire.post(f"/v1/rooms/{room['id']}/control", {"do": do}, token=room["host"])
    assert reply.status == 200, reply.body
