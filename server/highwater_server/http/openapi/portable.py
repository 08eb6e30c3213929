"""Says the same as a schema does, in the forms that client generators read correctly."""

import json

from highwater_protocol.values import Map

_NOTES = ("description", "x-default")
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def portable(schema: Map) -> Map:
    schema = schema.copy()
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = portable(schema[key])
    for key in ("anyOf", "prefixItems"):
        if key in schema:
            schema[key] = [portable(each) for each in schema[key]]
    if "properties" in schema:
        schema["properties"] = {name: portable(each) for name, each in schema["properties"].items()}
    if "default" in schema:
        _note_default(schema)
    if "anyOf" in schema:
        schema.pop("type", None)  # or each type is taken for one more member
        return schema
    types = schema.get("type", [])
    types = [types] if isinstance(types, str) else types
    if "$ref" in schema:
        return _split_reference(schema, types)
    if "enum" in schema and len(set(types) - {"null"}) > 1:
        return _split_choices(schema, types)
    if "object" in types and "properties" not in schema:
        schema.setdefault("additionalProperties", True)  # or it is taken for an empty map
    return schema


def _note_default(schema: Map) -> None:
    """Given `default`, openapi-typescript makes the field required, and openapi-python-client
    always sends it, or skips the route if it is a map."""
    default = schema["x-default"] = schema.pop("default")
    if default is not None and not isinstance(default, dict):
        sentence = f"Default: `{json.dumps(default, ensure_ascii=False)}`"
        schema["description"] = f"{schema.get('description', '')}. {sentence}".removeprefix(". ")


def _split_reference(schema: Map, types: list[str]) -> Map:
    """A flat union, such as of a shape and null, has the reference for its `object` alone."""
    reference, notes = {"$ref": schema.pop("$ref")}, _take_notes(schema)
    if not (others := [each for each in types if each != "object"]):
        return reference | notes
    return {"anyOf": [reference, *(schema | {"type": each} for each in others)]} | notes


def _split_choices(schema: Map, types: list[str]) -> Map:
    members = [
        {"type": kind, "enum": [each for each in schema["enum"] if _JSON_TYPES[type(each)] == kind]}
        for kind in types
    ]
    return {"anyOf": members} | _take_notes(schema)


def _take_notes(schema: Map) -> Map:
    return {key: schema.pop(key) for key in _NOTES if key in schema}
