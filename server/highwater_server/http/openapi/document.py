"""The routes and the sockets, as OpenAPI."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args

import attrs

from highwater_games.running import AnyGame
from highwater_protocol import messages
from highwater_protocol.codec import Encoding
from highwater_protocol.feed import Feed, Follow
from highwater_protocol.rest import Failure
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import fields_of
from highwater_protocol.values import Map
from highwater_server.http.bodies import ANY_FILE
from highwater_server.http.openapi.components import Components
from highwater_server.http.openapi.portable import portable
from highwater_server.http.routing import Route

_PATH_PARAMETERS = {
    "game": {"description": "A name from GET /v1/games", "schema": {"type": "string"}},
    "id": {"description": "The room's code, in either case", "schema": {"type": "string"}},
    "player": {"description": "An account's id", "schema": {"type": "string"}},
    "room": {"description": "A room's code", "schema": {"type": "string"}},
    "job": {"description": "A job's id", "schema": {"type": "string"}},
    "tournament": {"description": "The tournament's code", "schema": {"type": "string"}},
    "n": {"description": "A seat's number", "schema": {"type": "integer", "minimum": 0}},
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A random string. Repeating the request with it gets the same reply",
    "schema": {"type": "string"},
}
_DESCRIPTION = (
    "Rooms, seats and actions over HTTP, and live play over WebSockets. Every body, reply and "
    "message may be JSON or msgpack. A token goes in `Authorization: Bearer`."
)
_GROUPS = {
    "Rooms": "Make a room, read it, and fetch its files",
    "Seats": "Sit down and play",
    "Games": "What this server hosts",
    "Accounts": "Keys, players and the ladder",
    "Tournaments": "Organise one, or enter",
    "League": "Submitted bots, and the runners that play them",
    "Server": "Its version, limits and health",
    "Admin": "For whoever runs the server",
}
_TOKEN: Map = {"token": []}


def document(
    routes: Sequence[Route], games: dict[str, type[AnyGame]], version: str, prefix: str
) -> Map:
    named = Components(games)
    for route in routes:  # first, so that a shape that goes both ways has its plain name here
        if route.body is not None:
            named.request(route.body)
    paths: dict[str, Map] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, named)
    sockets = _sockets(named)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Highwater", "version": version, "description": _DESCRIPTION},
        "servers": [{"url": prefix or "/"}],
        "tags": [{"name": name, "description": about} for name, about in _GROUPS.items()],
        # The routes whose token is optional inherit this. If they said it themselves,
        # openapi-python-client would take the token to be needed.
        "security": [{}, _TOKEN],
        "paths": paths,
        "x-websockets": sockets,
        "components": {
            "schemas": dict(sorted(named.schemas.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _sockets(named: Components) -> Map:
    """OpenAPI has no place for them. Under `paths`, generators would make calls that fail."""

    def socket(name: str, summary: str, sends: Iterable[type], gets: Iterable[type]) -> Map:
        return {
            "summary": summary,
            "client": named.one_of(f"{name}ClientMessage", map(named.request, sends)),
            "server": named.one_of(f"{name}ServerMessage", map(named.reply, gets)),
        }

    in_room = get_args(messages.ClientMessage), get_args(messages.ServerMessage)
    in_feed = (Follow, messages.Ping), (Feed, messages.Error, messages.Pong)
    return {
        "/v1/rooms/{id}/ws": socket("Room", "Play in a room, or watch it", *in_room),
        "/v1/feed": socket("Feed", "Follow all your own games", *in_feed),
    }


def _operation(route: Route, named: Components) -> Map:
    summary, _, details = route.doc.partition("\n\n")
    operation: Map = {
        "operationId": route.handler.__name__,
        "tags": [route.group],
        "summary": summary,
        "description": " ".join(details.split()),
        "parameters": _parameters(route),
        "responses": {
            str(route.status): _success(route, named),
            "default": {"description": "A refusal", "content": _content(named.reply(Failure))},
        },
    }
    if route.token is None:
        operation["security"] = []
    else:
        label = "Token" if route.needs_token else "Optional token"
        operation["description"] = f"{operation['description']} {label}: {route.token}.".strip()
    if route.needs_token:
        operation["security"] = [_TOKEN]
    if route.body is not None:
        operation["requestBody"] = {
            "required": any(field.default is attrs.NOTHING for field in fields_of(route.body)),
            "content": {Encoding.JSON.value: {"schema": named.request(route.body)}},
            # Under `content`, openapi-python-client would warn of it at every route.
            "x-also-as": [Encoding.MSGPACK.value],
        }
    return operation


def _parameters(route: Route) -> list[Map]:
    parameters: list[Map] = [
        {"name": name, "in": "path", "required": True, **_PATH_PARAMETERS[name]}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    query = json_schema(route.query) if route.query else {"properties": {}}
    for name, schema in query["properties"].items():
        parameters.append(
            {
                "name": name,
                "in": "query",
                "required": name in query.get("required", ()),
                "description": schema.pop("description"),
                "schema": _without_null(schema),
            }
        )
    return [*parameters, _IDEMPOTENCY_KEY] if route.idempotent else parameters


def _without_null(schema: Map) -> Map:
    """A query has no null: the parameter is left out instead."""
    if "anyOf" in schema:
        return {"anyOf": [each for each in schema["anyOf"] if each["type"] != "null"]}
    if isinstance(schema["type"], list):
        schema["type"] = schema["type"][0]
        del schema["default"]
        if "enum" in schema:
            schema["enum"].remove(None)
    return schema


def _success(route: Route, named: Components) -> Map:
    if route.reply is None:
        return {"description": "Done"}
    if route.media is None:
        is_shape = attrs.has(route.reply)
        schema = named.reply(route.reply) if is_shape else portable({"type": "object"})
        return {"description": "Success", "content": _content(schema)}
    if route.media.startswith("text/"):
        return {"description": "Text", "content": {route.media: {"schema": {"type": "string"}}}}
    file = {"schema": {"type": "string", "format": "binary"}}
    return {"description": "A file", "content": {route.media: {}, ANY_FILE: file}}


def _content(schema: Map) -> Map:
    return {encoding.value: {"schema": schema} for encoding in (Encoding.JSON, Encoding.MSGPACK)}
