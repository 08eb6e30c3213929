"""A room's past, as a replay and as a log. Both are read from the journal, not played again."""

import asyncio
from collections.abc import AsyncIterator, Iterator

from highwater_protocol.codec import Encoding, encode, unpack
from highwater_protocol.ops import apply_ops
from highwater_protocol.replay import FORMAT, VERSION
from highwater_protocol.shapes import write
from highwater_protocol.values import Map, printable
from highwater_server.rooms.move_clock import MoveClock
from highwater_server.rooms.room import no_such_room
from highwater_server.rooms.saving import Entry, Origin, entries_of
from highwater_server.store.interface import Store

_ENTRIES_AT_ONCE = 100


async def origin_of(store: Store, room_id: str) -> Origin:
    if (stored := await store.room(room_id)) is None:
        raise no_such_room()
    return Origin.of(stored)


async def replay(store: Store, origin: Origin, seq: int, *, finished: bool) -> AsyncIterator[bytes]:
    """JSON Lines: a header with the first state, then each diff up to `seq`."""
    setup = origin.setup
    clock = setup.clock and MoveClock.of(setup.clock, setup.needed_seats).reading(0, playing=False)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": setup.game,
        "room": setup.id,
        "seq": 0,
        "state": origin.state,
        "options": setup.options,
        "custom": setup.custom,
        "timing": setup.timing,
        "clock": clock and write(clock),
    }
    yield _line(header | ({"seed": setup.seed} if finished else {}))
    async for entries in _entries(store, setup.id, seq):
        yield b"".join(_line(unpack(e.frame) | {"at_ms": e.at - origin.at}) for e in entries)


async def log(store: Store, origin: Origin, seq: int) -> AsyncIterator[bytes]:
    """One line for each move, change of score, event and ending, after its `seq` and time."""
    state = origin.state
    seated = ", ".join(seat["name"] for seat in state["seats"] if seat)
    title = f"# Highwater log 1: {origin.setup.game} in room {origin.setup.id}"
    yield f"{title}{seated and f', opened by {seated}'}\n".encode()
    async for entries in _entries(store, origin.setup.id, seq):
        lines = []
        for entry in entries:
            diff = unpack(entry.frame)
            stamp = f"{diff['seq']:<5} {_duration(entry.at - origin.at)}"
            lines += [f"{stamp}  {printable(text)}\n" for text in _narrate(state, entry, diff)]
        yield "".join(lines).encode()


async def _entries(store: Store, room_id: str, seq: int) -> AsyncIterator[list[Entry]]:
    async for run in entries_of(store, room_id, 0):
        run = run[:seq]
        for start in range(0, len(run), _ENTRIES_AT_ONCE):
            yield run[start : start + _ENTRIES_AT_ONCE]
            await asyncio.sleep(0)  # a long download must not hold up play
        seq -= len(run)
        if seq == 0:
            return


def _narrate(state: Map, entry: Entry, diff: Map) -> Iterator[str]:
    """Applies the diff to `state`. A view's `players`, where it has them, give moves and scores."""
    before = _players(state)
    apply_ops(state, diff["ops"])
    if entry.change[0] == "act":
        _, seat, _, action = entry.change
        shown = action if isinstance(action, str) else encode(action, Encoding.JSON).decode()
        yield f"{_name(state, seat)} plays {shown}"
    for seat, (old, new) in enumerate(zip(before, _players(state), strict=False)):
        if new[0] != old[0]:
            yield f"{_name(state, seat)} is at {new[0]}"
        if new[1] != old[1]:
            yield f"{_name(state, seat)} has a score of {new[1]}"
    for event in diff.get("events", ()):
        if event["kind"] == "end":
            result = state["result"]
            winner = "" if result["winner"] is None else f" {_name(state, result['winner'])} wins."
            yield f"The end ({result['reason']}): {event['text']}{winner}"
        else:
            yield event["text"]


def _players(state: Map) -> list[tuple[str, object]]:
    players = state["game"].get("players")
    if not isinstance(players, list):
        return []
    return [(str(p.get("pos")), p.get("score")) for p in players if isinstance(p, dict)]


def _name(state: Map, number: int) -> str:
    seat = state["seats"][number] if number < len(state["seats"]) else None
    return f"{seat['name']} (seat {number})" if seat else f"Seat {number}"


def _duration(ms: int) -> str:
    return f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"


def _line(value: Map) -> bytes:
    return encode(value, Encoding.JSON) + b"\n"
