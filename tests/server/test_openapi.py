"""Schemathesis against the server's own OpenAPI document, with real rooms and tokens."""

import asyncio
import base64
import json
import os
import re

import msgpack
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from highwater_games.registry import game_names
from highwater_server.http.routes.server import all_routes
from tests.support.admin import ADMIN
from tests.support.league import DUEL, RUNNERS, league_clients, working
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import SMALL, wire_to

EXAMPLES = int(os.environ.get("OPENAPI_EXAMPLES", 8))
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


async def _callers(wire):
    """Tokens, each with the things that it opens: rooms in every status, and a tournament."""
    playing, finished = await wire.duel(), await wire.duel()
    await wire.delete(f"{finished.path}/seats/0", token=finished.tokens[0])
    held = [(duel.id, token) for duel in (playing, finished) for token in (*duel.tokens, duel.host)]
    pet = await wire.create("pet", name="left", options={"carers": 3}, password="for carers")
    garden = {"action": {"do": "garden"}}
    await wire.post(f"/v1/rooms/{pet['id']}/actions", garden, token=pet["token"])
    for room in [
        await wire.create(name="left", options=SMALL),
        await wire.create("pacman-arcade", name="left"),
        pet,
        await wire.create("milhouse"),
    ]:
        held += [(room["id"], room.body[k]) for k in ("token", "host_token") if k in room.body]
    accounts = [await wire.post("/v1/accounts", {"name": name}) for name in ("first", "second")]
    cup = await wire.post("/v1/tournaments", {"name": "cup"}, token=accounts[0]["key"])
    for account in accounts:
        await wire.post(f"/v1/tournaments/{cup['id']}/entries", token=account["key"])
        held.append((playing.id, account["key"]))
    names = {
        "n": 0,
        "game": "milhouse",
        "tournament": cup["id"],
        "player": accounts[1]["player"]["id"],
    }
    return [(token, names | {"id": room, "room": room}) for room, token in held]


async def _sensible_bodies(wire, token, names):
    """What chance would not hit on, so that each route's success is checked as well."""
    offer = await wire.post(f"/v1/rooms/{names['id']}/transfer", token=token)
    save = await wire.get(f"/v1/rooms/{names['id']}/board")
    return {
        "create_room": [{"game": game} for game in game_names()],
        "read_text": [{"base64": "UCsr"}],
        "read_save": [{"base64": base64.b64encode(save.body).decode()}],
        "seek_quick_match": [{"game": "pacman-duel", "name": "left", "ticket": "t" * 16}],
        "run_study": [{"options": {"max_steps": 1}, "seed": 1}],
        "take_seat": [{"name": "right"}],
        "act": [{"action": (await wire.state(names["id"]))["legal"][0]}],
        "control_room": [{"do": "pause"}],
        "invite_guest": [{"password": "sesame"}],
        "claim_seat": [{"code": offer["code"]}],
        "register": [{"name": "third"}],
        "create_tournament": [{"name": "shield"}],
        "admin_close_room": [{"reason": "the lesson is over"}],
        "admin_remove_player": [{"name": "left"}],
        "admin_make_account": [{"name": "third"}],
    }


async def _league_callers(wire, server, route, callers):
    """The organiser has a working bot and a second version, whose trial a runner holds."""
    key, names = callers[-2]
    async with league_clients(server) as (runner, author):
        author.key, author.id = key, (await wire.get("/v1/me", token=key))["id"]
        await working(author, runner)
        await author.enter_bot(names["tournament"])
        await wire.post(f"/v1/tournaments/{names['tournament']}/deadline", {"at": 1}, token=key)
        await author.submit(DUEL, "bot.py", b"random")
        await runner.take()  # the first version has its first game first
        job = await runner.take()
    bodies = {
        "submit_version": [{"file_name": "bot.py", "base64": "UCsr"}],
        "challenge_bot": [{"name": "left"}],
        "set_deadline": [{"at": None}],
        "take_job": [{"runner": "a second runner", "games": [], "holding": []}],
        "report_job": [{"notes": [{}, {}]}],
    }
    names = names | {"player": author.id, "job": job.id}
    return [(key, names), (RUNNERS, names)], bodies.get(route.handler.__name__, [])


@pytest.mark.parametrize("route", all_routes(), ids=lambda route: route.handler.__name__)
async def test_a_route_never_fails_and_answers_as_documented(tmp_path, route):
    async with (
        LocalServer(
            tmp_path, ManualClock(), rate_limits=False, admin_token=ADMIN, runner_token=RUNNERS
        ) as server,
        wire_to(server.url) as wire,
    ):
        document = (await wire.get("/v1/openapi.json")).body
        if body := document["paths"][route.path][route.method.lower()].get("requestBody"):
            body["content"] |= dict.fromkeys(body["x-also-as"], body["content"]["application/json"])
        operation = schemathesis.openapi.from_dict(document)[route.path][route.method]
        callers = await _callers(wire)
        bodies = (await _sensible_bodies(wire, *callers[0])).get(route.handler.__name__, [])
        if "league" in route.handler.__module__:
            callers, bodies = await _league_callers(wire, server, route, callers)
        if route.path.startswith("/v1/admin/"):
            callers = [(ADMIN, names) for _, names in callers]
        exploring = asyncio.create_task(
            asyncio.to_thread(_explore, operation, server.url, callers, bodies)
        )
        while not exploring.done():
            await asyncio.wait([exploring], timeout=0.05)
            if server.services.rates._held:  # a long poll
                await server.advance(25_000)
    assert route.status in exploring.result(), "add what it needs to _callers or _sensible_bodies"


def _explore(operation, url, callers, bodies):
    """Returns the statuses that were seen."""
    statuses = set()

    def send(case, token, names):
        case.path_parameters, case.query = (
            {name: names.get(name, value) for name, value in (parameters or {}).items()}
            for parameters in (case.path_parameters, case.query)
        )
        headers = {"Authorization": f"Bearer {token}"}
        status = case.call_and_validate(url, headers=headers, checks=CHECKS).status_code
        statuses.add(status)
        return status

    def sensible(body):
        path = dict.fromkeys(re.findall(r"{(\w+)}", operation.path), "")
        query = {"room": ""} if operation.path.endswith("qr.svg") else {}
        given_body = {"body": body, "media_type": "application/json"} if body else {}
        return operation.Case(path_parameters=path, query=query, **given_body)

    # Chance can spend the tokens, so the sensible requests go first, until one succeeds.
    for body in bodies or [None]:
        for caller in callers:
            if send(sensible(body), *caller) < 300:
                break

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(
        st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
        st.sampled_from([*callers, ("a wrong token", {})]),
        st.sampled_from([{}, *bodies]),
    )
    def by_chance(case, caller, sensible_fields):
        if isinstance(case.body, dict):
            case.body = case.body | sensible_fields  # a copy: Hypothesis reuses its values
        send(case, *caller)

    by_chance()
    return statuses
