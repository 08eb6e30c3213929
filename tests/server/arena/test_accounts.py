import asyncio

import pytest

from highwater import ArenaClient, Refusal
from highwater_server.settings import Limits
from tests.support.arena import accounts
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import SMALL, wire_to


async def register(wire, name, **fields):
    return await wire.post("/v1/accounts", {"name": name, **fields})


async def test_a_name_belongs_to_one_account_however_it_is_spelt(wire):
    replies = await asyncio.gather(*(register(wire, "Straße 1") for _ in range(5)))
    assert sorted(reply.status for reply in replies) == [201, 409, 409, 409, 409]
    for twin in ("STRASSE 1", " straße  1", "Stra\u200bße \uff11"):
        assert (await register(wire, twin)).refusal == (409, "name_taken")
    for bad in ("", "\u200b", "a\nb", "x" * 33):
        assert (await register(wire, bad)).refusal == (400, "bad_request")


async def test_a_repeated_request_gets_the_same_key_which_is_never_stored(server, wire, tmp_path):
    once = {"headers": {"Idempotency-Key": "k"}}
    first = await wire.post("/v1/accounts", {"name": "a"}, **once)
    await server.restart()
    async with wire_to(server.url) as wire:
        assert (await wire.post("/v1/accounts", {"name": "a"}, **once)).body == first.body
        renewed = [await wire.post("/v1/me/key", token=first["key"], **once) for _ in range(2)]
        assert renewed[0]["key"] == renewed[1]["key"] != first["key"]
        assert (await wire.get("/v1/me", token=renewed[0]["key"])).body == first["player"]
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert first["player"]["id"].encode() in stored
    assert b"hw_key_" not in stored


async def test_registration_can_need_a_code_be_closed_and_run_out(tmp_path):
    limits = Limits(accounts_per_hour=2)
    async with (
        LocalServer(tmp_path, ManualClock(), class_code="tide", limits=limits) as server,
        wire_to(server.url) as wire,
    ):
        assert "class_code" in (await wire.get("/v1/server"))["features"]
        for wrong in (None, "tidé"):
            assert (await register(wire, "a", code=wrong)).refusal == (403, "bad_password")
        key = (await register(wire, "a", code=" tide"))["key"]
        assert (await register(wire, "b", code="tide")).status == 201
        assert (await register(wire, "c", code="tide")).refusal == (429, "rate_limited")
    async with LocalServer(tmp_path, registration=False) as server, wire_to(server.url) as wire:
        assert (await register(wire, "d")).refusal == (409, "closed")
        assert (await wire.get("/v1/me", token=key))["name"] == "a"
        assert (await wire.create(name="guest")).status == 201


async def test_a_key_stands_for_its_own_seats_and_rooms_only(wire):
    mine, theirs = [(await register(wire, name))["key"] for name in "ab"]
    body = {"game": "pacman-duel", "name": "a", "options": SMALL}
    room = (await wire.post("/v1/rooms", body, token=mine))["id"]
    path = f"/v1/rooms/{room}"
    assert (await wire.get(f"{path}/me", token=theirs)).refusal == (401, "bad_token")
    await wire.post(f"{path}/seats", {"name": "b"}, token=theirs)
    socket = await wire.enter(room, mine)
    diff = await socket.ask(type="act", id=1, action=socket.snapshot["state"]["legal"][0])
    assert diff["by"] == [0, 1]
    assert (await wire.get(f"{path}/me", token=theirs))["seat"] == 1
    await wire.delete(f"{path}/seats/1", token=theirs)
    assert (await wire.get("/v1/me/seats", token=mine))["seats"] == []
    for key in (mine, theirs):
        sequel = (await wire.post(f"{path}/rematch", token=key))["next"]
    (held,) = (await wire.get("/v1/me/seats", token=mine))["seats"]
    assert (held["room"], held["seat"]) == (sequel, 1)
    assert (await wire.delete(path, token=theirs)).refusal == (401, "bad_token")
    assert (await wire.delete(path, token=mine)).status == 204
    assert (await wire.get("/v1/ladder"))["total"] == 0


@pytest.mark.parametrize("change", [ArenaClient.replace_key, ArenaClient.revoke_key])
async def test_a_dead_key_loses_its_open_sockets_and_is_not_taken_for_a_guest(server, wire, change):
    async with accounts(server.url, "a") as (client,):
        old, room = client.key, await client.create_room("pacman-duel", name="a", options=SMALL)
        async with client.connect(room.id, old) as live:
            await change(client)
            with pytest.raises(Refusal, match="no seat"):
                await live.wait_for(lambda _: False)
        reply = await wire.post("/v1/rooms", {"game": "pacman-duel"}, token=old)
        assert reply.refusal == (401, "bad_token")


async def test_a_restarted_bot_finds_and_resumes_twenty_seats_from_its_key_alone(server, wire):
    async with accounts(server.url, "busy", bot=True) as (client,):
        for _ in range(20):
            room = await client.create_room("pacman-duel", name="busy", options=SMALL)
            await wire.post(f"/v1/rooms/{room.id}/seats", {"name": "guest"})
    await server.restart()

    async def resume(held):
        async with reborn.connect(held.room, reborn.key) as live:
            await live.act(live.state["legal"][0])

    async with ArenaClient(server.url, client.key) as reborn:
        await asyncio.gather(*map(resume, await reborn.seats()))
        assert [held.last_id for held in await reborn.seats()] == [1] * 20
