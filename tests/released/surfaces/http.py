"""What a running server says that it takes and gives."""

import asyncio
import re

from tests.released.facts import Fact
from tests.released.surfaces.schemas import written_out
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import wire_to

_ANY = ["array", "boolean", "integer", "null", "number", "object", "string"]
_BOUNDS = {
    "number": ("minimum", "maximum"),
    "integer": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
}


def fetch(folder, path):
    async def ask():
        async with LocalServer(folder, ManualClock()) as server, wire_to(server.url) as wire:
            return (await wire.get(path)).body

    return asyncio.run(ask())


def openapi(folder, pinned):
    document = fetch(folder, "/v1/openapi.json")
    schemas = document["components"]["schemas"]
    yield Fact("schema names", "includes", sorted(schemas))
    yield from reply_facts("any failure", written_out(schemas["Failure"], schemas))
    earlier = {fact.subject: fact.value for fact in pinned if fact.rule == "includes"}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            operation = {"security": document["security"]} | operation
            for fact in _operation_facts(f"{method.upper()} {path}", operation, schemas):
                yield _with_untyped_lists(fact, earlier.get(fact.subject, ()))


def _with_untyped_lists(fact, pinned):
    """A reply's list of anything is still that when its items are given a type."""
    if " reply" not in fact.subject:
        return fact
    loose = [re.sub(r": \[.+\]$", ": [any]", each) for each in fact.value if isinstance(each, str)]
    return fact._replace(
        value=fact.value + [e for e in loose if e in pinned and e not in fact.value]
    )


def game_options(folder, _):
    for game in fetch(folder, "/v1/games")["games"]:
        name = game["name"]
        yield Fact(f"{name} seats and timing", "is", [game["seats"], game["timing"]])
        yield Fact(f"{name} house bots", "includes", game["house_bots"])
        yield from request_facts(f"{name} options", game["options"])


def _operation_facts(route, operation, schemas):
    ((status, reply),) = (each for each in operation["responses"].items() if each[0] != "default")
    content = reply.get("content", {})
    yield Fact(route, "includes", [operation["operationId"], int(status), *content])
    needs = [each["name"] for each in operation["parameters"] if each.get("required")]
    needs += ["a token"] * (bool(operation["security"]) and {} not in operation["security"])
    needs += ["a body"] * operation.get("requestBody", {}).get("required", False)
    yield Fact(f"{route} needs", "within", needs)
    for each in operation["parameters"]:
        if each["in"] != "path":
            yield from request_facts(
                f"{route} {each['in']}.{each['name']}", written_out(each["schema"], schemas)
            )
    if body := operation.get("requestBody", {}).get("content"):
        yield Fact(
            f"{route} body types", "includes", [*body, *operation["requestBody"]["x-also-as"]]
        )
        yield from request_facts(
            f"{route} body", written_out(body["application/json"]["schema"], schemas)
        )
    schema = content.get("application/json", {}).get("schema", {})
    yield from reply_facts(f"{route} reply", written_out(schema, schemas))


def request_facts(subject, schema):
    """All that was accepted must still be, and mean the same when it is left out."""
    types = _types(schema)
    accepted = schema.get("enum") or [f"any {each}" for each in types]
    if "enum" not in schema and "number" in types:
        accepted.append("any integer")
    default = [{"default": schema["default"]}] if "default" in schema else []
    yield Fact(subject, "includes", accepted + default)
    if "enum" not in schema:
        for low, high in {_BOUNDS[each] for each in types if each in _BOUNDS}:
            unit = high.removeprefix("max").removeprefix("imum").lower() or "range"
            yield Fact(f"{subject} {unit}", "spans", [schema.get(low), schema.get(high)])
    if "items" in schema:
        yield from request_facts(f"{subject}[]", schema["items"])
    if "properties" in schema:
        yield Fact(f"{subject} needs", "within", schema.get("required", []))
        for name, each in schema["properties"].items():
            yield from request_facts(f"{subject}.{name}", each)


def reply_facts(subject, schema):
    """All that was sent must still be, with the same type."""
    if "enum" in schema:
        yield Fact(subject, "includes", schema["enum"])
    if "items" in schema:
        yield from reply_facts(f"{subject}[]", schema["items"])
    fields, always = schema.get("properties", {}), schema.get("required", ())
    if fields:
        typed = [f"{name}{'?' * (name not in always)}: {_typed(fields[name])}" for name in fields]
        yield Fact(subject, "includes", typed)
    for name, each in fields.items():
        yield from reply_facts(f"{subject}.{name}", each)


def _types(schema):
    kind = schema.get("type", _ANY)
    return [kind] if isinstance(kind, str) else sorted(kind)


def _typed(schema):
    if "type" not in schema:
        return "any"
    return "/".join(f"[{_typed(schema['items'])}]" if t == "array" else t for t in _types(schema))
