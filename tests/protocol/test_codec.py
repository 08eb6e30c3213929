import math

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from highwater_protocol.codec import Encoding, decode, decode_text, encode
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import diff
from highwater_protocol.values import check_line
from tests.support.strategies import maps


def nested(levels):
    return {"a": nested(levels - 1)} if levels > 1 else {}


@pytest.mark.parametrize("encoding", Encoding)
@given(value=maps)
def test_every_value_survives_both_encodings(encoding, value):
    assert diff(decode(encode(value, encoding), encoding), value) == []


@given(data=st.binary(max_size=40))
def test_any_bytes_give_a_map_that_json_can_hold_or_a_refusal(data):
    try:
        value = decode(b"\x81\xa1a" + data, Encoding.MSGPACK)
    except Refusal:
        return
    assert decode(encode(value, Encoding.JSON), Encoding.JSON) == value


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({1: 2}, "msgpack"),
        ({b"key": 2}, "keys must be strings"),
        ({"a": b"bytes"}, "not bytes"),
        ({"a": msgpack.ExtType(1, b"")}, "not ExtType"),
        ({"a": msgpack.Timestamp(1)}, "not Timestamp"),
        ({"a": math.nan}, "finite"),
        ({"a": 2**53}, "below 2\\^53"),
        ([1], "expected a map"),
        (nested(17), "too deeply"),
    ],
)
def test_msgpack_that_json_could_not_hold_is_refused(value, cause):
    with pytest.raises(Refusal, match=cause):
        decode(msgpack.packb(value), Encoding.MSGPACK)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": "\\ud800"}', "lone surrogates"),
        ('{"\\ud800": 1}', "lone surrogates"),
        ('{"a": NaN}', "finite"),
        ('{"a": 1e999}', "finite"),
        ('{"a": ' + "9" * 5000 + "}", "not valid JSON"),
        ("[" * 100_000, "too deeply"),
        (b"\xff", "not valid JSON"),
        ("{} {}", "not valid JSON"),
    ],
    ids=range(8),
)
def test_json_that_msgpack_could_not_hold_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        decode(text, Encoding.JSON)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"game": "pet", "seed": 9007199254740992}', "seed: integers must be below 2^53"),
        ('{"options": {"taunts": ["a", "\\ud800"]}}', "options.taunts[1]: text must be"),
        ('{"\\u001b": NaN}', "\N{REPLACEMENT CHARACTER}: numbers must be finite"),
    ],
    ids=range(3),
)
def test_a_value_that_cannot_cross_the_wire_is_named(text, message):
    with pytest.raises(Refusal) as refused:
        decode(text, Encoding.JSON)
    assert refused.value.message.startswith(message)


@pytest.mark.parametrize(("name", "has"), [("", "0"), (" ", "only spaces"), ("x" * 33, "33")])
def test_a_line_of_the_wrong_length_is_told_what_it_has(name, has):
    with pytest.raises(Refusal, match=f"1 to 32 characters, not {has}$"):
        check_line("name", name, 32)


def test_sixteen_levels_are_allowed():
    assert decode(msgpack.packb(nested(16)), Encoding.MSGPACK) == nested(16)


@pytest.mark.parametrize("name", ["", "  ", "x" * 33, "a\nb", "\x1b[2J", "\u202eabc", "a\x85"])
def test_a_line_that_is_blank_long_or_could_disturb_a_display_is_refused(name):
    with pytest.raises(Refusal, match="name must"):
        check_line("name", name, 32)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    assert decode_text("café\r\n“two”\rthree".encode(encoding)) == "café\n“two”\nthree"


@pytest.mark.parametrize("text", ["é", "Zoë", "Jimbo\nJosé", "x = 1\n" * 50_000 + "# é"], ids=len)
def test_one_accent_is_enough_to_tell_windows_1252(text):
    assert decode_text(text.encode("cp1252")) == text
