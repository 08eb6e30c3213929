"""A room's diffs written out: as a replay for programs, and as a log for people."""

from collections.abc import Iterator

from highwater_games.engine.clock import MoveClock
from highwater_games.engine.inputs import Act, Input
from highwater_games.engine.setup import RoomSetup
from highwater_games.registry import rules_of
from highwater_protocol.codec import Encoding, encode
from highwater_protocol.ops import apply_ops
from highwater_protocol.replay import FORMAT, VERSION
from highwater_protocol.shapes import write
from highwater_protocol.values import Map, printable


def replay_header(setup: RoomSetup, state: Map, *, finished: bool) -> bytes:
    """The seed would foretell a game that is still being played."""
    clock = setup.clock and MoveClock.of(setup.clock, setup.needed_seats).reading(0, playing=False)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": setup.game,
        "room": setup.id,
        "seq": 0,
        "state": state,
        "options": setup.options,
        "custom": setup.custom,
        "timing": setup.timing,
        "clock": clock and write(clock),
    }
    return encode(header | ({"seed": setup.seed} if finished else {}), Encoding.JSON) + b"\n"


def replay_line(diff: Map, at_ms: int) -> bytes:
    return encode(diff | {"at_ms": at_ms}, Encoding.JSON) + b"\n"


class RoomLog:
    """Give it each diff in order. It changes the state that it was given."""

    def __init__(self, setup: RoomSetup, state: Map) -> None:
        self._setup, self._state = setup, state
        self._facts_of = rules_of(setup.game).log_facts

    def title(self) -> str:
        seated = ", ".join(seat["name"] for seat in self._state["seats"] if seat)
        title = f"# Highwater log 1: {self._setup.game} in room {self._setup.id}"
        return f"{title}{seated and f', opened by {seated}'}\n"

    def lines(self, change: Input, diff: Map, ms: int) -> str:
        time = f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
        texts = self._narrate(change, diff)
        return "".join(f"{diff['seq']:<5} {time}  {printable(text)}\n" for text in texts)

    def _narrate(self, change: Input, diff: Map) -> Iterator[str]:
        state = self._state
        before = self._facts_of(state["game"])
        apply_ops(state, diff["ops"])
        if isinstance(change, Act):
            action = change.action
            shown = action if isinstance(action, str) else encode(action, Encoding.JSON).decode()
            yield f"{self._name(change.seat)} plays {shown}"
        for seat, (old, new) in enumerate(zip(before, self._facts_of(state["game"]), strict=False)):
            yield from (f"{self._name(seat)} {fact}" for fact in new if fact not in old)
        for event in diff.get("events", ()):
            if event["kind"] == "end":
                winner = state["result"]["winner"]
                wins = "" if winner is None else f" {self._name(winner)} wins."
                yield f"The end ({state['result']['reason']}): {event['text']}{wins}"
            else:
                yield event["text"]

    def _name(self, number: int) -> str:
        seats = self._state["seats"]
        seat = seats[number] if number < len(seats) else None
        return f"{seat['name']} (seat {number})" if seat else f"Seat {number}"
