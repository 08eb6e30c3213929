"""Released messages. A sample may be added, but never changed. A message may gain fields."""

import json
from pathlib import Path
from typing import get_args

import attrs
import pytest

from highwater_protocol.codec import Encoding, decode, encode
from highwater_protocol.messages import (
    ClientMessage,
    ServerMessage,
    client_message,
    server_message,
    to_wire,
)
from tests.released.facts import leaves, losses
from tests.support.auction import AuctionRoom

LINES = Path(__file__).with_name("wire_samples.jsonl").read_text("utf-8").splitlines()
SAMPLES = [json.loads(line) for line in LINES]
READERS = {"client": client_message, "server": server_message}
FREE_FORM = ("ops", "options", "by")


def sent_by(side):
    return [sample for sample in SAMPLES if sample["from"] == side]


def shape(message):
    fixed = {key: "any" if key in FREE_FORM else value for key, value in message.items()}
    return {(path, type(value).__name__) for path, value in leaves(fixed)}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda s: f"{s['from']}-{s['json']['type']}")
def test_a_sample_reads_and_writes_as_it_always_has(sample):
    packed = bytes.fromhex(sample["msgpack"])
    fields = decode(packed, Encoding.MSGPACK)
    assert (fields, encode(fields, Encoding.MSGPACK)) == (sample["json"], packed)
    written = to_wire(READERS[sample["from"]](fields))
    assert list(losses(sample["json"], json.loads(encode(written, Encoding.JSON)))) == []


@pytest.mark.parametrize(("side", "union"), [("client", ClientMessage), ("server", ServerMessage)])
def test_every_field_of_every_message_has_a_sample(side, union):
    sampled = {(each["json"]["type"], key) for each in sent_by(side) for key in each["json"]}
    kinds = get_args(union)
    assert sampled == {(k.type, key) for k in kinds for key in ("type", *attrs.fields_dict(k))}


@pytest.mark.parametrize("binary", [True, False], ids=["msgpack", "json"])
async def test_a_server_takes_each_client_sample(wire, binary):
    duel, answers = await wire.duel(), []
    for sample in sent_by("client"):
        is_hello = sample["json"]["type"] == "hello"
        if is_hello:
            socket = await wire.open(duel.id, binary=binary)
        else:
            socket = await wire.enter(duel.id, duel.tokens[0], binary=binary)
        if binary:
            await socket.raw.send_bytes(bytes.fromhex(sample["msgpack"]))
        else:
            await socket.send(**sample["json"])
        answer = await socket.next()
        answers.append((sample["json"]["type"], answer.get("code", answer["type"])))
    # The samples' token and ids are not this room's, which only a server that read them can say.
    assert set(answers) == {
        ("hello", "snapshot"),
        ("hello", "bad_token"),
        ("act", "id_conflict"),
        ("sync", "snapshot"),
        ("chat", "chat"),
        ("ping", "pong"),
        ("choices", "choices"),
    }


@pytest.mark.parametrize("binary", [True, False], ids=["msgpack", "json"])
async def test_a_server_sends_the_shape_of_each_server_sample(outside_games, server, wire, binary):
    duel = await wire.duel()
    seat = await wire.enter(duel.id, duel.tokens[0], binary=binary)
    watcher = await wire.enter(duel.id, binary=binary)
    act = {"type": "act", "id": 1, "action": seat.snapshot["state"]["legal"][0]}
    asked = (act, act, act | {"id": 9}, {"type": "chat", "text": "gg"}, {"type": "ping"})
    sent = [await watcher.ask(type="chat", text="gg"), seat.snapshot]
    sent += [await seat.ask(**message) for message in asked]
    await wire.move(duel)
    await server.advance(400_000)  # the clock runs out
    sent += await seat.backlog()
    sent.append((await wire.enter((await wire.create("pet"))["id"], binary=binary)).snapshot)
    waiting = await wire.enter((await wire.create(name="alone"))["id"], binary=binary)
    sent.append(await waiting.ask(type="choices"))
    auction = await AuctionRoom.open(wire, clock={"bank_s": 5})
    watcher = await wire.enter(auction.id, binary=binary)
    await auction.play(0, 1, 2, 0)
    sent += await watcher.backlog()
    for sample in sent_by("server"):
        kind = sample["json"]["type"]
        seen = set().union(*(shape(each) for each in sent if each["type"] == kind))
        assert shape(sample["json"]) - seen == set(), f"no {kind} has these"


def test_a_client_passes_over_a_message_from_a_later_release():
    assert server_message({"type": "fireworks"}) is None
