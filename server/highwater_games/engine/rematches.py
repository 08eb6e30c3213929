"""Inputs that lead from a finished room to the next."""

from highwater_games.engine import choices, inputs
from highwater_games.engine.room_state import RoomState
from highwater_games.engine.seat import Seat
from highwater_games.errors import IllegalAction
from highwater_games.report import Report
from highwater_protocol.errors import Code, Refusal, bad_request


def ask_rematch(room: RoomState, change: inputs.AskRematch, at: int, report: Report) -> None:
    seat = _seat_for_rematch(room, change.seat)
    seat.wants_rematch = True
    report.event("rematch", f"{seat.name} wants a rematch")


def ask_same_seed(room: RoomState, change: inputs.AskSameSeed, at: int, report: Report) -> None:
    seat = _seat_for_rematch(room, change.seat)
    if room.setup.day is not None:
        raise bad_request("same_seed must be left out: the day decides this room's seed")
    if not room.progress.same_seed:
        _forget_rematch(room)  # the others asked for something else
    seat.wants_rematch = room.progress.same_seed = True
    report.event("rematch", f"{seat.name} wants the same seed again")


def drop_rematch(room: RoomState, change: inputs.DropRematch, at: int, report: Report) -> None:
    seat, progress = _seat_for_rematch(room, change.seat), room.progress
    if choices.is_rematch_agreed(room.setup, progress):
        raise IllegalAction("everyone has agreed to the rematch already")
    verb = "withdrew" if seat.wants_rematch else "declined"
    _forget_rematch(room)
    report.event("no_rematch", f"{seat.name} {verb} the rematch")


def set_next(room: RoomState, change: inputs.SetNext, at: int, report: Report) -> None:
    room.progress.next = change.room


def _seat_for_rematch(room: RoomState, number: int) -> Seat:
    if room.progress.status != "finished":
        raise Refusal(Code.NOT_FINISHED, "a rematch can be asked for once the game is over")
    if not all(room.progress.seats[: room.setup.needed_seats]):
        raise Refusal(Code.NOT_PLAYING, "this game never began, so it has no rematch")
    return room.seat(number)


def _forget_rematch(room: RoomState) -> None:
    room.progress.same_seed = False
    for seat in filter(None, room.progress.seats):
        seat.wants_rematch = False
