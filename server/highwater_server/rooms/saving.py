"""A room as the bytes that a store keeps, and back again.

An *origin* holds the setup and the first state. A *snapshot* holds a later state. An *entry* holds
one input with its time and its diff, so a replay is read back and never recomputed.
"""

import contextlib
from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple, Self

import attrs
import msgpack

from highwater_games import Game, Report, Rng, Traits
from highwater_games.engine import inputs
from highwater_games.engine.inputs import Input
from highwater_games.engine.machine import Engine
from highwater_games.engine.progress import Progress
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.states import complete_state
from highwater_games.engine.visibility import state_for
from highwater_games.registry import find_game, is_built_in
from highwater_games.running import AnyGame, freeze, thaw
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import Op, apply_ops, diff
from highwater_protocol.rest import Listing
from highwater_protocol.shapes import read, write
from highwater_protocol.states import waiting_in
from highwater_protocol.values import Map, check_value
from highwater_server.store.interface import Damaged, RoomRecord, Store, StoredRoom


class Entry(NamedTuple):
    at: int
    change: Input
    frame: bytes


class PlayedRoom(NamedTuple):
    """A whole game that was played outside any room."""

    engine: Engine
    origin: bytes
    entries: list[bytes]


@attrs.frozen
class Origin:
    setup: RoomSetup
    at: int
    state: Map
    game: Map

    @classmethod
    def of(cls, stored: StoredRoom) -> Self:
        return read(cls, unpack(stored.origin))

    def thaw(self) -> AnyGame:
        return thaw(find_game(self.setup.game), self.setup.options, self.game)


def checked_state(engine: Engine) -> Map:
    """The complete state, secrets included."""
    state = complete_state(engine)
    if not is_built_in(engine.setup.game):
        check_value(state)
    return state


def origin_of(engine: Engine) -> bytes:
    # These two go into each snapshot instead: the first release passes over an unknown key
    # there, but would refuse the whole room for one here, during a rolling upgrade.
    setup, at = attrs.evolve(engine.setup, maker=None, made_at=None), engine.progress.changed_at
    return pack(write(Origin(setup, at, checked_state(engine), freeze(engine.game))))


def record_of(engine: Engine, wake_at: int | None) -> RoomRecord:
    setup, progress, state = engine.setup, engine.progress, checked_state(engine)
    snapshot: Map = {
        "progress": write(progress),
        "state": state,
        "scores": engine.game.scores(),
        "game": None if isinstance(engine.game, _FrozenGame) else freeze(engine.game),
    }
    if setup.maker is not None:
        snapshot["maker"] = setup.maker
    if setup.made_at is not None:
        snapshot["made_at"] = setup.made_at
    locked = engine.password() is not None
    listing = Listing(setup.id, setup.game, progress.status, state["seats"], locked, setup.channel)
    accounts = {seat.account for seat in progress.seats if seat and seat.account}
    return RoomRecord(
        id=setup.id,
        seq=progress.seq,
        snapshot=pack(snapshot),
        game=setup.game,
        status=progress.status,
        listed=setup.listed,
        channel=setup.channel,
        listing=pack(write(listing)),
        wake_at=wake_at,
        accounts=() if progress.status == "finished" else tuple(accounts),
        maker=setup.maker,
    )


@contextlib.contextmanager
def reading(room_id: str) -> Iterator[None]:
    """Stored bytes that make no sense are the store's fault, and not the request's."""
    try:
        yield
    except (Refusal, ValueError, TypeError, LookupError, msgpack.OutOfData) as error:
        # Only the error's type: its text could quote the seed.
        raise Damaged(f"room {room_id} is damaged ({type(error).__name__})") from None


async def entries_of(store: Store, room_id: str, after: int) -> AsyncIterator[list[Entry]]:
    """A room's entries after `seq` number `after`, a run at a time."""
    while run := await store.entries(room_id, after):
        yield [
            Entry(at, inputs.load_input(change), frame) for at, change, frame in map(unpack, run)
        ]
        after += len(run)


async def read_since_snapshot(
    store: Store, room_id: str, stored: StoredRoom
) -> tuple[RoomSetup, list[Entry]]:
    """What restoring a room needs besides its snapshot."""
    with reading(room_id):
        entries = [entry async for run in entries_of(store, room_id, stored.seq) for entry in run]
        setup = _unpack_only(stored.origin, "setup")["setup"]
        return read(RoomSetup, setup | _unpack_only(stored.snapshot, "maker", "made_at")), entries


