"""Replays packed small, to be stored or put in a page. They keep their ops, and no times or events.

A replay file takes over a hundred bytes a move. But one move's ops are mostly an earlier move's
with other numbers, and those differ by little. So the text round the numbers is kept once, as a
template; a step is a template and the change in each number since its last use; and a game is a
list of indexes into the distinct steps. `browser/room/embedded.js` undoes this.
"""

import base64
import gzip
import json
import operator
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from highwater_protocol.values import Map

_NUMBER = re.compile("(0|[1-9][0-9]{0,8})")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Transcript(NamedTuple):
    header: str
    diffs: list[Map]

    @classmethod
    def of(cls, replay: bytes) -> Self:
        header, *lines = replay.splitlines()
        return cls(header.decode(), json.loads(b"[%b]" % b",".join(lines)))

    def movers(self) -> list[int]:
        """The seat of each action that the game accepted."""
        return [diff["by"][0] for diff in self.diffs if "by" in diff]


def pack_replays(games: Sequence[Transcript]) -> str:
    packer = _Packer()
    packed = [{"header": game.header, "steps": packer.pack(game.diffs)} for game in games]
    templates = [pieces for _, pieces in packer.templates]
    return zipped({"templates": templates, "steps": [*packer.steps], "games": packed})


def zipped(value: object) -> str:
    return base64.b64encode(gzip.compress(_to_json(value).encode(), 6, mtime=0)).decode()


class _Packer:
    def __init__(self) -> None:
        # Each seat has its own templates, since its numbers follow from its own last move.
        self.templates: dict[tuple[int | None, tuple[str, ...]], int] = {}
        self.steps: dict[tuple[int, ...], int] = {}

    def pack(self, diffs: Iterable[Map]) -> list[int]:
        last: dict[int, list[int]] = {}
        indexes = []
        for diff in diffs:
            seat = diff["by"][0] if "by" in diff else None
            ops = [op for op in diff["ops"] if op[0][0] != "legal"]  # nobody acts in a replay
            parts = _NUMBER.split(_to_json({"ops": ops}))
            template = self.templates.setdefault((seat, tuple(parts[::2])), len(self.templates))
            numbers = list(map(int, parts[1::2]))
            changes = map(operator.sub, numbers, last[template]) if template in last else numbers
            last[template] = numbers
            indexes.append(self.steps.setdefault((template, *changes), len(self.steps)))
        return indexes
