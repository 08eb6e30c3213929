"""The OpenAPI document, made from the routes themselves."""

import re
from collections.abc import Iterable

import attrs

from highwater_protocol.codec import Encoding
from highwater_protocol.rest import Failure
from highwater_protocol.schema import json_schema
from highwater_protocol.values import Map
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
    "Rooms, seats and actions over HTTP, in JSON or msgpack. For live play, open a WebSocket at "
    '/v1/rooms/{id}/ws and send {"type": "hello", "token": …}.'
)


def document(routes: Iterable[Route], version: str, prefix: str) -> Map:
    paths: dict[str, Map] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Highwater", "version": version, "description": _DESCRIPTION},
        "servers": [{"url": prefix or "/"}],
        "paths": paths,
        "components": {
            "schemas": {"Failure": json_schema(Failure, reply=True)},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route) -> Map:
    summary, _, details = route.doc.partition("\n\n")
    failure = _content({"$ref": "#/components/schemas/Failure"})
    operation: Map = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": " ".join(details.split()),
        "parameters": _parameters(route),
        "responses": {
            str(route.status): _success(route),
            "default": {"description": "A refusal", "content": failure},
        },
    }
    if route.token is not None:
        operation["security"] = [{"token": []}]
        operation["description"] = f"{operation['description']} Token: {route.token}.".strip()
    if route.body is not None:
        schema = json_schema(route.body)
        needed = bool(schema.get("required"))
        operation["requestBody"] = {"required": needed, "content": _content(schema)}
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
    if isinstance(schema["type"], list):
        schema["type"] = schema["type"][0]
        del schema["default"]
        if "enum" in schema:
            schema["enum"].remove(None)
    return schema


def _success(route: Route) -> Map:
    if route.reply is None:
        return {"description": "Done"}
    if route.media is not None:
        return {"description": "A file", "content": {route.media: {}}}
    schema = json_schema(route.reply, reply=True) if attrs.has(route.reply) else {"type": "object"}
    return {"description": "Success", "content": _content(schema)}


def _content(schema: Map) -> Map:
    return {encoding.value: {"schema": schema} for encoding in (Encoding.JSON, Encoding.MSGPACK)}
