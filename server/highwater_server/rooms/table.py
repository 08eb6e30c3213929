"""A room as a pure state machine: an input and a time go in, and one diff comes out.

An input is a list that begins with its kind. The journal keeps it, and recovery applies it again,
so it holds all that the change depends on. A refused input changes nothing.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

import attrs

from highwater_games import IllegalAction, Report, Result
from highwater_games.running import AnyGame, complete_report, view_before
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.messages import Diff
from highwater_protocol.ops import Op, diff
from highwater_protocol.rest import ClockReading, Status
from highwater_protocol.shapes import write
from highwater_protocol.values import Map
from highwater_server.rooms.move_clock import MoveClock
from highwater_server.rooms.seat import Seat
from highwater_server.rooms.setup import RoomSetup

Input: TypeAlias = Sequence[Any]

PLAY = frozenset({"act", "tick", "age"})
"""The frequent inputs. They change the game and the turn, but not the rest of the state."""


@attrs.define
class Progress:
    """All that changes in a room, apart from its game."""

    seats: list[Seat | None]
    changed_at: int
    seq: int = 0
    status: Status = "waiting"
    began_at: int = 0
    aged_to: int = 0
    paused: bool = False
    away: bool = False
    steps_per_s: float | None = None
    clock: MoveClock | None = None
    result: Map | None = None
    ending: str | None = None
    next: str | None = None
    host: str | None = None
    """The digest of the token that has replaced the setup's host token."""


