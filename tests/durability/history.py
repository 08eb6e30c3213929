"""The history checker: what clients were shown, held against what the server has at the end.

It knows only the public protocol, so it judges any server, on any store.
"""

import asyncio
import json
import time
from collections import Counter, defaultdict

import attrs
import psutil

from highwater_protocol.ops import BadOp, apply_ops


def _fingerprint(value):
    return hash(json.dumps(value, sort_keys=True))


def _action_of(diff):
    """Its seat and id. A house bot's has no id, and is checked as any other diff is."""
    seat, action_id = diff.get("by") or (None, None)
    return None if action_id is None else (seat, action_id)


@attrs.frozen
class Stored:
    """A room as the server gives it at the end."""

    replay: list
    """The header, then the diffs."""
    seq: int
    state: dict
    last_ids: dict
    """By seat, as its token is told. None if the token no longer works."""
    seat_views: dict = attrs.Factory(dict)
    """In a game with secrets, the room as each seat's token gets it: a `Stored` by seat."""


class RoomHistory:
    def __init__(self):
        self.highest = 0
        """The latest `seq` that anyone was shown."""
        self.tokens = {}
        self.faults = []
        self.diffs = defaultdict(set)
        self.answered = defaultdict(set)
        """For each (seat, id) that is known to be applied, the `seq` that it was said to have."""
        self.sent = set()
        self._states = defaultdict(set)
        """By (viewer, seq), as are `diffs`. The viewer is None unless it is a seat with secrets."""

    def saw_state(self, seq, state, *, floor=0, viewer=None):
        """`floor` is what `highest` was when the state was asked for.

        Without it, a lost step that the seed makes again would go unnoticed.
        """
        if seq < floor:
            self.faults.append(f"went back from seq {floor} to {seq}")
        self.highest = max(self.highest, seq)
        self._states[viewer, seq].add(_fingerprint(state))

    def saw_diff(self, diff, *, after, viewer=None):
        if diff["seq"] != after + 1:
            self.faults.append(f"diff {diff['seq']} came straight after {after}")
        self.highest = max(self.highest, diff["seq"])
        self.diffs[viewer, diff["seq"]].add(_fingerprint(diff))
        if action := _action_of(diff):
            self.saw_applied(*action, diff["seq"])

    def saw_applied(self, seat, action_id, seq=None):
        self.answered[seat, action_id].update(() if seq is None else (seq,))
        self.highest = max(self.highest, seq or 0)

    def violations(self, stored):
        """Each broken promise, as a sentence. `stored` is None if the room has gone."""
        yield from self.faults
        for (_, seq), versions in self._states.items():
            if len(versions) > 1:
                yield f"mirrors disagree at seq {seq}"
        if stored is None:
            yield "the room is lost"
            return
        if stored.seq < self.highest:
            yield f"seq {self.highest} was shown, but the room is at {stored.seq}"
        yield from self._check_replay(stored)
        for seat, view in stored.seat_views.items():
            yield from (f"for seat {seat}, {each}" for each in self._check_replay(view, seat))
        yield from self._check_actions(stored)

    def _check_replay(self, stored, viewer=None):
        header, *diffs = json.loads(json.dumps(stored.replay))
        state, seq = header["state"], header["seq"]
        for diff in diffs:
            yield from self._check_state(viewer, seq, state)
            seq += 1
            del diff["at_ms"]
            if diff["seq"] != seq:
                yield f"the replay has seq {diff['seq']} in the place of {seq}"
                return
            if self.diffs.get((viewer, seq), set()) - {_fingerprint(diff)}:
                yield f"diff {seq} is not stored as it was shown"
            try:
                apply_ops(state, diff["ops"])
            except BadOp as error:
                yield f"the replay breaks at seq {seq}: {error}"
                return
        yield from self._check_state(viewer, seq, state)
        if (seq, _fingerprint(state)) != (stored.seq, _fingerprint(stored.state)):
            yield "the replay does not end at the room's state"

    def _check_state(self, viewer, seq, state):
        if self._states.get((viewer, seq), set()) - {_fingerprint(state)}:
            yield f"state {seq} is not stored as it was shown"

    def _check_actions(self, stored):
        applied = defaultdict(list)
        for diff in stored.replay[1:]:
            if action := _action_of(diff):
                applied[action].append(diff["seq"])
        for action, seqs in applied.items():
            if len(seqs) > 1:
                yield f"action {action} is stored {len(seqs)} times"
            if action not in self.sent:
                yield f"action {action} is stored, but was never sent"
        for action, seqs in self.answered.items():
            if action not in applied:
                yield f"action {action} was answered, but is not stored"
            elif seqs - set(applied[action]):
                yield f"action {action} was answered with another seq than it is stored at"
        counts = Counter(seat for seat, _ in applied)
        for seat, last_id in stored.last_ids.items():
            if last_id is None:
                yield f"the token of seat {seat} is lost"
            elif last_id != counts[seat]:
                yield f"seat {seat} has last_id {last_id} after {counts[seat]} actions"


class History:
    def __init__(self):
        self.rooms = defaultdict(RoomHistory)
        self.counts = Counter()
        """How often each kind of thing happened, to show that a run did try it."""

    def strays(self, listed):
        """Violations for rooms that exist though nobody was given them: a retry made two."""
        return [f"{room}: exists, but nobody was given it" for room in listed - self.rooms.keys()]

    def totals(self):
        rooms = self.rooms.values()
        return self.counts + Counter(
            {
                "rooms": len(rooms),
                "diffs shown": sum(len({seq for _, seq in room.diffs}) for room in rooms),
                "actions answered": sum(len(room.answered) for room in rooms),
            }
        )


@attrs.frozen
class Usage:
    """What a process holds. Tasks can be counted only from inside it."""

    descriptors: int
    tasks: int = 0

    @classmethod
    def of(cls, pid=None, tasks=()):
        process = psutil.Process(pid)
        return cls(process.num_handles() if psutil.WINDOWS else process.num_fds(), len(tasks))

    def leaks_since(self, baseline):
        before, after = attrs.asdict(baseline), attrs.asdict(self)
        return [
            f"{kind} rose from {before[kind]} to {after[kind]}"
            for kind in before
            if after[kind] > before[kind]
        ]

    async def regained(self, measure, patience_s=10):
        """The leaks that are left when closing connections have had time to go."""
        until = time.monotonic() + patience_s
        while (leaks := measure().leaks_since(self)) and time.monotonic() < until:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return leaks


def report(totals, violations):
    """Print a run's outcome, and return its exit code."""
    for name, count in sorted(totals.items()):
        print(f"{count:>10,}  {name}")
    print(f"{len(violations):>10,}  violations", *violations, sep="\n")
    return 1 if violations else 0
