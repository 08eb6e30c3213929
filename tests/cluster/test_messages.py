"""The bytes between nodes, which a node of the first release must go on understanding."""

from types import SimpleNamespace

import pytest

from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Close
from highwater_server.cluster import messages as m
from highwater_server.cluster.bus import Bus
from highwater_server.http.call import RequestInfo

INFO = RequestInfo("a", "u", {"id": "R"}, "t", is_key=False)
RELEASED = [
    (m.Break(), b"\x91\xa5break"),
    (m.Heartbeat(watchers={"R": 2}), b"\x92\xa4here\x81\xa1R\x02"),
    (m.Leaving(), b"\x91\xa7leaving"),
    (m.ArenaNews(event="ended", subject="R"), b"\x93\xa5arena\xa5ended\xa1R"),
    (
        m.Attach(socket=1, room_id="R", hello=b"h", binary=True, greeted_at=9, again=False),
        b"\x97\xa4open\x01\xa1R\xc4\x01h\xc3\x09\xc2",
    ),
    (m.FromClient(socket=1, data=b"d", binary=True), b"\x94\xa4said\x01\xc4\x01d\xc3"),
    (m.Detach(socket=1), b"\x92\xa4left\x01"),
    (m.ToFeed(room_id="R", frames=[b"f"]), b"\x93\xa6frames\xa1R\x91\xc4\x01f"),
    (m.ToSocket(socket=1, frames=[b"f"]), b"\x93\xa2to\x01\x91\xc4\x01f"),
    (m.Admitted(socket=1), b"\x92\xa8admitted\x01"),
    (m.Subscribed(socket=1), b"\x92\xa7reading\x01"),
    (m.Answered(socket=1), b"\x92\xa8answered\x01"),
    (m.Closed(socket=1, code=Close.RESTART, refusal={}), b"\x94\xa6closed\x01\xcd\x03\xf4\x80"),
    (
        m.Request(number=1, route="GET /", info=INFO, fields={}, receipt_secret=None),
        b"\x96\xa3ask\x01\xa5GET /\x95\xa1a\xa1u\x81\xa2id\xa1R\xa1t\xc2\x80\xc0",
    ),
    (m.Cancel(number=1), b"\x92\xa7hang up\x01"),
    (m.Response(number=1, outcome=m.to_wire(m.NotHere())), b"\x93\xa6answer\x01\x91\xa8not here"),
    (m.Replied(reply=None), b"\x92\xa5reply\xc0"),
    (m.Downloaded(content=b"c", file_name="n"), b"\x93\xa8download\xc4\x01c\xa1n"),
    (m.Refused(refusal={}, rate_key="a"), b"\x93\xa7refused\x80\xa1a"),
    (m.Changed(changes={"R": [1]}), b"\x92\xa7changed\x81\xa1R\x91\x01"),
    (m.Attended(rooms=["R"]), b"\x92\xa8attended\x91\xa1R"),
    (m.Probe(socket=1), b"\x92\xa5probe\x01"),
    (m.NotHere(), b"\x91\xa8not here"),
]


@pytest.mark.parametrize(("message", "packed"), RELEASED, ids=lambda each: type(each).__name__)
def test_a_message_has_its_released_bytes(message, packed):
    assert pack(m.to_wire(message)) == packed
    read = m.from_wire(unpack(packed))
    assert (type(read), pack(read)) == (type(message), pack(message))


def test_every_kind_is_pinned():
    assert {type(message) for message, _ in RELEASED} == set(m._KINDS)


def test_a_kind_from_a_later_release_is_skipped():
    assert m.from_wire(["new", 1]) is None


async def test_a_packet_has_its_released_subject_and_bytes():
    async def publish(*packet):
        sent.append(packet)

    bus, sent = Bus(pytest.fail), []
    bus.node, bus.nats = "a", SimpleNamespace(max_payload=1000, publish=publish)
    bus.to("b").send(m.Leaving())
    await bus._flush(bus.to("b"))
    assert sent == [("highwater.1.b", b"\x95\xa1a\x01\xc3\xc3\xc4\x0a\x91\x91\xa7leaving")]
