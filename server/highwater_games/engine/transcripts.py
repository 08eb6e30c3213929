"""A room's diffs written out: as a replay for programs, and as a log for people.

Both take complete states and diffs, and write what one viewer may see of them.
"""

from collections.abc import Iterator

from highwater_games.engine.clock import MoveClock
from highwater_games.engine.inputs import Act, Input
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.visibility import diff_for, may_see_action, state_for
from highwater_games.registry import rules_of
from highwater_protocol.codec import Encoding, encode
from highwater_protocol.ops import apply_ops
from highwater_protocol.replay import FORMAT, VERSION
from highwater_protocol.rest import Viewer
from highwater_protocol.shapes import write
from highwater_protocol.values import Map, printable


def replay_header(
    setup: RoomSetup, state: Map, viewer: Viewer, *, finished: bool, scores: list[int] | None = None
) -> bytes:
    """The seed would foretell a game that is still being played."""
    clock = setup.clock and MoveClock.of(setup.clock, setup.needed_seats).reading(0, playing=False)
    header: Map = {
        "format": FORMAT,
        "version": VERSION,
        "game": setup.game,
        "room": setup.id,
        "seq": 0,
        "state": state_for(state, viewer),
        "options": setup.options,
        "custom": setup.custom,
        "timing": setup.timing,
        "clock": clock and write(clock),
    }
    if viewer is not None:
        header["seat"] = viewer
    if scores:
        header["scores"] = scores
    shows_seed = finished and setup.day is None
    return encode(header | ({"seed": setup.seed} if shows_seed else {}), Encoding.JSON) + b"\n"


def replay_line(diff: Map, viewer: Viewer, at_ms: int) -> bytes:
    return encode(diff_for(diff, viewer) | {"at_ms": at_ms}, Encoding.JSON) + b"\n"


class RoomLog:
    """Give it each diff in order. It changes the state that it was given."""

    def __init__(self, setup: RoomSetup, state: Map, viewer: Viewer, *, finished: bool) -> None:
        self._setup, self._state = setup, state_for(state, viewer)
        self._viewer, self._finished = viewer, finished
        self._facts_of = rules_of(setup.game).log_facts

    def title(self) -> str:
        seated = ", ".join(seat["name"] for seat in self._state["seats"] if seat)
        title = f"# Highwater log 1: {self._setup.game} in room {self._setup.id}"
        return f"{title}{seated and f', opened by {seated}'}\n"

    def lines(self, change: Input, diff: Map, ms: int) -> str:
        time = f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
        texts = self._narrate(change, diff_for(diff, self._viewer))
        return "".join(f"{diff['seq']:<5} {time}  {printable(text)}\n" for text in texts)

    def _narrate(self, change: Input, diff: Map) -> Iterator[str]:
        state = self._state
        before = self._facts_of(state["game"])
        apply_ops(state, diff["ops"])
        if isinstance(change, Act):
            yield f"{self._name(change.seat)} {self._deed(change)}"
        for seat, (old, new) in enumerate(zip(before, self._facts_of(state["game"]), strict=False)):
            yield from (f"{self._name(seat)} {fact}" for fact in new if fact not in old)
        for event in diff.get("events", ()):
            if event["kind"] == "end":
                winner = state["result"]["winner"]
                wins = "" if winner is None else f" {self._name(winner)} wins."
                yield f"The end ({state['result']['reason']}): {event['text']}{wins}"
            else:
                yield event["text"]

    def _deed(self, act: Act) -> str:
        if not may_see_action(self._setup, self._viewer, act.seat, finished=self._finished):
            return "moves"
        is_word = isinstance(act.action, str)
        return f"plays {act.action if is_word else encode(act.action, Encoding.JSON).decode()}"

    def _name(self, number: int) -> str:
        seats = self._state["seats"]
        seat = seats[number] if number < len(seats) else None
        return f"{seat['name']} (seat {number})" if seat else f"Seat {number}"
