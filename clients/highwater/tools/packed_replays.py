"""Replays packed small, to be stored or put in a page.

`pack_replays` keeps ops, scores and what bots said, and drops events and the pace of play.
A replay file takes over a hundred bytes a move. But one move's ops are mostly an earlier move's
with other numbers, and those differ by little. So the text round the numbers is kept once, as a
template; a step is a template and the change in each number since its last use; and a game is a
list of indexes into the distinct steps. `browser/room/embedded.js` undoes this.
"""

import base64
import gzip
import json
import math
import operator
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Self

from highwater_protocol.values import Map

MAX_THOUGHT_BYTES = 128 * 1024
"""For each seat in each game, so that a talkative class does not swamp its report."""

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


def pack_replays(games: Sequence[Transcript], slow_ms: float = math.inf) -> str:
    """A move with nothing said keeps its time only if that is over `slow_ms`."""
    packer = _Packer()
    packed = [
        {
            "header": game.header,
            "steps": packer.pack(game.diffs),
            "thoughts": _thoughts(game.diffs, slow_ms),
        }
        for game in games
    ]
    templates = [pieces for _, pieces in packer.templates]
    return zipped({"templates": templates, "steps": [*packer.steps], "games": packed})


def zipped_replay(replay: bytes, thoughts_of: Container[int] | None = None) -> str:
    """The whole file, for `unzip` in a page. It keeps the thoughts of all seats, or of these."""
    game = Transcript.of(replay)
    for diff in game.diffs:
        if thoughts_of is not None and "thoughts" in diff:
            diff["thoughts"] = [each for each in diff["thoughts"] if each["seat"] in thoughts_of]
    return zipped("\n".join([game.header, *map(_to_json, game.diffs), ""]))


def zipped(value: object) -> str:
    return base64.b64encode(gzip.compress(_to_json(value).encode(), 6, mtime=0)).decode()


def _thoughts(diffs: Sequence[Map], slow_ms: float) -> dict[int, list[Map]]:
    """By step."""
    kept: dict[int, list[Map]] = {}
    used: Counter[int] = Counter()
    for step, diff in enumerate(diffs):
        for whole in diff.get("thoughts", ()):
            thought, seat = {k: v for k, v in whole.items() if k != "legal"}, whole["seat"]
            if thought.keys() <= {"seat", "ms"} and thought.get("ms", 0) <= slow_ms:
                continue
            had_room = used[seat] <= MAX_THOUGHT_BYTES
            used[seat] += len(_to_json(thought))
            if used[seat] <= MAX_THOUGHT_BYTES or "fault" in thought:
                kept.setdefault(step, []).append(thought)
            elif had_room:
                note = (
                    f"Nothing more is kept: a report has {MAX_THOUGHT_BYTES >> 10} KiB for a game."
                )
                kept.setdefault(step, []).append({"seat": seat, "note": note})
    return kept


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
            rest = {"scores": diff["scores"]} if "scores" in diff else {}
            rest |= {} if seat is None else {"by": [seat]}
            parts = _NUMBER.split(_to_json({"ops": ops} | rest))
            template = self.templates.setdefault((seat, tuple(parts[::2])), len(self.templates))
            numbers = list(map(int, parts[1::2]))
            changes = map(operator.sub, numbers, last[template]) if template in last else numbers
            last[template] = numbers
            indexes.append(self.steps.setdefault((template, *changes), len(self.steps)))
        return indexes
