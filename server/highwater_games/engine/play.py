"""Inputs that move a game on."""

from highwater_games.engine import inputs
from highwater_games.engine.room_state import RoomState
from highwater_games.report import Report
from highwater_games.rng import Rng
from highwater_protocol.errors import Code, Refusal, bad_request


def act(room: RoomState, change: inputs.Act, at: int, report: Report) -> bool:
    progress, (number, action_id, action) = room.progress, change
    if progress.status != "playing":
        room.require_playing()
    waiting = room.waiting()
    if (waiting and number not in waiting) or number in progress.left:
        raise _not_your_turn(room, number)
    if room.setup.timing == "lasting":
        age(room, inputs.Age(), at, report)
    room.game.act(number, action, report)
    progress.away = False
    if action_id is not None:
        seat = room.seat(number)
        seat.last_id, seat.last_action, seat.last_seq = action_id, action, progress.seq + 1
    elif (holder := progress.seats[number]) is not None and not holder.last_seq:
        holder.last_seq = progress.seq + 1
    if progress.clock is None:
        return False
    still_thinking = room.still_waiting(number) if len(waiting) > 1 else ()
    return progress.clock.end_turn(number, at, still_thinking)


def _not_your_turn(room: RoomState, seat: int) -> Refusal:
    if seat in room.progress.left:
        return Refusal(Code.NOT_YOUR_TURN, "you have left this game, which goes on without you")
    *others, last = room.waiting()
    whose = f"seats {', '.join(map(str, others))} and {last} are to move" if others else None
    whose = whose or f"it is seat {last}'s turn"
    return Refusal(Code.NOT_YOUR_TURN, f"{whose}; you are seat {seat}")


def tick(room: RoomState, change: inputs.Tick, at: int, report: Report) -> None:
    room.game.tick(report)


def age(room: RoomState, change: inputs.Age, at: int, report: Report) -> None:
    room.game.age(at - room.progress.aged_to, report)
    room.progress.aged_to = at


def control(room: RoomState, change: inputs.Control, at: int, report: Report) -> None:
    (do, value), timing = change, room.setup.timing
    if timing not in ("simulation", "real-time"):
        raise bad_request("this room does not run by itself, so it has no controls")
    if timing != "simulation" and do in ("step", "speed"):
        raise bad_request(f'do must be "pause" or "resume": only a simulation has "{do}"')
    if (do == "speed") != (value is not None):
        raise bad_request('value is the steps a second: send it with "speed", and only then')
    room.require_playing()
    if do == "speed":
        room.progress.steps_per_s = value
    else:
        room.progress.paused, room.progress.away = do != "resume", False
    if do == "step":
        room.game.tick(report)


def set_away(room: RoomState, change: inputs.SetAway, at: int, report: Report) -> None:
    room.progress.away = change.away


def begin_daily(room: RoomState, change: inputs.BeginDaily, at: int, report: Report) -> None:
    room.require_playing()
    if room.setup.timing == "lasting":
        age(room, inputs.Age(), at, report)
    room.game.begin_daily(change.seat, change.day, Rng(change.seed), report)


def amend(room: RoomState, change: inputs.Amend, at: int, report: Report) -> None:
    report.ops += change.ops
