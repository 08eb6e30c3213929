"""What a seat may do besides playing: being told of it, aborting, and kinds of rematch."""

import base64

import pytest

from tests.support.arena import TINY, accounts, next_game, with_time
from tests.support.wire import SMALL


async def choices(wire, room_id):
    return await (await wire.enter(room_id)).ask(type="choices")


async def resigned(wire, **fields):
    duel = await wire.duel(**fields)
    await wire.delete(f"{duel.path}/seats/0", token=duel.tokens[0])
    return duel


async def test_only_a_socket_that_asked_is_told_its_choices_as_they_change(wire):
    room = await wire.create(name="left", options=SMALL)
    asker, other = await wire.enter(room["id"]), await wire.enter(room["id"])
    assert await asker.ask(type="choices") == {
        "type": "choices",
        "seats": [["leave"], []],
        "host": ["close", "seat_bot"],
        "anyone": ["sit"],
    }
    await wire.post(f"/v1/rooms/{room['id']}/seats", {"name": "right"})
    assert (await asker.next())["type"] == "diff"
    assert (await asker.next())["seats"] == [["abort", "resign"]] * 2
    assert "choices" not in [message["type"] for message in await other.backlog()]


@pytest.mark.parametrize("clock", [None, {"move_s": 5}])
async def test_a_game_can_be_aborted_until_everyone_has_moved(wire, server, clock):
    early, late = await wire.duel(clock=clock), await wire.duel(clock=clock)
    for duel in (early, late, late):
        await wire.move(duel)
    await server.restart()
    await wire.post(f"{early.path}/abort", token=early.tokens[0])
    state = await wire.state(early.id)
    assert (state["ending"], state["result"]["outcomes"]) == ("left aborted the game.", [None] * 2)
    refused = await wire.post(f"{late.path}/abort", token=late.tokens[0])
    assert refused.refusal == (409, "illegal_action")
    assert (await choices(wire, late.id))["seats"] == [["resign"]] * 2


async def test_a_rated_game_cannot_be_aborted(wire, server):
    async with accounts(server.url, "one", "two") as (one, two):
        room, _ = await with_time(server, next_game(one), next_game(two))
        assert (await choices(wire, room))["seats"] == [["resign"]] * 2
        assert "rated" in (await wire.post(f"/v1/rooms/{room}/abort", token=one.key)).message


@pytest.mark.parametrize(("seat", "text"), [(0, "left withdrew"), (1, "right declined")])
async def test_a_rematch_is_withdrawn_or_declined_and_can_be_asked_for_again(wire, seat, text):
    duel = await resigned(wire)
    path = f"{duel.path}/rematch"
    await wire.post(path, token=duel.tokens[0])
    offered = [["withdraw_rematch"], ["accept_rematch", "decline_rematch"]]
    assert (await choices(wire, duel.id))["seats"] == offered
    watcher = await wire.enter(duel.id)
    await wire.delete(path, token=duel.tokens[seat])
    assert (await watcher.next())["events"][0]["text"] == f"{text} the rematch"
    assert (await wire.post(path, token=duel.tokens[1]))["next"] is None
    assert (await wire.post(path, token=duel.tokens[0]))["next"]
    assert (await wire.delete(path, token=duel.tokens[0])).refusal == (409, "illegal_action")


async def test_the_same_seed_again_keeps_the_friend_the_sides_and_every_setting(wire):
    duel = await resigned(wire, password="sesame", clock=None, listed=False)
    path = f"{duel.path}/rematch"
    await wire.post(path, token=duel.tokens[1])
    asked = await wire.post(path, {"same_seed": True}, token=duel.tokens[0])
    assert asked["next"] is None, "a wish for a fresh board is no consent to the same one"
    again = await wire.get(f"/v1/rooms/{(await wire.post(path, token=duel.tokens[1]))['next']}")
    before = await wire.state(duel.id)
    assert (again["locked"], again["clock"], again["custom"]) == (True, None, True)
    assert (again["state"]["game"], again["state"]["seats"]) == (before["game"], before["seats"])
    assert (await wire.get("/v1/rooms?game=pacman-duel"))["rooms"] == []


async def test_a_save_names_its_game_and_playing_again_after_it_starts_afresh(wire):
    first = await wire.duel(options=TINY)
    await wire.move(first)
    save = (await wire.get(f"/v1/rooms/{first.id}/board")).body
    found = await wire.post("/v1/saves", {"base64": base64.b64encode(save).decode()})
    assert found["game"] == "pacman-duel"
    duel = await resigned(wire, options=found["options"])
    assert any((await wire.state(duel.id))["result"]["scores"])
    replies = [await wire.post(f"{duel.path}/rematch", token=token) for token in duel.tokens]
    again = await wire.get(f"/v1/rooms/{replies[1]['next']}")
    assert [player["score"] for player in again["state"]["game"]["players"]] == [0, 0]
    assert again["options"].items() >= TINY.items()
    assert "not a saved game" in (await wire.post("/v1/saves", {"base64": "UCsr"})).message
