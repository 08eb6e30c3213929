"""Taking, using, moving and leaving seats."""

import asyncio
import json

import pytest

from tests.support.wire import SMALL

AWKWARD_NAMES = ["[/]", "[TAG] x", "a\\", "<b>x</b>", "=1+1", "__proto__", "'; --", "👩‍👩‍👧 שלום"]


async def test_ten_at_once_get_two_seats_and_eight_refusals(wire):
    room = (await wire.create())["id"]
    replies = await asyncio.gather(
        *(wire.post(f"/v1/rooms/{room}/seats", {"name": f"p{n}"}) for n in range(10))
    )
    seated = {reply["seat"]: f"p{n}" for n, reply in enumerate(replies) if reply.status == 201}
    assert [reply.refusal for reply in replies if reply.status != 201] == [(409, "room_full")] * 8
    assert [seat["name"] for seat in (await wire.state(room))["seats"]] == [seated[0], seated[1]]


async def test_no_seat_is_lost_to_a_dropped_connection(wire):
    made = await wire.create(options=SMALL)
    path = f"/v1/rooms/{made['id']}"
    for _ in range(100):
        seat = await wire.post(f"{path}/seats", {"name": "flaky"})
        dropped = await wire.open(made["id"])
        await dropped.send(type="hello", token=seat["token"])
        dropped.raw._response.close()
        reclaimed = await wire.enter(made["id"], seat["token"])
        assert reclaimed.snapshot["seat"] == 0
        assert (await wire.delete(f"{path}/seats/0", token=made["host_token"])).status == 204
        assert await reclaimed.ending() == ("bad_token", 4401)
    assert (await wire.state(made["id"]))["seats"] == [None, None]


async def test_a_password_is_needed_to_sit_but_not_to_watch(wire):
    room = (await wire.create(password="swordfish"))["id"]
    seats = f"/v1/rooms/{room}/seats"
    for wrong in ({}, {"password": "herring"}):
        assert (await wire.post(seats, {"name": "x", **wrong})).refusal == (403, "bad_password")
    assert (await wire.post(seats, {"name": "x", "password": "swordfish"})).status == 201
    assert (await wire.enter(room)).snapshot["state"]["seats"][0]["name"] == "x"


async def test_refusals_come_in_order_and_use_up_nothing(wire):
    made = await wire.create(name="left", options=SMALL)
    path, left = f"/v1/rooms/{made['id']}", made["token"]

    async def refusal(token, **body):
        reply = await wire.post(f"{path}/actions", {"action": "sideways", **body}, token=token)
        return reply.refusal

    assert await refusal(left) == (409, "not_playing")
    right = (await wire.post(f"{path}/seats", {"name": "right"}))["token"]
    before = await wire.get(path)
    assert await refusal(made["host_token"]) == await refusal(None) == (401, "bad_token")
    assert await refusal(right, id=2, if_seq=0) == (409, "id_conflict")
    assert await refusal(right, id=1, if_seq=0) == (409, "stale")
    assert await refusal(right, id=1, if_seq=1) == (409, "not_your_turn")
    assert await refusal(left, id=1) == (409, "illegal_action")
    assert (await wire.get(path)).body == before.body
    assert (await wire.get(f"{path}/me", token=left)).body == {"seat": 0, "last_id": 0}


async def test_a_retry_is_answered_but_not_applied(wire):
    duel = await wire.duel()
    action = (await wire.state(duel.id))["legal"][0]

    async def send(**body):
        return await wire.post(f"{duel.path}/actions", body, token=duel.tokens[0])

    assert (await send(action=action, id=1)).body == {"seq": 2, "duplicate": False}
    await wire.move(duel)
    await wire.move(duel)  # without an id, which leaves the count alone
    assert (await send(action=action, id=1)).body == {"seq": 2, "duplicate": True}
    conflict = await send(action="another", id=1)
    assert (conflict.refusal, conflict.body["error"]["last_id"]) == ((409, "id_conflict"), 1)
    assert (await wire.get(duel.path))["seq"] == 4


async def test_leaving_during_play_resigns_and_only_the_seat_may(wire):
    duel = await wire.duel()
    for other in (duel.host, duel.tokens[0]):
        assert (await wire.delete(f"{duel.path}/seats/1", token=other)).status == 401
    assert (await wire.delete(f"{duel.path}/seats/1", token=duel.tokens[1])).status == 204
    state = await wire.state(duel.id)
    assert (state["status"], state["turn"], state["legal"]) == ("finished", None, None)
    assert state["result"] == {
        "reason": "resigned",
        "winner": 0,
        "scores": [0, 0],
        "outcomes": ["win", "loss"],
    }
    late = await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    assert late.refusal == (409, "not_playing")


async def test_a_rematch_swaps_sides_on_a_new_board_with_the_same_tokens(wire):
    duel = await wire.duel(seed=1, options={})

    async def ask(seat):
        return await wire.post(f"{duel.path}/rematch", token=duel.tokens[seat])

    assert (await ask(0)).refusal == (409, "not_finished")
    await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    assert (await ask(0))["next"] is (await ask(0))["next"] is None
    assert (await wire.state(duel.id))["rematch"] == [True, False]
    [sequel] = {reply["next"] for reply in await asyncio.gather(ask(1), ask(1))}
    old, new = await wire.state(duel.id), await wire.get(f"/v1/rooms/{sequel}")
    assert (old["next"], new["state"]["status"], new["custom"]) == (sequel, "playing", False)
    assert [seat["name"] for seat in new["state"]["seats"]] == ["right", "left"]
    assert new["state"]["game"]["board"] != old["game"]["board"]
    assert (await wire.get(f"/v1/rooms/{sequel}/me", token=duel.tokens[0]))["seat"] == 1


