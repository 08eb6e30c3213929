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
    """`thoughts` are by `seq`. If not all fit, those from the middle of the game are left out."""
    message = clipped(fault.message) if fault else ""
    log = clipped(fault.explain(name), _LOG_LENGTH) if fault else ""
    said = [{"seq": seq, **each} for seq, each in thoughts.items() if each.keys() - {"seat", "ms"}]
    left, kept = NOTES_BYTES - _FRAMING_BYTES - len(pack([message, log])), []
    for at in sorted(range(len(said)), key=lambda at: min(at + 0.5, len(said) - 1 - at)):
        if (left := left - len(pack(said[at]))) < 0:
            break
        kept.append(at)
    return Notes([said[at] for at in sorted(kept)], message, log)
