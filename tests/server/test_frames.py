"""Our framing, against frames built another way and cut at any point."""

import itertools
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highwater_server.sockets.frames import (
    BINARY,
    CLOSE,
    CONTINUATION,
    OVERSIZED,
    PING,
    TEXT,
    BadFrame,
    FrameReader,
)

MASK = b"\x37\xfa\x21\x3d"


def sent(opcode, payload, *, final=True):
    size = len(payload)
    length = (
        struct.pack("!B", 128 + size)
        if size < 126
        else struct.pack("!BH", 254, size)
        if size < 2**16
        else struct.pack("!BQ", 255, size)
    )
    masked = bytes(byte ^ key for byte, key in zip(payload, itertools.cycle(MASK)))
    return bytes([128 * final + opcode]) + length + MASK + masked


def read(data, chunk, limit=100_000):
    reader, messages = FrameReader(limit), []
    for at in range(0, len(data), chunk):
        reader.feed(data[at : at + chunk])
        messages += iter(reader.next, None)
    return [message for message in messages if message[0] != CONTINUATION]


payloads = st.binary(max_size=130) | st.sampled_from([b"\0" * 125, b"x" * 126, b"y" * 300])


@given(
    messages=st.lists(st.tuples(st.sampled_from([TEXT, BINARY]), st.lists(payloads, min_size=1))),
    chunk=st.integers(1, 400),
)
def test_messages_come_out_whole_however_they_are_fragmented_and_cut(messages, chunk):
    data, expected = b"", []
    for opcode, parts in messages:
        for number, part in enumerate(parts):
            data += sent(PING, b"between")
            data += sent(CONTINUATION if number else opcode, part, final=number == len(parts) - 1)
        expected += [(PING, b"between")] * len(parts) + [(opcode, b"".join(parts))]
    assert read(data, chunk) == expected


def test_the_longest_length_form_is_read():
    assert read(sent(BINARY, b"z" * 70_000), 9999) == [(BINARY, b"z" * 70_000)]


@pytest.mark.parametrize("chunk", [1, 7, 10_000])
@pytest.mark.parametrize(
    "large",
    [sent(TEXT, b"x" * 201), sent(TEXT, b"x" * 150, final=False) + sent(CONTINUATION, b"x" * 51)],
    ids=["whole", "in parts"],
)
def test_an_oversized_message_is_passed_over_up_to_the_close_after_it(large, chunk):
    assert read(large + sent(CLOSE, b""), chunk, limit=200) == [(OVERSIZED, b""), (CLOSE, b"")]


def test_an_oversized_frame_is_known_from_its_header():
    assert read(b"\x82\xff" + (2**62).to_bytes(8) + MASK, 100) == [(OVERSIZED, b"")]


@pytest.mark.parametrize(
    "data",
    [
        b"\x82\x04four",
        sent(0x40 + BINARY, b""),
        sent(3, b""),
        sent(CONTINUATION, b""),
        sent(TEXT, b"a", final=False) + sent(TEXT, b"b"),
        sent(PING, b"", final=False),
        sent(PING, b"x" * 126),
    ],
    ids=["unmasked", "compressed", "opcode 3", "stray part", "nested", "split ping", "long ping"],
)
def test_a_frame_against_the_protocol_is_refused(data):
    with pytest.raises(BadFrame):
        read(data, 1000)
