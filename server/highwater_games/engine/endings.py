"""Inputs that end a game, or a seat's part in it."""

from collections.abc import Sequence

from highwater_games.engine import choices, inputs
from highwater_games.engine.room_state import RoomState
from highwater_games.engine.teams import forfeit_outcomes
from highwater_games.errors import IllegalAction
from highwater_games.report import Report
from highwater_games.result import Result


def abort(room: RoomState, change: inputs.Abort, at: int, report: Report) -> None:
    room.require_playing()
    if why := choices.why_not_abort(room.setup, room.progress):
        raise IllegalAction(why)
    text = f"{room.seat(change.seat).name} aborted the game."
    stop(room, inputs.Stop("aborted", text), at, report)


def time_out(room: RoomState, change: inputs.TimeOut, at: int, report: Report) -> bool:
    """Seats whose time ends in the same millisecond all lose, not just the lowest."""
    clock = room.progress.clock
    assert clock is not None
    ended_at = clock.runs_out_at(change.seat)
    late = [seat for seat in room.waiting() if clock.runs_out_at(seat) == ended_at]
    for seat in late:
        clock.bank_ms[seat] = 0
    text = f"{_names(room, late)} ran out of time."
    forfeit(room, inputs.Forfeit(late, "timeout", text), at, report)
    return True


def no_show(room: RoomState, change: inputs.NoShow, at: int, report: Report) -> bool:
    text = f"{_names(room, absent := room.waiting())} did not show up."
    return forfeit(room, inputs.Forfeit(absent, "no_show", text), at, report)


def forfeit(room: RoomState, change: inputs.Forfeit, at: int, report: Report) -> bool:
    room.require_playing()
    game, progress = room.game, room.progress
    first_event, losers = len(report.events), list[int]()
    for seat in change.seats:
        if game.result is not None or (not losers and game.drop_out(seat, report)):
            progress.left.append(seat)
        else:
            losers.append(seat)
    if losers or len(progress.left) == room.setup.needed_seats:
        scores = game.scores()
        outcomes = forfeit_outcomes(len(scores), losers, room.setup.teams)
        outcomes = ["loss" if s in progress.left else how for s, how in enumerate(outcomes)]
        room.finish(Result(change.reason, change.text, scores, outcomes), report)
        return False
    if report.heard:
        report.events.insert(first_event, {"kind": "leave", "text": change.text})
    if progress.clock is not None:
        progress.clock.drop(change.seats, at, room.still_waiting())
    return progress.clock is not None


def stop(room: RoomState, change: inputs.Stop, at: int, report: Report) -> None:
    room.finish(Result.undecided(change.reason, change.text, room.game.scores()), report)


def _names(room: RoomState, seats: Sequence[int]) -> str:
    return " and ".join(room.seat(seat).name for seat in seats)
