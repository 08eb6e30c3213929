"""The named schemas, against what a server really sends and takes."""

import json
import re
from typing import Literal

import attrs
import jsonschema_rs
import pytest

from highwater_games import GameTypes, spec
from highwater_games.registry import find_game, game_names
from highwater_protocol.shapes import read
from highwater_server.http.openapi.document import document
from highwater_server.http.routes.server import all_routes
from tests.support.outside.auction import Auction


def faults(described, name, value):
    validators = described.setdefault("validators", {})
    if name not in validators:
        schema = {"$ref": f"#/components/schemas/{name}", "components": described["components"]}
        validators[name] = jsonschema_rs.Draft202012Validator(schema)
    return [each.message for each in validators[name].iter_errors(value)]


@pytest.fixture
async def described(outside_games, wire):
    return (await wire.get("/v1/openapi.json")).body


async def test_each_games_messages_are_as_described(described, wire):
    kinds = set()
    for game in game_names():
        made = await wire.create(game, open_viewing=game == "pacman-capture")
        path = f"/v1/rooms/{made['id']}"
        first = (await wire.post(f"{path}/seats", {"name": "left"})).body.get("token")
        socket = await wire.enter(made["id"], first)
        while (await wire.post(f"{path}/seats", {"name": "another"})).status == 201:
            pass
        legal = (await wire.get(path, token=first))["state"]["legal"] or [{"do": "garden"}]
        act = {"type": "act", "id": 1, "action": legal[0]}
        later = [{"type": "chat", "text": "hello"}, {"type": "choices"}, {"type": "sync"}]
        for message in [act, act, act | {"id": 9}, *later]:
            assert faults(described, "RoomClientMessage", message) == []
            await socket.send(**message)
        received = [socket.snapshot, *await socket.backlog()]
        await wire.delete(f"{path}/seats/0", token=first)
        received += await socket.backlog()
        assert faults(described, "RoomServerMessage", {"type": "diff", "seq": "1", "ops": []})
        for message in received:
            assert faults(described, "RoomServerMessage", message) == [], game
            kinds.add(message["type"])
        whole = "?seat=all" * (game == "pacman-capture")
        assert faults(described, "RoomView", (await wire.get(path + whole)).body) == [], game
        feed = await wire.feed(**{made["id"]: made["host_token"]})
        assert feed.latest["games"]
        assert faults(described, "FeedServerMessage", feed.latest) == []
    assert kinds >= {"snapshot", "diff", "ack", "error", "chat", "choices"}


async def test_a_pet_is_as_described_in_each_of_its_activities(described, wire):
    seen = set()
    for series in (["garden", "yard"], ["garden", "daily"], ["fetch"], ["guessing"], ["sleep"]):
        pet = await wire.create("pet", name="left")
        path = f"/v1/rooms/{pet['id']}"
        for do in series:
            route, body = ("daily", None) if do == "daily" else ("actions", {"action": {"do": do}})
            assert (await wire.post(f"{path}/{route}", body, token=pet["token"])).status == 200
        view = (await wire.state(pet["id"]))["game"]
        read(
            find_game("pet").declared_types().view, view
        )  # which refuses a key that is not declared
        assert faults(described, "PetView", view) == []
        seen |= {view["activity"], *(view["fetch"] or ())}
    assert seen >= {"fetch", "guessing", "asleep", "number", "day"}


async def test_the_routes_that_read_a_token_say_so(described):
    operations = {
        each["operationId"]: each for path in described["paths"].values() for each in path.values()
    }
    rule = {name: each.get("security", described["security"]) for name, each in operations.items()}
    assert (rule["list_games"], rule["act"]) == ([], [{"token": []}])
    assert {name for name in rule if {} in rule[name]} == {
        *("create_room", "take_seat", "seek_quick_match", "challenge_bot"),
        *("get_room", "get_board", "get_log", "get_replay"),
    }
    groups = {each["name"] for each in described["tags"]}
    assert {each["tags"][0] for each in operations.values()} == groups


async def test_a_file_may_be_asked_for_as_plain_bytes(wire):
    path = f"{(await wire.duel()).path}/replay"
    plain = await wire.get(path, headers={"Accept": "application/octet-stream"})
    assert plain.headers["Content-Type"] == "application/octet-stream"
    assert plain.body == (await wire.get(path)).body


@attrs.frozen
class Branch:
    children: "list[Branch]"
    mark: Literal[1, "all"] | None = spec("Not always there", default=None)


def with_types(declare):
    kind = type("Other", (Auction,), {"declared_types": classmethod(lambda cls: declare())})
    return document(all_routes(), {"2nd-game": kind, "pet": find_game("pet")}, "1", "")


def test_a_view_may_hold_itself_and_an_action_may_be_a_union():
    described = with_types(lambda: GameTypes(view=Branch, action=Branch | int | list[str]))
    tree = {"children": [{"children": [], "mark": "all", "later": 1}]}
    assert faults(described, "2ndGameView", tree) == []
    assert faults(described, "2ndGameView", {"children": [{"children": [], "mark": 2}]})
    for action in (3, ["a"], {"children": []}):
        assert faults(described, "2ndGameAction", action) == []
    for action in ("a", [3], tree):
        assert faults(described, "2ndGameAction", action)


@attrs.frozen
class Unresolved:
    branch: Branch
    other: "Nowhere"  # noqa: F821


@pytest.mark.parametrize("declare", [lambda: 1 / 0, lambda: GameTypes(view=Branch | Unresolved)])
def test_a_game_with_broken_types_is_left_open_and_spoils_no_other(declare, caplog):
    described = with_types(declare)
    schemas = described["components"]["schemas"]
    assert schemas["2ndGameState"]["properties"]["game"]["additionalProperties"] is True
    assert set(re.findall(r'schemas/(\w+)"', json.dumps(described))) <= set(schemas)
    assert {"2ndGameOptions", "PetView"} <= set(schemas)
    assert "the game 2nd-game declares types that cannot be described" in caplog.text
