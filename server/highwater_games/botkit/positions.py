"""Any position of a replay, as a seat's state or as a save."""

from highwater_games import running
from highwater_games.registry import find_game
from highwater_games.rng import Rng
from highwater_games.running import AnyGame
from highwater_games.seat_view import SeatView, turn_for
from highwater_protocol.errors import bad_request
from highwater_protocol.replay import Replay
from highwater_protocol.states import waiting_in
from highwater_protocol.thoughts import Thought
from highwater_protocol.values import Map


def seat_state_at(replay: Replay, seq: int, seat: int | None = None) -> tuple[int, Map]:
    """A seat and what it saw. By default it is the seat that moved next."""
    state, viewer = _state_at(replay, seq), replay.header.seat
    thoughts, waiting = _thoughts_about(replay, seq), waiting_in(state)
    if seat is None:
        moved = [thought.seat for thought in thoughts]
        seat = viewer if isinstance(viewer, int) else [*moved, *waiting, 0][0]
    if not 0 <= seat < len(state["seats"]):
        raise bad_request(f"this game has no seat {seat}")
    if "waiting" not in state or viewer == seat:
        return seat, state
    if "revealed" not in state:
        raise bad_request(f"this replay does not show what seat {seat} saw")
    state |= {"private": state.pop("revealed")[seat], "turn": turn_for(seat, waiting)}
    if seat in waiting:
        state["legal"] = _recorded_legal(replay, seq, seat)
        if state["legal"] is None:
            state["legal"] = _rebuilt(replay, seat, state).legal_for(seat)
    return seat, state


def save_at(replay: Replay, seq: int) -> str:
    """A file to play on from. What the replay does not show, such as luck, is drawn afresh."""
    try:
        save = _rebuilt(replay, *seat_state_at(replay, seq)).save_file()
    except NotImplementedError:
        save = None
    if save is None:
        raise bad_request(f"{replay.header.game} has no saves")
    return save


def _state_at(replay: Replay, seq: int) -> Map:
    first = replay.header.seq
    if not first <= seq <= (last := first + len(replay.steps)):
        raise bad_request(f"this replay has positions {first} to {last}, not {seq}")
    return replay.state_at(seq - first)


def _thoughts_about(replay: Replay, seq: int) -> list[Thought]:
    position = seq - replay.header.seq
    return replay.steps[position].thoughts if position < len(replay.steps) else []


def _recorded_legal(replay: Replay, seq: int, seat: int) -> list[object] | None:
    return next((t.legal for t in _thoughts_about(replay, seq) if t.seat == seat), None)


def _rebuilt(replay: Replay, seat: int, state: Map) -> AnyGame:
    kind, options = find_game(replay.header.game), replay.header.options
    seen = SeatView(seat, state["game"], options, state.get("private", {}), waiting_in(state))
    try:
        return kind.from_seat_view(running.stored_options(kind, options), seen, Rng(0, "model"))
    except (LookupError, TypeError, ValueError):
        raise bad_request(f"this position is not one of {kind.name}") from None
