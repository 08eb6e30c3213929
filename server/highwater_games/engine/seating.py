"""Inputs that change who holds a seat."""

from highwater_games.engine import endings, inputs
from highwater_games.engine.room_state import RoomState
from highwater_games.engine.seat import Seat
from highwater_games.errors import IllegalAction
from highwater_games.report import Report
from highwater_protocol.errors import Code, Refusal, bad_request


def sit(room: RoomState, change: inputs.Sit, at: int, report: Report) -> None:
    room.progress.seats[room.free_seat()] = Seat(**change._asdict())
    report.event("join", f"{change.name} joined")
    room.begin_if_seated(at)


def leave(room: RoomState, change: inputs.Leave, at: int, report: Report) -> bool:
    name = room.seat(change.seat).name
    if room.progress.status == "waiting" or change.seat >= room.setup.needed_seats:
        room.progress.seats[change.seat] = None
        report.event("leave", f"{name} left")
        return False
    if room.setup.owned and change.seat == 0:
        raise IllegalAction("an owner cannot resign: transfer the seat, or delete the room")
    if change.seat in room.progress.left:
        raise Refusal(Code.NOT_PLAYING, "you have left this game already")
    resignation = inputs.Forfeit([change.seat], "resigned", f"{name} resigned.")
    return endings.forfeit(room, resignation, at, report)


def eject(room: RoomState, change: inputs.Eject, at: int, report: Report) -> bool:
    progress, (number, token) = room.progress, change
    seat = room.seat(number)
    text = f"{seat.name} was removed by the server's admin."
    if progress.status == "waiting" or number >= room.setup.needed_seats:
        progress.seats[number] = None
    elif progress.status == "playing" and room.setup.owned and number == 0:
        raise IllegalAction("an owner cannot be removed: close the room, or delete it")
    seat.token, seat.account, seat.transfer, seat.wants_rematch = token, None, None, False
    if progress.status == "playing" and progress.seats[number] and number not in progress.left:
        return endings.forfeit(room, inputs.Forfeit([number], "removed", text), at, report)
    report.event("leave", text)
    return False


def offer_seat(room: RoomState, change: inputs.OfferSeat, at: int, report: Report) -> None:
    seat = room.seat(change.seat)
    seat.transfer, seat.transfer_ends_at = change.code, change.ends_at


def replace_token(room: RoomState, change: inputs.ReplaceToken, at: int, report: Report) -> None:
    seat = room.seat(change.seat)
    seat.token, seat.transfer = change.token, None
    if room.setup.owned and change.seat == 0:
        room.progress.host = change.token  # or the old device could still delete the room


def invite(room: RoomState, change: inputs.Invite, at: int, report: Report) -> None:
    room.require_playing()
    seats, needed = room.progress.seats, room.setup.needed_seats
    if not (most := max(room.game.traits(room.game.options).most_guests, room.setup.spare_seats)):
        raise bad_request("this room has no seats for guests")
    room.progress.password = change.password or ""
    if change.password is None:
        while seats[-1] is None:
            seats.pop()
    elif None not in seats and len(seats) < needed + most:
        seats.append(None)
        room.game.expect_seats(len(seats))