class Table:
    __slots__ = ("_legal", "game", "progress", "setup", "turn")

    def __init__(self, setup: RoomSetup, progress: Progress, game: AnyGame) -> None:
        self.setup, self.progress, self.game = setup, progress, game
        self.turn, self._legal = self._turn_and_legal()

    @classmethod
    def new(cls, setup: RoomSetup, game: AnyGame, seated: Sequence[Seat], at: int) -> "Table":
        empty = [None] * (setup.needed_seats + setup.spare_seats - len(seated))
        progress = Progress([*seated, *empty], changed_at=at)
        if setup.clock is not None:
            progress.clock = MoveClock.of(setup.clock, setup.needed_seats)
        if setup.pace is not None:
            progress.steps_per_s, progress.paused = setup.pace.steps_per_s, setup.pace.paused
        table = cls(setup, progress, game)
        table._begin_if_seated(at)
        if game.result is not None:
            table._finish(game.result, Report())
        table.turn, table._legal = table._turn_and_legal()
        return table

    def state(self) -> Map:
        return self._header() | {"turn": self.turn, "legal": self._legal, "game": self.game.view()}

    def clock_reading(self, now: int) -> ClockReading | None:
        clock = self.progress.clock
        playing = self.progress.status == "playing"
        return None if clock is None else clock.reading(now, playing=playing)

    def seat(self, number: int) -> Seat:
        seats = self.progress.seats
        if not 0 <= number < len(seats) or (seat := seats[number]) is None:
            raise Refusal(Code.NOT_FOUND, f"nobody is in seat {number}")
        return seat

    def seat_of(self, token_digest: str | None, account: str | None = None) -> int | None:
        """The token's seat, or the first that belongs to the account."""
        for number, seat in enumerate(self.progress.seats):
            if seat and (seat.token == token_digest or (account and seat.account == account)):
                return number
        return None

    def is_hosted_by(self, token_digest: str | None, account: str | None) -> bool:
        host = self.progress.host or self.setup.host
        return token_digest == host or (account is not None and account == self.setup.account)

    def free_seat(self) -> int:
        if self.progress.status == "finished" or None not in self.progress.seats:
            raise Refusal(Code.ROOM_FULL, "this room has no free seat, but you can watch")
        return self.progress.seats.index(None)

    def house_bot_to_move(self) -> bool:
        seat = None if self.turn is None else self.progress.seats[self.turn]
        return seat is not None and seat.house_bot is not None

    def tick_rate(self) -> float | None:
        progress = self.progress
        if progress.status != "playing" or progress.paused or progress.away:
            return None
        return progress.steps_per_s or self.game.tick_rate()

    def repeats(self) -> bool:
        """Whether another run follows this one. Only a channel goes on after it is aborted."""
        pace, result = self.setup.pace, self.progress.result
        aborted = result is not None and result["reason"] == "aborted"
        return pace is not None and pace.repeat and (self.setup.channel or not aborted)

    def apply(self, change: Input, at: int) -> Map:
        """Returns a `Diff` in its wire form, which is much quicker to build directly."""
        progress, kind = self.progress, change[0]
        report = Report()
        header = None if kind in PLAY and not progress.away else self._header()
        view = view_before(self.game)
        clock_changed = self._HANDLERS[kind](self, at, report, *change[1:])
        complete_report(self.game, view, report)
        if self.game.result is not None and progress.result is None:
            header = header or self._header()
            self._finish(self.game.result, report)
        if header is not None:
            report.ops += diff(header, self._header())
        turn, legal = self._turn_and_legal()
        if turn != self.turn:
            report.ops.append((("turn",), turn))
        if legal != self._legal:
            report.ops.append((("legal",), legal))
        self.turn, self._legal = turn, legal
        progress.seq += 1
        progress.changed_at = at
        message: Map = {"type": Diff.type, "seq": progress.seq, "ops": report.ops}
        if kind == "act":
            message["by"] = change[1:3]
        if report.events:
            message["events"] = report.events
        if clock_changed:
            message["clock"] = write(self.clock_reading(at))
        return message

    def _header(self) -> Map:
        progress = self.progress
        header: Map = {
            "status": progress.status,
            "seats": [seat and seat.view() for seat in progress.seats],
            "paused": progress.paused or progress.away,
            "result": progress.result,
            "next": progress.next,
        }
        if progress.ending is not None:
            header["ending"] = progress.ending
        if any(asked := [bool(seat and seat.wants_rematch) for seat in progress.seats]):
            header["rematch"] = asked
        if self.setup.pace is not None:
            header["pace"] = {"steps_per_s": progress.steps_per_s, "repeat": self.repeats()}
        return header

    def _turn_and_legal(self) -> tuple[int | None, list[Any] | None]:
        if self.progress.status != "playing" or self.game.turn is None:
            return None, None
        return self.game.turn, self.game.legal()

    def _require_playing(self) -> None:
        if self.progress.status == "waiting":
            raise Refusal(Code.NOT_PLAYING, "the game has not started: a seat is still empty")
        if self.progress.status == "finished":
            raise Refusal(Code.NOT_PLAYING, "the game is over")

    def _begin_if_seated(self, at: int) -> None:
        progress = self.progress
        if progress.status == "waiting" and all(progress.seats[: self.setup.needed_seats]):
            progress.status, progress.began_at, progress.aged_to = "playing", at, at

    def _finish(self, result: Result, report: Report) -> None:
        progress = self.progress
        progress.status, progress.result, progress.ending = "finished", result.view(), result.text
        progress.paused = progress.away = False
        report.event("end", result.text)

    # One handler for each kind of input. It returns true if the diff must carry the clock.

    def _act(
        self, at: int, report: Report, number: int, action_id: int | None, action: Any
    ) -> bool:
        progress = self.progress
        if progress.status != "playing":
            self._require_playing()
        if self.turn != number and self.turn is not None:
            raise Refusal(
                Code.NOT_YOUR_TURN, f"it is seat {self.turn}'s turn; you are seat {number}"
            )
        if self.setup.timing == "lasting":
            self._age(at, report)
        self.game.act(number, action, report)
        progress.away = False
        if action_id is not None:
            seat = self.seat(number)
            seat.last_id, seat.last_action, seat.last_seq = action_id, action, progress.seq + 1
        return progress.clock is not None and progress.clock.end_turn(number, at)

    def _tick(self, at: int, report: Report) -> None:
        self.game.tick(report)

    def _age(self, at: int, report: Report) -> None:
        self.game.age(at - self.progress.aged_to, report)
        self.progress.aged_to = at

    def _sit(
        self,
        at: int,
        report: Report,
        name: str,
        bot: bool,
        token: str,
        house_bot: str | None,
        account: str | None = None,
    ) -> None:
        self.progress.seats[self.free_seat()] = Seat(name, bot, token, house_bot, account=account)
        report.event("join", f"{name} joined")
        self._begin_if_seated(at)

    def _leave(self, at: int, report: Report, number: int) -> None:
        name = self.seat(number).name
        if self.progress.status == "waiting" or number >= self.setup.needed_seats:
            self.progress.seats[number] = None
            report.event("leave", f"{name} left")
        elif self.setup.timing == "lasting":
            raise IllegalAction("an owner cannot resign: transfer the seat, or delete the room")
        else:
            self._require_playing()
            result = Result.forfeit("resigned", f"{name} resigned.", self.game.scores(), number)
            self._finish(result, report)

    def _eject(self, at: int, report: Report, number: int, token: str) -> None:
        """`token` is one that nobody has, for a seat that must stay in the game's record."""
        progress, seat = self.progress, self.seat(number)
        text = f"{seat.name} was removed by the server's admin."
        if progress.status == "waiting" or number >= self.setup.needed_seats:
            progress.seats[number] = None
        elif progress.status == "playing" and self.setup.timing == "lasting":
            raise IllegalAction("an owner cannot be removed: close the room, or delete it")
        seat.token, seat.account, seat.transfer, seat.wants_rematch = token, None, None, False
        if progress.status == "playing" and progress.seats[number]:
            self._finish(Result.forfeit("removed", text, self.game.scores(), number), report)
        else:
            report.event("leave", text)

    def _time_out(self, at: int, report: Report, number: int) -> bool:
        assert self.progress.clock is not None
        self.progress.clock.bank_ms[number] = 0
        text = f"{self.seat(number).name} ran out of time."
        self._finish(Result.forfeit("timeout", text, self.game.scores(), number), report)
        return True

    def _no_show(self, at: int, report: Report, number: int) -> None:
        text = f"{self.seat(number).name} did not show up."
        self._finish(Result.forfeit("no_show", text, self.game.scores(), number), report)

    def _stop(self, at: int, report: Report, reason: str, text: str) -> None:
        self._finish(Result.undecided(reason, text, self.game.scores()), report)

    def _control(self, at: int, report: Report, do: str, value: float | None) -> None:
        timing = self.setup.timing
        if timing not in ("simulation", "real-time"):
            raise bad_request("this room does not run by itself, so it has no controls")
        if timing != "simulation" and do in ("step", "speed"):
            raise bad_request(f'do must be "pause" or "resume": only a simulation has "{do}"')
        if (do == "speed") != (value is not None):
            raise bad_request('value is the steps a second: send it with "speed", and only then')
        self._require_playing()
        if do == "speed":
            self.progress.steps_per_s = value
        else:
            self.progress.paused, self.progress.away = do != "resume", False
        if do == "step":
            self.game.tick(report)

    def _set_away(self, at: int, report: Report, away: bool) -> None:
        self.progress.away = away

    def _ask_rematch(self, at: int, report: Report, number: int) -> None:
        if self.progress.status != "finished":
            raise Refusal(Code.NOT_FINISHED, "a rematch can be asked for once the game is over")
        if not all(self.progress.seats[: self.setup.needed_seats]):
            raise Refusal(Code.NOT_PLAYING, "this game never began, so it has no rematch")
        seat = self.seat(number)
        seat.wants_rematch = True
        report.event("rematch", f"{seat.name} wants a rematch")

    def _set_next(self, at: int, report: Report, room_id: str) -> None:
        self.progress.next = room_id

    def _offer(self, at: int, report: Report, number: int, code: str, ends_at: int) -> None:
        seat = self.seat(number)
        seat.transfer, seat.transfer_ends_at = code, ends_at

    def _replace_token(self, at: int, report: Report, number: int, token: str) -> None:
        seat = self.seat(number)
        seat.token, seat.transfer = token, None
        if self.setup.timing == "lasting" and number == 0:
            self.progress.host = token  # or the old device could still delete the room

    def _amend(self, at: int, report: Report, ops: list[Op]) -> None:
        report.ops += ops

    _HANDLERS: ClassVar[dict[str, Callable[..., bool | None]]] = {
        "act": _act,
        "tick": _tick,
        "age": _age,
        "sit": _sit,
        "leave": _leave,
        "eject": _eject,
        "time_out": _time_out,
        "no_show": _no_show,
        "stop": _stop,
        "control": _control,
        "away": _set_away,
        "rematch": _ask_rematch,
        "next": _set_next,
        "offer": _offer,
        "token": _replace_token,
        "amend": _amend,
    }
