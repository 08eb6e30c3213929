"""A room's state, in the form that clients mirror."""

from highwater_games.engine.machine import Engine
from highwater_games.engine.visibility import BY_SEAT, state_for
from highwater_games.seat_view import turn_for
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map


def complete_state(engine: Engine) -> Map:
    """It may hold every seat's secrets: see `visibility`."""
    return header(engine) | turns(engine) | {"game": engine.game.view()}


def visible_state(engine: Engine, viewer: Viewer) -> Map:
    """`state_for` of the complete state, without building the parts that it would drop."""
    built = header(engine) | turns(engine, viewer) | {"game": engine.game.view()}
    return state_for(built, viewer)


def header(engine: Engine) -> Map:
    """The part of the state that play does not change."""
    progress, setup = engine.progress, engine.setup
    shown: Map = {
        "status": progress.status,
        "seats": [seat and seat.view() for seat in progress.seats],
        "paused": progress.paused or progress.away,
        "result": progress.result,
        "next": progress.next,
    }
    if progress.ending is not None:
        shown["ending"] = progress.ending
    if any(asked := [bool(seat and seat.wants_rematch) for seat in progress.seats]):
        shown["rematch"] = asked
        if progress.same_seed:
            shown["same_seed"] = True
    if setup.pace is not None:
        shown["pace"] = {"steps_per_s": progress.steps_per_s, "repeat": engine.repeats()}
    if setup.teams:
        shown["teams"] = setup.teams.copy()
    if progress.left:
        shown["left"] = progress.left.copy()
    if setup.open_viewing:
        shown["open_viewing"] = True
    return shown


def turns(engine: Engine, viewer: Viewer = "all") -> Map:
    """Who is to act, and what each seat knows. Seats that `viewer` cannot see are left empty."""
    waiting = engine.waiting()
    if not engine.setup.per_seat:
        turn = waiting[0] if waiting else None
        return {"turn": turn, "legal": None if turn is None else engine.game.legal_for(turn)}
    by_seat = [
        _seat_state(engine, seat, waiting) if viewer in (seat, "all") else {}
        for seat in range(len(engine.progress.seats))
    ]
    return {"turn": turn_for(None, waiting), "legal": None, "waiting": waiting, BY_SEAT: by_seat}


def _seat_state(engine: Engine, seat: int, waiting: list[int]) -> Map:
    # A seat can change hands before play, and a guest's at any time, so those hold no secrets.
    is_settled = engine.progress.status != "waiting" and seat < engine.setup.needed_seats
    return {
        "turn": turn_for(seat, waiting),
        "legal": engine.game.legal_for(seat) if seat in waiting else None,
        "private": engine.game.private_view(seat) if is_settled else {},
    }
