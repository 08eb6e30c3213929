"""What a runner tells a bot's author about one game."""

from collections.abc import Mapping

from highwater.runner.faults import Fault
from highwater_protocol.codec import pack
from highwater_protocol.league import NOTES_BYTES, Notes
from highwater_protocol.thoughts import clipped
from highwater_protocol.values import Map

_LOG_LENGTH = 6000
_FRAMING_BYTES = 64


def notes_of(name: str, thoughts: Mapping[int, Map], fault: Fault | None) -> Notes:
    """`thoughts` are by `seq`. If not all fit, the last are kept, which explain a loss."""
    message = clipped(fault.message) if fault else ""
    log = clipped(fault.explain(name), _LOG_LENGTH) if fault else ""
    left, kept = NOTES_BYTES - _FRAMING_BYTES - len(pack([message, log])), []
    for seq, thought in sorted(thoughts.items(), reverse=True):
        if thought.keys() - {"seat", "ms"}:
            if (left := left - len(pack(entry := {"seq": seq, **thought}))) < 0:
                break
            kept.append(entry)
    return Notes(kept[::-1], message, log)
