"""JSON Schema for the shapes, so that forms and the OpenAPI document follow the code."""

import inspect
from typing import Any

import attrs

from highwater_protocol.shapes import spec_of
from highwater_protocol.values import Map
from highwater_protocol.wire_types import WHEN_SET, ShapeSchema, fields_of, wire_type


def json_schema(shape: type, *, reply: bool = False, nested: ShapeSchema | None = None) -> Map:
    """The schema of what `read` accepts or, for a `reply`, of what `write` gives.

    A reply may gain fields in a later release, so its schema stays open. `nested` gives the
    schema of each shape inside this one, which by default is written out in place.
    """
    nested = nested or (lambda inner: json_schema(inner, reply=reply))
    fields = fields_of(shape)
    schema: Map = {
        "type": "object",
        "properties": {field.name: _field(field, reply, nested) for field in fields},
    }
    if doc := vars(shape).get("__doc__"):
        schema["description"] = inspect.cleandoc(doc)
    if reply:
        required = [field.name for field in fields if WHEN_SET not in field.metadata]
    else:
        required = [field.name for field in fields if field.default is attrs.NOTHING]
        schema["additionalProperties"] = False
    if required:
        schema["required"] = required
    return schema


def _field(field: "attrs.Attribute[Any]", reply: bool, nested: ShapeSchema) -> Map:
    declared = spec_of(field)
    kind = wire_type(field.type)
    schema = kind.schema(nested)
    if declared.doc:
        schema["description"] = declared.doc
    if declared.between:
        schema["minimum"], schema["maximum"] = declared.between
    if declared.length:
        unit = "Items" if "array" in schema.get("type", ()) else "Length"
        schema[f"min{unit}"], schema[f"max{unit}"] = declared.length
    if declared.file:
        schema["contentMediaType"] = "text/plain"
    default = field.default
    if not reply and default is not attrs.NOTHING and not hasattr(default, "factory"):
        schema["default"] = None if default is None else kind.writer()(default)
    return schema
