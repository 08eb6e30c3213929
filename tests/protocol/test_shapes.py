import enum
from pathlib import Path
from typing import Literal

import attrs
import jsonschema_rs
import pytest

from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import read, read_known, spec, write
from highwater_protocol.wire_types import unsupported_in, wire_type


@attrs.frozen
class Inner:
    size: int = spec("A size", default=5, between=(1, 9))


@attrs.frozen
class Shape:
    name: str = spec("A name", length=(1, 3))
    speed: float = spec("A speed", default=1)
    kind: Literal["a", "b"] | None = spec("A kind", default=None)
    words: tuple[str, ...] = spec("Some words", default=("x",))
    inner: Inner | None = spec("A part", default=None)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": 2}, "top.name must be a string, not 2"),
        ({"name": "long"}, "top.name must have 1 to 3 characters, not 4"),
        ({"speed": "2"}, 'top.speed must be a number, not "2"'),
        ({"speed": True}, "top.speed must be a number, not true"),
        ({"kind": "c"}, 'top.kind must be one of "a", "b" or null, not "c"'),
        ({"words": "xy"}, 'top.words must be a list, not "xy"'),
        ({"words": ["x", 1]}, "top.words[1] must be a string, not 1"),
        ({"inner": {"size": 2.0}}, "top.inner.size must be a whole number, not 2.0"),
        ({"inner": {"size": 10}}, "top.inner.size must be from 1 to 9, not 10"),
        ({"sped": 1}, 'unknown field "top.sped": did you mean "speed"?'),
        ({"inner": {"\x9b": 1}}, 'unknown field "top.inner.\ufffd": the fields are size'),
    ],
)
def test_a_refusal_names_the_field_and_what_would_be_right(fields, message):
    with pytest.raises(Refusal) as refused:
        read(Shape, {"name": "n"} | fields, "top")
    assert (refused.value.code, refused.value.message) == ("bad_request", message)


def test_a_missing_field_is_named():
    with pytest.raises(Refusal, match=r"^name is required$"):
        read(Shape, {})


def test_what_is_written_reads_back():
    shape = Shape("n", 0.5, "b", ("x", "y"), Inner(2))
    assert read(Shape, write(shape)) == shape


def test_a_client_ignores_fields_from_a_later_release():
    assert read_known(Shape, {"name": "n", "new": 1}) == Shape("n")


def test_the_schema_says_what_reading_checks():
    assert json_schema(Inner) == {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "size": {
                "type": "integer",
                "description": "A size",
                "minimum": 1,
                "maximum": 9,
                "default": 5,
            }
        },
    }


Pace = enum.Enum("Pace", {"SLOW": "slow", "FAST": "fast"})
Level = enum.IntEnum("Level", ["LOW", "HIGH"])
Way = enum.Enum("Way", {"UP": (0, -1), "DOWN": (0, 1)})


def holding(kind, default=attrs.NOTHING):
    return attrs.make_class("Options", {"it": attrs.field(type=kind, default=default)})


@pytest.mark.parametrize(
    ("kind", "sent", "value", "wrong", "message"),
    [
        (Pace, "fast", Pace.FAST, "FAST", 'it must be one of "slow", "fast", not "FAST"'),
        (Level | None, 2, Level.HIGH, True, "it must be one of 1, 2 or null, not true"),
        (Way, "UP", Way.UP, [0, -1], 'it must be one of "UP", "DOWN", not [0, -1]'),
        (Literal["all"] | int, 3, 3, "x", 'it must be one of "all" or a whole number, not "x"'),
        (Literal[1, "a"], "a", "a", True, 'it must be one of 1, "a", not true'),
        (tuple[int, int], [1, 2], (1, 2), [1, 2, 3], "it must be a list of 2, not [1, 2, 3]"),
        (tuple[Level, str], [1, "a"], (Level.LOW, "a"), [1, 2], "it[1] must be a string, not 2"),
        (frozenset[str], ["a", "b"], frozenset("ba"), "ab", 'it must be a list, not "ab"'),
        (list[int] | list[str], ["a"], ["a"], [None], "it[0] must be a whole number, not null"),
        (dict[str, int], {"a": 1}, {"a": 1}, {"a": "1"}, 'it["a"] must be a whole number, not "1"'),
        (
            dict[Pace, Inner] | None,
            {"slow": {"size": 2}},
            {Pace.SLOW: Inner(2)},
            {"x": {}},
            'it["x"] must be one of "slow", "fast", not "x"',
        ),
        (Inner | Pace, {"size": 2}, Inner(2), {"size": 0}, "it.size must be from 1 to 9, not 0"),
        (tuple[int], [1, 2], (1, 2), ["1"], 'it[0] must be a whole number, not "1"'),
        (list, [1, "a"], [1, "a"], 1, "it must be a list, not 1"),
    ],
)
def test_reading_writing_and_the_schema_agree(kind, sent, value, wrong, message):
    shape = holding(kind, value)
    read_back = read(shape, unpack(pack(write(shape())))).it
    assert (write(shape()), read_back, type(read_back)) == ({"it": sent}, value, type(value))
    with pytest.raises(Refusal) as refused:
        read(shape, {"it": wrong})
    assert refused.value.message == message
    schema = json_schema(shape)
    assert schema["properties"]["it"]["default"] == sent
    assert jsonschema_rs.is_valid(schema, {"it": sent})
    assert not jsonschema_rs.is_valid(schema, {"it": wrong})
    assert not list(unsupported_in(wire_type(shape)))


@attrs.frozen
class Tree:
    pace: "Pace"
    branches: "dict[str, Tree]"


def test_annotations_may_be_strings():
    tree = Tree(Pace.SLOW, {"a": Tree(Pace.FAST, {})})
    assert read(Tree, unpack(pack(write(tree)))) == tree


@pytest.mark.parametrize(
    ("kind", "sent", "value", "name"),
    [
        (Path, "a", Path("a"), "Path"),
        (list[Path], ["a"], [Path("a")], "Path"),
        (dict[int, int], {"1": 2}, {"1": 2}, "a map whose keys are int"),
    ],
)
def test_an_unsupported_type_is_named_and_still_read(kind, sent, value, name):
    shape = holding(kind)
    assert list(unsupported_in(wire_type(shape))) == [f".it has an unsupported type, {name}"]
    assert read(shape, {"it": sent}).it == value
    assert write(shape(value)) == {"it": sent}