def _unpack_only(packed: bytes, *keys: str) -> Map:
    """Some of a map's entries. Passing over a board is much quicker than building it."""
    unpacker, found = msgpack.Unpacker(max_buffer_size=len(packed)), {}
    unpacker.feed(packed)
    for _ in range(unpacker.read_map_header()):
        if (key := unpacker.unpack()) in keys:
            found[key] = unpacker.unpack()
        else:
            unpacker.skip()
    return found


def restore(setup: RoomSetup, stored: StoredRoom, entries: list[Entry]) -> tuple[Engine, list[Op]]:
    """Play the entries on from the snapshot.

    A later release may word or draw the same position differently. The ops lead from what was
    last shown to what the engine shows now, and must go out as a diff before anything else does.
    Raises if the entries now have other effects than they had.
    """
    snapshot = unpack(stored.snapshot)
    progress = read(Progress, snapshot["progress"])
    if snapshot["game"] is None:
        return restore_without_rules(setup, stored, entries), []
    engine = Engine(setup, progress, thaw(find_game(setup.game), setup.options, snapshot["game"]))
    for entry in entries:
        engine.apply(entry.change, entry.at, Report())
    amendments = _amendments(_last_shown(snapshot["state"], entries), engine)
    # Playing on would take back moves. A lasting game's owner would still prefer that to its end.
    if amendments and entries and setup.timing != "lasting":
        _, redrawn = restore(setup, stored, [])
        if {op[0] for op in amendments} - {op[0] for op in redrawn}:
            raise ValueError("today's rules do not lead to the state that was shown")
    return engine, amendments


def _amendments(shown: Map, engine: Engine) -> list[Op]:
    state = checked_state(engine)
    return [] if state == shown else diff(shown, unpack(pack(state)))


def restore_without_rules(setup: RoomSetup, stored: StoredRoom, entries: list[Entry]) -> Engine:
    """The engine as it was last shown, without running its game's code. It cannot be played on."""
    snapshot = unpack(stored.snapshot)
    progress = read(Progress, snapshot["progress"])
    shown = _last_shown(snapshot["state"], entries)
    # Anything but play is followed by a snapshot, so the entries moved nothing else but ids.
    for entry in entries:
        progress.seq, progress.changed_at = progress.seq + 1, entry.at
        act = entry.change
        if isinstance(act, inputs.Act) and (seat := progress.seats[act.seat]):
            if act.id is not None:
                seat.last_id, seat.last_action, seat.last_seq = act.id, act.action, progress.seq
            seat.last_seq = seat.last_seq or progress.seq
    return Engine(setup, progress, _FrozenGame(shown, snapshot["scores"]))


def _last_shown(state: Map, entries: list[Entry]) -> Map:
    for entry in entries:
        apply_ops(state, unpack(entry.frame)["ops"])
    return state


class _FrozenGame(Game[None]):
    """Stands in for a game that has failed. Its scores are those of the last snapshot."""

    reports_changes = True

    def __init__(self, shown: Map, scores: list[int]) -> None:
        self._shown, self._scores, self.turn = shown, scores, shown["turn"]

    def view(self) -> Map:
        view: Map = self._shown["game"]
        return view

    def private_view(self, seat: int) -> Map:
        private: Map = state_for(self._shown, seat)["private"]
        return private

    def waiting_for(self) -> list[int]:
        return waiting_in(self._shown)

    def legal_for(self, seat: int) -> list[Any] | None:
        legal: list[Any] | None = state_for(self._shown, seat)["legal"]
        return legal

    def scores(self) -> list[int]:
        return self._scores

    @classmethod
    def traits(cls, options: None) -> Traits:
        raise TypeError("a frozen game has no rules")

    @classmethod
    def start(cls, options: None, rng: Rng) -> Self:
        raise TypeError("a frozen game has no rules")

    def dump(self) -> Map:
        raise TypeError("a frozen game has no rules")

    @classmethod
    def load(cls, options: None, rng: Rng, dumped: Map) -> Self:
        raise TypeError("a frozen game has no rules")
