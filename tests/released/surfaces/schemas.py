"""The OpenAPI document's schemas, in the one flat form that the pins are read from."""


def written_out(schema, named):
    """With no reference, and with each union as one schema that has all its members' types."""
    schema = dict(schema)
    if "$ref" in schema:
        return written_out(named[schema.pop("$ref").rpartition("/")[2]] | schema, named)
    if "x-default" in schema:
        schema["default"] = schema.pop("x-default")
    if members := schema.pop("anyOf", None) or schema.pop("oneOf", None):
        return _merged([written_out(each, named) for each in members]) | schema
    if "items" in schema:
        schema["items"] = written_out(schema["items"], named)
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: written_out(each, named) for name, each in fields}
    return schema


def _merged(members):
    """Of several members of one type, only what holds for them all is kept."""
    if not all("type" in each for each in members):
        return {}
    by_type = {}
    for each in members:
        for kind in [each["type"]] if isinstance(each["type"], str) else each["type"]:
            by_type.setdefault(kind, []).append(each)
    merged = {}
    for alike in by_type.values():
        merged |= _common(alike)
    if not all("enum" in alike[0] for kind, alike in by_type.items() if kind != "null"):
        merged.pop("enum", None)
    elif "enum" in merged and "null" in by_type and None not in merged["enum"]:
        merged["enum"] = [*merged["enum"], None]
    return merged | {"type": list(by_type)}


def _common(alike):
    first = alike[0]
    common = {key: value for key, value in first.items() if all(e.get(key) == value for e in alike)}
    if "items" not in common and all("items" in each for each in alike):
        common["items"] = _merged([each["items"] for each in alike])
    if "properties" not in common and all("properties" in each for each in alike):
        names = [
            name for name in first["properties"] if all(name in e["properties"] for e in alike)
        ]
        common["properties"] = {
            n: _merged([each["properties"][n] for each in alike]) for n in names
        }
        common["required"] = [n for n in names if all(n in e.get("required", ()) for e in alike)]
    return common
