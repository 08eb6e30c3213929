"""JSON Schema for the shapes, so that forms and the OpenAPI document follow the code."""

import inspect
from typing import Any, Literal, get_args, get_origin

import attrs

from highwater_protocol.shapes import fields_of, is_union, spec_of, when_set, write
from highwater_protocol.values import Map

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def json_schema(shape: type, *, reply: bool = False) -> Map:
    """The schema of what `read` accepts or, for a `reply`, of what `write` gives.

    A reply may gain fields in a later release, so its schema stays open.
    """
    fields = fields_of(shape)
    schema: Map = {
        "type": "object",
        "properties": {field.name: _field(field, reply) for field in fields},
    }
    if doc := vars(shape).get("__doc__"):
        schema["description"] = inspect.cleandoc(doc)
    if reply:
        required = [field.name for field in fields if when_set not in field.metadata]
    else:
        required = [field.name for field in fields if field.default is attrs.NOTHING]
        schema["additionalProperties"] = False
    if required:
        schema["required"] = required
    return schema


def _field(field: "attrs.Attribute[Any]", reply: bool) -> Map:
    declared = spec_of(field)
    schema = _kind(field.type, reply)
    if declared.doc:
        schema["description"] = declared.doc
    if declared.between:
        schema["minimum"], schema["maximum"] = declared.between
    if declared.length:
        unit = "Items" if "items" in schema else "Length"
        schema[f"min{unit}"], schema[f"max{unit}"] = declared.length
    if declared.file:
        schema["contentMediaType"] = "text/plain"
    default = field.default
    if not reply and default is not attrs.NOTHING and not hasattr(default, "factory"):
        if attrs.has(type(default)):
            default = write(default)
        schema["default"] = list(default) if isinstance(default, tuple) else default
    return schema


def _kind(kind: Any, reply: bool) -> Map:
    origin = get_origin(kind)
    if kind is Any:
        return {}
    if is_union(kind):
        # The members differ in type, so their keywords can share one flat schema, which is
        # easier to build a form from than `anyOf`.
        members = [_kind(member, reply) for member in get_args(kind)]
        merged = {key: value for member in members for key, value in member.items()}
        merged["type"] = [member["type"] for member in members]
        if "enum" in merged and "null" in merged["type"]:
            merged["enum"] = [*merged["enum"], None]
        return merged
    if origin is Literal:
        return {"type": _TYPES[type(get_args(kind)[0])], "enum": list(get_args(kind))}
    if origin in (list, tuple):
        return {"type": "array", "items": _kind(get_args(kind)[0], reply)}
    if origin is dict:
        return {"type": "object"}
    if attrs.has(kind):
        return json_schema(kind, reply=reply)
    return {"type": _TYPES[kind]}
