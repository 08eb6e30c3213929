"""Schemathesis against the server's own OpenAPI document, with real rooms and tokens."""

import asyncio
import json
import os

import msgpack
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from highwater_games.registry import game_names
from highwater_server.web.server_routes import all_routes
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import SMALL, wire_to

EXAMPLES = int(os.environ.get("OPENAPI_EXAMPLES", 25))
"""For each route. Some follow the document, and some break it."""

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@schemathesis.serializer("application/msgpack")
def _to_msgpack(context, value):
    try:
        return msgpack.packb(value)
    except (OverflowError, TypeError, ValueError):  # it has no form in msgpack, so send nonsense
        return json.dumps(value, default=repr).encode()


async def _rooms_and_tokens(wire):
    """Each kind of room in each status, with the tokens that open it."""
    playing, finished = await wire.duel(), await wire.duel()
    await wire.delete(f"{finished.path}/seats/0", token=finished.tokens[0])
    pairs = [
        (duel.id, token) for duel in (playing, finished) for token in (*duel.tokens, duel.host)
    ]
    for room in [
        await wire.create(name="left", options=SMALL),
        await wire.create("pacman-arcade", name="left"),
        await wire.create("pet", name="left", options={"carers": 3}, password="for carers"),
        await wire.create("milhouse"),
    ]:
        pairs += [
            (room["id"], room.body[key]) for key in ("token", "host_token") if key in room.body
        ]
    return pairs, (await wire.state(playing.id))["legal"][0]


def _sensible_bodies(name, legal_move, transfer_code):
    """What chance would not hit on, so that each route's success is checked as well."""
    return {
        "create_room": [{"game": game} for game in game_names()],
        "take_seat": [{"name": "right"}],
        "act": [{"action": legal_move}],
        "control_room": [{"do": "pause"}],
        "claim_seat": [{"code": transfer_code}],
    }.get(name, [])


@pytest.mark.parametrize("route", all_routes(), ids=lambda route: route.handler.__name__)
async def test_a_route_never_fails_and_answers_as_documented(tmp_path, route):
    async with (
        LocalServer(tmp_path, ManualClock(), rate_limits=False) as server,
        wire_to(server.url) as wire,
    ):
        document = (await wire.get("/v1/openapi.json")).body
        pairs, legal_move = await _rooms_and_tokens(wire)
        room, token = pairs[0]
        offer = await wire.post(f"/v1/rooms/{room}/transfer", token=token)
        bodies = _sensible_bodies(route.handler.__name__, legal_move, offer["code"])
        operation = schemathesis.openapi.from_dict(document)[route.path][route.method]
        exploring = asyncio.create_task(
            asyncio.to_thread(_explore, operation, server.url, pairs, bodies)
        )
        while not exploring.done():  # so that long polls end
            await asyncio.wait([exploring], timeout=0.05)
            if any(room.watched for room in server.hub.rooms.values()):
                await server.advance(25_000)
    assert route.status in exploring.result()


def _explore(operation, url, pairs, bodies):
    """Returns the statuses that were seen."""
    statuses = set()

    def send(case, room, token):
        if "id" in (case.path_parameters or {}):
            case.path_parameters["id"] = room
        if "room" in (case.query or {}):
            case.query["room"] = room
        headers = {"Authorization": f"Bearer {token}"}
        status = case.call_and_validate(url, headers=headers, checks=CHECKS).status_code
        statuses.add(status)
        return status

    def sensible(body):
        path = {name: 0 for name in ("id", "n") if f"{{{name}}}" in operation.path}
        query = {"room": ""} if operation.path.endswith("qr.svg") else {}
        given_body = {"body": body, "media_type": "application/json"} if body else {}
        return operation.Case(path_parameters=path, query=query, **given_body)

    # Chance can spend the tokens, so the sensible requests go first, until one succeeds.
    for body in bodies or [None]:
        for pair in pairs:
            if send(sensible(body), *pair) < 300:
                break

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(
        st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
        st.sampled_from(pairs),
        st.sampled_from([{}, *bodies]),
    )
    def by_chance(case, pair, sensible_fields):
        if isinstance(case.body, dict):
            case.body |= sensible_fields
        send(case, *pair)

    by_chance()
    return statuses
