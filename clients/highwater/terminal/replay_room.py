"""A replay, seen as a room whose time can be moved."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

from highwater.terminal.room import Room
from highwater.terminal.secrets import seen_by
from highwater_protocol import messages as wire
from highwater_protocol.codec import unpack
from highwater_protocol.errors import bad_request
from highwater_protocol.replay import Replay, Step
from highwater_protocol.rest import ClockReading, Viewer
from highwater_protocol.thoughts import Thought
from highwater_protocol.values import Map, quoted

_SHORTEST_GAP_S, _LONGEST_GAP_S = 0.08, 1.0


def _has_secrets(step: Step) -> bool:
    changes_one = any(op[0][:1] == ["revealed"] for op in unpack(step.packed_ops))
    return changes_one or any("private_to" in event for event in step.events)


class ReplayRoom(Room):
    """`position` counts the diffs applied so far, up to `length`."""

    def __init__(self, replay: Replay, viewer: Viewer = None) -> None:
        super().__init__()
        header = replay.header
        self.id, self.game = header.room, header.game
        self.options, self.timing = header.options, header.timing
        self.position, self.length = 0, len(replay.steps)
        self._replay = replay
        self._state = replay.state_at(0)
        self._chosen = header.seat
        self.has_thoughts = any(step.thoughts for step in replay.steps)
        if "revealed" in self._state:
            self.may_choose = bool(
                any(self._state["revealed"]) or any(map(_has_secrets, replay.steps))
            )
            self.choose("all" if viewer is None else viewer)
        elif viewer not in (None, header.seat) and "waiting" in self._state:
            raise bad_request(
                "this replay does not hold those secrets. Save it again once the game is over"
            )

    @property
    def state(self) -> Map:
        return seen_by(self._state, self._chosen)

    @property
    def clock(self) -> ClockReading | None:
        replay = self._replay
        return replay.steps[self.position - 1].clock if self.position else replay.header.clock

    @property
    def at_end(self) -> bool:
        return self.position == self.length

    def gap_s(self) -> float:
        """The wait before the next step: as recorded, within a minimum and a maximum."""
        steps = self._replay.steps
        gap_ms = steps[self.position].at_ms - (self.position and steps[self.position - 1].at_ms)
        shortest = 0.001 if self.timing == "real-time" else _SHORTEST_GAP_S
        return min(max(gap_ms / 1000, shortest), _LONGEST_GAP_S)

    @contextlib.contextmanager
    def being_drawn(self) -> Iterator[None]:
        """The reader cannot know what a game's state must hold, so a view may fail on it."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise bad_request(
                f"the replay is damaged: after {self.position} diffs, "
                f"its state is not one of {quoted(self.game)}"
            ) from error

    def step(self) -> None:
        step = self._replay.steps[self.position]
        step.apply(self._state)
        self.position += 1
        self._tell(wire.Diff(self._replay.header.seq + self.position, [], events=step.events))

    def seek(self, position: int) -> None:
        self.position = min(max(position, 0), self.length)
        self._state = self._replay.state_at(self.position)
        seq = self._replay.header.seq + self.position
        self._tell(wire.Snapshot(self.id, self.game, seq, None, None, self._state))

    def latest_thoughts(self) -> list[tuple[int, Thought]]:
        """Each seat's about this position, or else about its last move, with the position. The
        newest comes first."""
        steps, found = self._replay.steps, []
        wanted = set(range(len(self._state["seats"])))
        if self.may_choose and self._chosen != "all":
            wanted = {seat for seat in wanted if seat == self._chosen}
        for position in range(min(self.position, self.length - 1), -1, -1):
            if not (wanted and self.has_thoughts):
                break
            step = steps[position]
            found += [(position, thought) for thought in step.thoughts if thought.seat in wanted]
            wanted -= {step.mover, *(thought.seat for thought in step.thoughts)}
        return found

    def faults(self) -> list[int]:
        """The positions at which a bot failed."""
        steps = enumerate(self._replay.steps)
        return [position for position, step in steps if any(t.fault for t in step.thoughts)]

    def all_scores(self, in_view: Callable[[], list[int]]) -> list[list[int]]:
        """By position: as the rules gave them, or else as the view reads them in each state."""
        steps, shown = self._replay.steps, self._state
        if first := self._replay.header.scores:
            return list(itertools.accumulate(steps, lambda old, s: s.scores or old, initial=first))
        self._state = self._replay.state_at(0)
        try:
            scores = [list(in_view())]
            for step in steps if scores[0] else ():
                step.apply(self._state)
                scores.append(list(in_view()))
        except (LookupError, TypeError):
            return []  # the damaged state is reported when it is shown
        finally:
            self._state = shown
        return scores

    def events_so_far(self, limit: int) -> list[Map]:
        recent = self._replay.steps[max(self.position - limit, 0) : self.position]
        return [event for step in recent for event in step.events][-limit:]
