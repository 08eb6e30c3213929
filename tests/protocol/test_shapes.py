from typing import Literal

import attrs
import pytest

from highwater_protocol.errors import Refusal
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import read, read_known, spec, write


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
