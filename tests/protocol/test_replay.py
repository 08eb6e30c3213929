import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highwater_protocol import replay
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import read_replay

STATE = {"status": "playing", "seats": [{"name": "é", "bot": False}], "turn": 0, "game": {"n": []}}
HEADER = {"format": "highwater-replay", "version": 1, "game": "count", "seq": 5, "state": STATE}


def diff(number, **fields):
    ops = [[["game", "n", number], {"text": "x" * 100}]]
    return {"type": "diff", "seq": 6 + number, "ops": ops, "at_ms": number * 10, **fields}


def text_of(*lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


GOOD = text_of(HEADER, diff(0), diff(1, events=[{"kind": "said", "text": "a\u2028b"}]))


def test_any_position_can_be_reached_in_any_order():
    read = read_replay(text_of(HEADER, *map(diff, range(1000))).encode())
    for position in (1000, 0, 517, 516, 1, 1000):
        counted = read.state_at(position)["game"]["n"]
        assert counted == [{"text": "x" * 100}] * position
        for entry in counted:
            entry.clear()
    with pytest.raises(IndexError):
        read.state_at(1001)


@pytest.mark.parametrize(
    "data",
    [
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("\n", "  \n\n").encode("utf-8-sig"),
        ("\n" + GOOD.rstrip()).encode(),
        GOOD.encode("utf-16"),
        GOOD.replace('"seq"', '"later": 1, "seq"').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert read_replay(data) == read_replay(GOOD.encode())


def test_time_never_runs_backwards_and_a_clock_reading_lasts():
    clock = {"move_ms": 1, "bank_ms": [2], "elapsed_ms": 0}
    lines = diff(0, at_ms=50, clock=clock), diff(1, at_ms=20)
    last = read_replay(text_of(HEADER, *lines).encode()).steps[-1]
    assert (last.at_ms, last.clock.bank_ms) == (50, [2])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "the file is empty"),
        ("P + +\n", "line 1: this is not a replay"),
        (text_of(diff(0)), "line 1: this is not a replay"),
        (text_of({**HEADER, "version": 2}), "reads replays of version 1, not 2"),
        (text_of({**HEADER, "version": True}), "not true"),
        (text_of({**HEADER, "state": {}}), "line 1: in the room's state, status is required"),
        (GOOD[:-20], "line 3: this is not valid JSON"),
        (text_of(HEADER, diff(1)), "line 2: seq must be 6, not 7"),
        (text_of(HEADER, diff(0), diff(0)), "line 3: seq must be 7, not 6"),
        (text_of(HEADER, diff(0, ops=[{}])), "an op must be"),
        (text_of(HEADER, diff(0, ops=[[[]]])), "does not fit"),
        (text_of(HEADER, diff(0, ops=[[["game", "n", 9], 1]])), "does not fit"),
        (text_of(HEADER, diff(0, ops=[[["game"] * 17, 1]])), "at most 16 steps"),
        (text_of(HEADER, diff(0, ops=[[["seats", 0, "name"], 1]])), "name must be a string"),
        (text_of(HEADER, diff(0, ops=[[["seats"], [None] * 257]])), "at most 256 seats"),
        (text_of(HEADER, diff(0, events=[{"kind": "mute"}])), "text is required"),
        (text_of(HEADER) + '{"ops":' + "[" * 5000, "line 2: lists and maps are nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_is_named(text, reason):
    with pytest.raises(Refusal) as raised:
        read_replay(text.encode())
    assert reason in raised.value.message


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_BYTES", 100), ("MAX_LINE_LENGTH", 100), ("MAX_DIFFS", 1)]
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(replay, limit, value)
    with pytest.raises(Refusal, match="at most") as raised:
        read_replay(GOOD.encode())
    assert raised.value.code == "too_large"


@given(st.integers(0, len(GOOD)), st.integers(0, 8), st.binary(max_size=4))
def test_a_damaged_file_is_refused_or_plays_to_its_end(start, length, noise):
    data = GOOD.encode()
    try:
        read = read_replay(data[:start] + noise + data[start + length :])
    except Refusal:
        return
    assert read.state_at(len(read.steps))["status"] == "playing"
