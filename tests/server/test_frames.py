"""Our framing, against frames built another way and cut at any point."""

import asyncio
import contextlib
import itertools
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.protocol import Protocol, Side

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
from tests.support.wire import PATIENCE_S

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
        if opcode == TEXT:
            parts = [bytes(byte & 0x7F for byte in part) for part in parts]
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


def verdict_of_ours(data, chunk):
    """The messages and control frames up to a close, and the code that a fault must be met with."""
    reader, taken = FrameReader(100_000), []
    try:
        for at in range(0, len(data), chunk):
            reader.feed(data[at : at + chunk])
            for opcode, payload in iter(reader.next, None):
                if opcode != CONTINUATION:
                    taken.append((opcode, payload))
                if opcode == CLOSE:
                    return taken, None
    except BadFrame as error:
        return taken, error.close_code
    return taken, None


def verdict_of_websockets(data):
    """Its parser leaves joining fragments, and so checking their text, to its caller."""
    protocol, taken, parts = Protocol(Side.SERVER), [], []
    protocol.receive_data(data)
    for frame in protocol.events_received():
        if frame.opcode >= CLOSE:
            taken.append((frame.opcode, bytes(frame.data)))
            if frame.opcode == CLOSE:
                return taken, None
            continue
        parts.append(frame)
        if frame.fin:
            opcode, whole, parts = parts[0].opcode, b"".join(part.data for part in parts), []
            if opcode == TEXT and whole.decode(errors="ignore").encode() != whole:
                return taken, 1007
            taken.append((opcode, whole))
    return taken, protocol.parser_exc and protocol.close_sent.code


def random_frame(dice, in_fragments):
    usual = [PING, 10, *([CONTINUATION] * 3 if in_fragments else [TEXT, TEXT, BINARY])]
    opcode = dice.choice(usual if dice.random() < 0.85 else [CLOSE] * 12 + [*range(16), 0x42])
    if opcode == CLOSE and in_fragments:  # which the RFC allows, and websockets refuses
        opcode = PING
    texts = [b"", b"plain", "é€😀".encode(), b"x" * 125]
    if dice.random() < 0.1:
        texts = [b"x" * 126, b"\xc3", b"\xa9", b"\xed\xa0\x80", b"\xc0\xaf", b"\xf4\x90\x80\x80"]
    payload = dice.choice(texts)
    if opcode == CLOSE and dice.random() < 0.8:
        codes = [0, *range(999, 1017), 2999, 3000, 4999, 5000]
        payload = dice.choice(codes).to_bytes(2) + payload[:100]
    final = dice.random() < (0.97 if opcode >= CLOSE else 0.6)
    return sent(opcode, payload, final=final), in_fragments if opcode >= CLOSE else not final


def test_random_streams_are_read_as_the_websockets_library_reads_them():
    dice, faults = random.Random(6455), set()
    for _ in range(2000):
        data, in_fragments = b"", False
        for _ in range(dice.randint(1, 8)):
            frame, in_fragments = random_frame(dice, in_fragments)
            data += frame
        ours = verdict_of_ours(data, dice.choice([1, 5, 10_000]) if len(data) < 200 else 97)
        assert ours == verdict_of_websockets(data), data
        faults.add(ours[1])
    assert faults == {None, 1002, 1007}


@contextlib.asynccontextmanager
async def upgrading(server, room_id, early=b"", method="GET", version=13):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    head = (
        f"{method} /v1/rooms/{room_id}/ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
        f"Upgrade: websocket\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
        f"Sec-WebSocket-Version: {version}\r\n\r\n"
    )
    with contextlib.closing(writer):
        writer.write(head.encode() + early)
        async with asyncio.timeout(PATIENCE_S):
            yield (await reader.readuntil(b"\r\n\r\n")).decode(), reader, writer


@pytest.mark.parametrize(
    ("bad", "code"),
    [(sent(TEXT, b"\xff"), 1007), (sent(CLOSE, (1005).to_bytes(2)), 1002), (b"\x81\x00", 1002)],
    ids=["not UTF-8", "a reserved close code", "unmasked"],
)
async def test_a_bad_frame_gets_an_error_a_close_and_the_end_of_the_stream(server, wire, bad, code):
    hello = sent(TEXT, b'{"type": "hello"}')
    async with upgrading(server, (await wire.create())["id"], hello) as (_, reader, writer):
        await reader.readuntil(b'"snapshot"')  # the hello came in one piece with the handshake
        writer.write(bad)
        rest = await reader.read()  # the server's clock stands still, so no timer ends this
    assert b'"bad_message"' in rest
    assert rest.endswith(b"\x88\x02" + code.to_bytes(2))


@pytest.mark.parametrize("wrong", [{"method": "HEAD"}, {"version": 12}])
async def test_a_wrong_handshake_is_refused_with_the_version_to_use(server, wire, wrong):
    async with upgrading(server, (await wire.create())["id"], **wrong) as (head, *_):
        assert head.startswith("HTTP/1.1 400")
        assert "Sec-WebSocket-Version: 13" in head