async def test_a_transfer_code_works_once_and_not_for_long(server, wire):
    duel = await wire.duel(clock=None)
    old_device = await wire.enter(duel.id, duel.tokens[0])

    async def claim(code):
        return await wire.post(f"{duel.path}/claim", {"code": code})

    stale = await wire.post(f"{duel.path}/transfer", token=duel.tokens[0])
    await server.advance(stale["expires_in_s"] * 1000)
    assert (await claim(stale["code"])).refusal == (401, "bad_token")
    offer = await wire.post(f"{duel.path}/transfer", token=duel.tokens[0])
    assert offer["url"] == f"{wire.url}/r/{duel.id}#move={offer['code']}"
    claimed = await claim(offer["code"].lower())
    assert (await claim(offer["code"])).refusal == (401, "bad_token")
    assert await old_device.ending() == ("bad_token", 4401)
    assert (await wire.get(f"{duel.path}/me", token=duel.tokens[0])).status == 401
    assert (await wire.get(f"{duel.path}/me", token=claimed["token"]))["seat"] == 0


@pytest.mark.parametrize("name", AWKWARD_NAMES)
async def test_a_name_comes_back_as_it_was_typed(wire, name):
    duel = await wire.duel(names=(name, name))
    await wire.move(duel)
    socket = await wire.enter(duel.id, duel.tokens[0], binary=False)
    assert socket.snapshot["state"]["seats"][0]["name"] == name
    line = await socket.ask(type="chat", text=name)
    assert line == {"type": "chat", "seat": 0, "name": name, "text": name}
    assert (await wire.get("/v1/rooms"))["rooms"][0]["seats"][1]["name"] == name
    header = (await wire.get(f"{duel.path}/replay")).body.splitlines()[0]
    assert json.loads(header)["state"]["seats"][0]["name"] == name
    log = await wire.get(f"{duel.path}/log")
    assert f"{name} (seat 0) plays" in log.body.decode()
    # No line begins with a name, where a spreadsheet would run it, and no browser sniffs a page.
    assert all(line[0] in "#0123456789" for line in log.body.decode().splitlines())
    assert log.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("name", AWKWARD_NAMES)
async def test_so_does_a_pets_name_in_its_diary_refusals_log_and_replay(wire, name):
    pet = await wire.create("pet", name="owner", options={"name": name})
    path, sleep = f"/v1/rooms/{pet['id']}", {"action": {"do": "sleep"}}
    await wire.post(f"{path}/actions", sleep, token=pet["token"])
    refused = await wire.post(f"{path}/actions", sleep, token=pet["token"])
    assert refused.message.startswith(f"{name} is asleep")
    told = f"{name} lay down to sleep."
    assert (await wire.state(pet["id"]))["game"]["diary"][-1]["text"] == told
    last_diff = (await wire.get(f"{path}/replay")).body.splitlines()[-1]
    assert json.loads(last_diff)["events"][0]["text"] == told
    assert (await wire.get(f"{path}/log")).body.decode().endswith(f"0:00:00.000  {told}\n")


async def test_an_opponent_and_a_spectator_can_get_no_secret(server, wire):
    duel = await wire.duel(password="swordfish")
    sockets = [await wire.enter(duel.id), await wire.enter(duel.id, duel.tokens[1])]
    await wire.move(duel, id=1)
    offer = await wire.post(f"{duel.path}/transfer", token=duel.tokens[0])
    seen = [socket.snapshot for socket in sockets]
    for socket in sockets:
        await socket.send(type="act", id=9, action="up")
        seen += await socket.backlog()
    parts = ["", "/me", "/log", "/replay", "/board", "/board?at=start", "/seats"]
    for path in ["/v1/rooms", "/metrics", "/v1/server", *(duel.path + part for part in parts)]:
        seen.append((await wire.get(path, token=duel.tokens[1])).body)
    engine = server.hub.rooms[duel.id].engine
    hidden = [*duel.tokens, duel.host, "swordfish", offer["code"], engine.setup.seed]
    hidden += [
        engine.setup.password,
        engine.setup.host,
        engine.seat(0).token,
        engine.game.rng.dump()[0],
    ]
    assert [secret for secret in hidden if secret in repr(seen)] == []
    await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    assert (await wire.get(duel.path))["seed"] == engine.setup.seed


async def test_a_pets_new_token_ends_the_old_devices_say_as_host_too(wire):
    pet = await wire.create("pet", name="owner")
    path = f"/v1/rooms/{pet['id']}"
    resigning = await wire.delete(f"{path}/seats/0", token=pet["token"])
    assert resigning.refusal == (409, "illegal_action")
    token = (await wire.post(f"{path}/token", token=pet["token"]))["token"]
    for old in (pet["token"], pet["host_token"]):
        assert (await wire.delete(path, token=old)).refusal == (401, "bad_token")
    assert (await wire.delete(path, token=token)).status == 204


async def test_a_rematch_whose_room_is_dropped_meanwhile_asks_for_a_retry(
    server, wire, monkeypatch
):
    duel, hub = await wire.duel(), server.hub
    run = hub.blocking_pool.run

    async def drop_then_run(*job):
        monkeypatch.setattr(hub.blocking_pool, "run", run)
        await hub.journal.drain()
        hub._drop_unsaved({duel.id})
        return await run(*job)

    await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    await wire.post(f"{duel.path}/rematch", token=duel.tokens[0])
    monkeypatch.setattr(hub.blocking_pool, "run", drop_then_run)
    assert (await wire.post(f"{duel.path}/rematch", token=duel.tokens[1])).status == 503
    assert (await wire.post(f"{duel.path}/rematch", token=duel.tokens[1]))["next"]
