"""Released messages, byte for byte. A sample may be added, but never changed."""

import json
from pathlib import Path
from typing import get_args

import pytest

from highwater_protocol.codec import Encoding, decode, encode
from highwater_protocol.messages import (
    ClientMessage,
    ServerMessage,
    client_message,
    server_message,
    to_wire,
)

LINES = Path(__file__).with_name("wire_samples.jsonl").read_text("utf-8").splitlines()
SAMPLES = [json.loads(line) for line in LINES]
READERS = {"client": client_message, "server": server_message}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda s: f"{s['from']}-{s['json']['type']}")
def test_a_sample_reads_and_writes_as_it_always_has(sample):
    packed = bytes.fromhex(sample["msgpack"])
    message = READERS[sample["from"]](decode(packed, Encoding.MSGPACK))
    assert encode(to_wire(message), Encoding.MSGPACK) == packed
    assert json.loads(encode(to_wire(message), Encoding.JSON)) == sample["json"]


def test_every_message_has_a_sample():
    sampled = {type(READERS[sample["from"]](sample["json"])) for sample in SAMPLES}
    assert sampled == {*get_args(ClientMessage), *get_args(ServerMessage)}


def test_a_client_passes_over_a_message_from_a_later_release():
    assert server_message({"type": "fireworks"}) is None
