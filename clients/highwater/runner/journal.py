"""One bot's thoughts in one game, as a replay keeps them."""

import json
from collections.abc import Mapping

from highwater.runner.faults import Fault
from highwater_protocol.codec import Encoding, encode, pack
from highwater_protocol.thoughts import clipped
from highwater_protocol.values import Map

MAX_BYTES = 2 * 1024 * 1024
"""Packed. With this, the replay of a talkative game still fits what its readers accept."""


class Journal:
    def __init__(self, seat: int) -> None:
        self._seat, self._bytes_left = seat, MAX_BYTES

    def entry(self, said: Map, spent_s: float, fault: Fault | None = None) -> Map:
        """The written form of a `Thought`."""
        if said and self._bytes_left < 0:
            said = {}
        elif said:
            self._bytes_left -= len(pack(said))
            if self._bytes_left < 0:
                said = {"note": f"Nothing more is kept: a game has room for {MAX_BYTES >> 20} MiB."}
        entry = {"seat": self._seat, "ms": round(spent_s * 1000, 2), **said}
        return entry | {"fault": clipped(fault.message)} if fault else entry


def with_thoughts(replay: bytes, thoughts: Mapping[int, Map]) -> bytes:
    """A server's replay, with the thoughts that a bot had about the states of those `seq`s."""
    header, *lines = replay.splitlines()
    diffs = [json.loads(line) for line in lines]
    for diff in diffs:
        if thought := thoughts.get(diff["seq"] - 1):
            diff["thoughts"] = [thought]
    return b"\n".join([header, *(encode(diff, Encoding.JSON) for diff in diffs), b""])
