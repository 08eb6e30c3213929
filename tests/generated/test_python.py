"""openapi-python-client, on the document of a server that has games from other packages."""

import importlib
import json
import os
import sys
from pathlib import Path

from highwater_games.registry import game_names
from highwater_server.http.routes.server import all_routes
from tests.support.programs import output_of


async def generate(wire, folder):
    (folder / "openapi.json").write_text(json.dumps((await wire.get("/v1/openapi.json")).body))
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # it runs ruff
    printed = await output_of(
        *(sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"),
        *("--path", "openapi.json", "--meta", "none", "--output-path", "generated_client"),
        cwd=folder,
        env=os.environ | {"PATH": programs},
    )
    assert "warning" not in "".join(printed).lower()


async def test_it_has_every_route_and_plays(light_cycles, wire, tmp_path, monkeypatch):
    await generate(wire, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    package = importlib.import_module("generated_client")
    models = importlib.import_module("generated_client.models")
    routes = {
        name: importlib.import_module(f"generated_client.api.{route.group.lower()}.{name}")
        for route in all_routes()
        for name in [route.handler.__name__]
    }

    async def call(route, *path, token=None, **more):
        how = {"base_url": wire.url, "httpx_args": {"trust_env": False}}
        kind = package.AuthenticatedClient if token else package.Client
        async with kind(**how, verify_ssl=False, **{"token": token} if token else {}) as client:
            return await routes[route].asyncio(*path, client=client, **more)

    options = models.PacmanDuelOptions(rows=10)
    body = models.NewRoom(game="pacman-duel", name="left", options=options)
    made = await call("create_room", body=body)
    await call("take_seat", made.id, token=made.host_token, body=models.NewSeat(house_bot="random"))
    room = await call("get_room", made.id)
    assert type(room) is models.PacmanDuelRoom
    assert (len(room.state.game.board), room.clock.move_ms) == (10, 5000)
    move = models.NewAction(action=room.state.legal[0], id=1)
    assert not (await call("act", made.id, token=made.token, body=move)).duplicate
    assert (await call("act", made.id, token=made.token, body=move)).duplicate
    assert (await call("get_room", made.id)).state.game.players[0].score > 0
    assert (await call("get_room", "ZZZZZZ")).error.code == "no_such_room"
    assert (await call("get_log", made.id)).startswith("# Highwater log")
    replay = await call("get_replay", made.id)
    assert json.loads(replay.payload.readline())["room"] == made.id

    pet = await call("create_room", body=models.NewRoom(game="pet", name="left"))
    sleep = models.NewAction(action=models.PetPlainAction(models.PetPlainActionDo.SLEEP))
    await call("act", pet.id, token=pet.token, body=sleep)
    assert (await call("get_room", pet.id)).state.game.sleep.left_s > 0

    rooms = {}
    for game in game_names():
        made = await call("create_room", body=models.NewRoom(game=game))
        seat = await call("take_seat", made.id, body=models.NewSeat(name="left"))
        await call("take_seat", made.id, body=models.NewSeat(name="right"))
        token = getattr(seat, "token", None)  # a simulation has no seat
        rooms[game] = await call("get_room", made.id, token=token)
        assert rooms[game].to_dict() == (await wire.get(f"/v1/rooms/{made.id}", token=token)).body
    assert rooms["light-cycles"].state.game.cycles[0].heading in ("up", "down", "left", "right")
    assert len(rooms["pacman-capture"].state.private.positions) == 4
    assert rooms["auction"].state.game.additional_properties
