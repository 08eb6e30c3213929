"""What must hold for any bytes at all: a clear refusal, or a value that is safe to use."""

from pathlib import Path

from highwater_protocol import messages
from highwater_protocol.codec import Encoding, decode, encode
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import diff
from highwater_protocol.replay import read_replay

CORPUS = Path(__file__).with_name("corpus")
"""A folder for each target: inputs to start from, and every input that once broke it."""


def _sendable(refusal):
    assert refusal.message
    for encoding in Encoding:
        encode(messages.to_wire(messages.error_for(refusal)), encoding)


def message(data):
    """Returns whether any side would accept it."""
    accepted = False
    for encoding in Encoding:
        try:
            value = decode(data, encoding)
        except Refusal as refusal:
            _sendable(refusal)
            continue
        for other in Encoding:
            assert diff(value, decode(encode(value, other), other)) == []
        for read in (messages.client_message, messages.server_message):
            try:
                accepted |= read(value) is not None
            except Refusal as refusal:
                _sendable(refusal)
    return accepted


def replay(data):
    """Returns whether it was accepted. If so, playing it must agree with seeking in it."""
    try:
        recording = read_replay(data)
    except Refusal as refusal:
        _sendable(refusal)
        return False
    state = recording.state_at(0)
    for position, step in enumerate(recording.steps, start=1):
        step.apply(state)
        assert diff(state, recording.state_at(position)) == []
    assert state["status"] in ("waiting", "playing", "finished")
    assert (type(state["seats"]), type(state["game"])) == (list, dict)
    return True


TARGETS = {"message": message, "replay": replay}
