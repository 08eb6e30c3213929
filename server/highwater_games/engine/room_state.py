"""What an engine holds, what can be read from it, and the steps that its handlers share."""

import functools

import attrs

from highwater_games.engine import inputs
from highwater_games.engine.clock import MoveClock
from highwater_games.engine.progress import Progress
from highwater_games.engine.seat import Seat
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.teams import with_leavers
from highwater_games.report import Report
from highwater_games.result import Result, result_from
from highwater_games.running import AnyGame
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import ClockReading

_time_out_of = functools.cache(inputs.TimeOut)  # one is wanted after every move


class RoomState:
    __slots__ = ("_waiting", "game", "progress", "setup")

    def __init__(self, setup: RoomSetup, progress: Progress, game: AnyGame) -> None:
        self.setup, self.progress, self.game = setup, progress, game
        self._waiting = self.ask_who_must_act()

    def waiting(self) -> list[int]:
        """The seats that must act. With none, any seat may. Do not change the list."""
        return self._waiting

    def result(self) -> Result | None:
        shown = self.progress.result
        return None if shown is None else result_from(shown, self.progress.ending or "")

    def next_forfeit(self) -> tuple[int, inputs.Input] | None:
        """When the clock next ends a seat's game, if nobody moves."""
        clock, setup = self.progress.clock, self.setup
        if clock is None or not (waiting := self._waiting):
            return None
        if not clock.yet_to_move:
            seat = min(waiting, key=clock.runs_out_at) if len(waiting) > 1 else waiting[0]
            return clock.runs_out_at(seat), _time_out_of(seat)
        if setup.show_up_s is None:
            return None
        return self._awaited_since(clock) + setup.show_up_s * 1000, inputs.NoShow(waiting[0])

    def clock_reading(self, now: int) -> ClockReading | None:
        clock, show_up_s = self.progress.clock, self.setup.show_up_s
        if clock is None:
            return None
        playing = self.progress.status == "playing"
        reading = clock.reading(now, playing=playing)
        if reading.running or not playing or show_up_s is None:
            return reading
        waited_ms = now - self._awaited_since(clock)
        return attrs.evolve(reading, show_up_ms=show_up_s * 1000, waited_ms=waited_ms)

    def _awaited_since(self, clock: MoveClock) -> int:
        return max(self.progress.began_at, clock.turn_began_at)

    def seat(self, number: int) -> Seat:
        seats = self.progress.seats
        if not 0 <= number < len(seats) or (seat := seats[number]) is None:
            raise Refusal(Code.NOT_FOUND, f"nobody is in seat {number}")
        return seat

    def is_hosted_by(self, token_digest: str | None, account: str | None) -> bool:
        host = self.progress.host or self.setup.host
        return token_digest == host or (account is not None and account == self.setup.account)

    def password(self) -> str | None:
        """The hash of what is needed to sit."""
        return self.setup.password if self.progress.password is None else self.progress.password

    def free_seat(self) -> int:
        if self.progress.status == "finished" or None not in self.progress.seats:
            raise Refusal(Code.ROOM_FULL, "this room has no free seat, but you can watch")
        return self.progress.seats.index(None)

    def house_bot_to_move(self) -> int | None:
        for number in self._waiting:
            if (seat := self.progress.seats[number]) is not None and seat.house_bot is not None:
                return number
        return None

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

    # For the engine and its handlers.

    def ask_who_must_act(self) -> list[int]:
        if self.progress.status != "playing":
            return []
        waiting, left = self.game.waiting_for(), self.progress.left
        return [seat for seat in waiting if seat not in left] if left else [*waiting]

    def require_playing(self) -> None:
        if self.progress.status == "waiting":
            raise Refusal(Code.NOT_PLAYING, "the game has not started: a seat is still empty")
        if self.progress.status == "finished":
            raise Refusal(Code.NOT_PLAYING, "the game is over")

    def still_waiting(self, actor: int | None = None) -> list[int]:
        """For a handler, once the game has changed: the other seats whose move goes on."""
        return [seat for seat in self.ask_who_must_act() if seat in self._waiting and seat != actor]

    def begin_if_seated(self, at: int) -> None:
        progress = self.progress
        if progress.status == "waiting" and all(progress.seats[: self.setup.needed_seats]):
            progress.status, progress.began_at, progress.aged_to = "playing", at, at

    def finish(self, result: Result, report: Report) -> None:
        progress, setup = self.progress, self.setup
        if progress.left or setup.teams or (setup.per_seat and setup.needed_seats > 2):
            result = with_leavers(result, progress.left, setup.teams)  # which gives it ranks
        progress.status, progress.result, progress.ending = "finished", result.view(), result.text
        progress.paused = progress.away = False
        report.event("end", result.text)
