"""A room as a pure state machine: an input and its time go in, and a refused one changes nothing.

waiting --(every needed seat is taken)--> playing --(a result, forfeit or stop)--> finished
"""

import functools
from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import attrs

from highwater_games.engine import choices, inputs
from highwater_games.engine.clock import MoveClock
from highwater_games.engine.progress import Progress
from highwater_games.engine.seat import Seat
from highwater_games.engine.setup import RoomSetup
from highwater_games.engine.teams import forfeit_outcomes, with_leavers
from highwater_games.errors import IllegalAction
from highwater_games.report import SILENT, Report
from highwater_games.result import Result, result_from
from highwater_games.rng import Rng
from highwater_games.running import AnyGame
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.rest import ClockReading

_time_out_of = functools.cache(inputs.TimeOut)  # one is wanted after every move


class Engine:
    __slots__ = ("_waiting", "game", "progress", "setup")

    def __init__(self, setup: RoomSetup, progress: Progress, game: AnyGame) -> None:
        self.setup, self.progress, self.game = setup, progress, game
        self._waiting = self._ask_who_must_act()

    @classmethod
    def new(cls, setup: RoomSetup, game: AnyGame, seated: Sequence[Seat], at: int) -> Self:
        empty = [None] * (setup.needed_seats + setup.spare_seats - len(seated))
        progress = Progress([*seated, *empty], changed_at=at)
        if setup.clock is not None:
            progress.clock = MoveClock.of(setup.clock, setup.needed_seats)
        if setup.pace is not None:
            progress.steps_per_s, progress.paused = setup.pace.steps_per_s, setup.pace.paused
        engine = cls(setup, progress, game)
        engine._begin_if_seated(at)
        if game.result is not None:
            engine._finish(game.result, SILENT)
        engine._waiting = engine._ask_who_must_act()
        return engine

    @classmethod
    def offline(cls, game: AnyGame, seed: int | str, names: Sequence[str] | None = None) -> Self:
        """With a bot in each needed seat, at time 0."""
        setup = RoomSetup.of(game, seed, spare_seats=0)
        names = names or [f"seat {seat}" for seat in range(setup.needed_seats)]
        return cls.new(setup, game, [Seat(name, bot=True, token="") for name in names], 0)

    # Reading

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

    # Changing

    def apply(self, change: inputs.Input, at: int, report: Report) -> bool:
        """Returns whether viewers need a new reading of the clock."""
        progress = self.progress
        clock_changed = self._HANDLERS[type(change)](self, change, at, report)
        if self.game.result is not None and progress.result is None:
            self._finish(self.game.result, report)
        self._waiting = self._ask_who_must_act()
        progress.seq += 1
        progress.changed_at = at
        return clock_changed is True

    def _ask_who_must_act(self) -> list[int]:
        if self.progress.status != "playing":
            return []
        waiting, left = self.game.waiting_for(), self.progress.left
        return [seat for seat in waiting if seat not in left] if left else [*waiting]

    def _require_playing(self) -> None:
        if self.progress.status == "waiting":
            raise Refusal(Code.NOT_PLAYING, "the game has not started: a seat is still empty")
        if self.progress.status == "finished":
            raise Refusal(Code.NOT_PLAYING, "the game is over")

    def _not_your_turn(self, seat: int) -> Refusal:
        if seat in self.progress.left:
            return Refusal(Code.NOT_YOUR_TURN, "you have left this game, which goes on without you")
        *others, last = self._waiting
        whose = f"seats {', '.join(map(str, others))} and {last} are to move" if others else None
        whose = whose or f"it is seat {last}'s turn"
        return Refusal(Code.NOT_YOUR_TURN, f"{whose}; you are seat {seat}")

    def _still_waiting(self, actor: int | None = None) -> list[int]:
        """For a handler, once the game has changed: the other seats whose move goes on."""
        return [
            seat for seat in self._ask_who_must_act() if seat in self._waiting and seat != actor
        ]

    def _names(self, seats: Sequence[int]) -> str:
        return " and ".join(self.seat(seat).name for seat in seats)

    def _begin_if_seated(self, at: int) -> None:
        progress = self.progress
        if progress.status == "waiting" and all(progress.seats[: self.setup.needed_seats]):
            progress.status, progress.began_at, progress.aged_to = "playing", at, at

    def _finish(self, result: Result, report: Report) -> None:
        progress, setup = self.progress, self.setup
        if progress.left or setup.teams or (setup.per_seat and setup.needed_seats > 2):
            result = with_leavers(result, progress.left, setup.teams)  # which gives it ranks
        progress.status, progress.result, progress.ending = "finished", result.view(), result.text
        progress.paused = progress.away = False
        report.event("end", result.text)

    # One handler for each kind of input. It returns true if the diff must carry the clock.

    def _act(self, change: inputs.Act, at: int, report: Report) -> bool:
        progress, (number, action_id, action) = self.progress, change
        if progress.status != "playing":
            self._require_playing()
        waiting = self._waiting
        if (waiting and number not in waiting) or number in progress.left:
            raise self._not_your_turn(number)
        if self.setup.timing == "lasting":
            self._age(inputs.Age(), at, report)
        self.game.act(number, action, report)
        progress.away = False
        if action_id is not None:
            seat = self.seat(number)
            seat.last_id, seat.last_action, seat.last_seq = action_id, action, progress.seq + 1
        elif (holder := progress.seats[number]) is not None and not holder.last_seq:
            holder.last_seq = progress.seq + 1
        if progress.clock is None:
            return False
        still_thinking = self._still_waiting(number) if len(waiting) > 1 else ()
        return progress.clock.end_turn(number, at, still_thinking)

    def _tick(self, change: inputs.Tick, at: int, report: Report) -> None:
        self.game.tick(report)

    def _age(self, change: inputs.Age, at: int, report: Report) -> None:
        self.game.age(at - self.progress.aged_to, report)
        self.progress.aged_to = at

    def _sit(self, change: inputs.Sit, at: int, report: Report) -> None:
        self.progress.seats[self.free_seat()] = Seat(**change._asdict())
        report.event("join", f"{change.name} joined")
        self._begin_if_seated(at)

    def _leave(self, change: inputs.Leave, at: int, report: Report) -> bool:
        name = self.seat(change.seat).name
        if self.progress.status == "waiting" or change.seat >= self.setup.needed_seats:
            self.progress.seats[change.seat] = None
            report.event("leave", f"{name} left")
            return False
        if self.setup.owned and change.seat == 0:
            raise IllegalAction("an owner cannot resign: transfer the seat, or delete the room")
        if change.seat in self.progress.left:
            raise Refusal(Code.NOT_PLAYING, "you have left this game already")
        resignation = inputs.Forfeit([change.seat], "resigned", f"{name} resigned.")
        return self._forfeit(resignation, at, report)

    def _abort(self, change: inputs.Abort, at: int, report: Report) -> None:
        self._require_playing()
        if why := choices.why_not_abort(self.setup, self.progress):
            raise IllegalAction(why)
        text = f"{self.seat(change.seat).name} aborted the game."
        self._stop(inputs.Stop("aborted", text), at, report)

    def _eject(self, change: inputs.Eject, at: int, report: Report) -> bool:
        progress, (number, token) = self.progress, change
        seat = self.seat(number)
        text = f"{seat.name} was removed by the server's admin."
        if progress.status == "waiting" or number >= self.setup.needed_seats:
            progress.seats[number] = None
        elif progress.status == "playing" and self.setup.owned and number == 0:
            raise IllegalAction("an owner cannot be removed: close the room, or delete it")
        seat.token, seat.account, seat.transfer, seat.wants_rematch = token, None, None, False
        if progress.status == "playing" and progress.seats[number] and number not in progress.left:
            return self._forfeit(inputs.Forfeit([number], "removed", text), at, report)
        report.event("leave", text)
        return False

    def _time_out(self, change: inputs.TimeOut, at: int, report: Report) -> bool:
        """Seats whose time ends in the same millisecond all lose, not just the lowest."""
        clock = self.progress.clock
        assert clock is not None
        ended_at = clock.runs_out_at(change.seat)
        late = [seat for seat in self._waiting if clock.runs_out_at(seat) == ended_at]
        for seat in late:
            clock.bank_ms[seat] = 0
        text = f"{self._names(late)} ran out of time."
        self._forfeit(inputs.Forfeit(late, "timeout", text), at, report)
        return True

    def _no_show(self, change: inputs.NoShow, at: int, report: Report) -> bool:
        text = f"{self._names(absent := self._waiting)} did not show up."
        return self._forfeit(inputs.Forfeit(absent, "no_show", text), at, report)

    def _forfeit(self, change: inputs.Forfeit, at: int, report: Report) -> bool:
        self._require_playing()
        game, progress = self.game, self.progress
        first_event, losers = len(report.events), list[int]()
        for seat in change.seats:
            if game.result is not None or (not losers and game.drop_out(seat, report)):
                progress.left.append(seat)
            else:
                losers.append(seat)
        if losers or len(progress.left) == self.setup.needed_seats:
            scores = game.scores()
            outcomes = forfeit_outcomes(len(scores), losers, self.setup.teams)
            outcomes = ["loss" if s in progress.left else how for s, how in enumerate(outcomes)]
            self._finish(Result(change.reason, change.text, scores, outcomes), report)
            return False
        if report.heard:
            report.events.insert(first_event, {"kind": "leave", "text": change.text})
        if progress.clock is not None:
            progress.clock.drop(change.seats, at, self._still_waiting())
        return progress.clock is not None

    def _stop(self, change: inputs.Stop, at: int, report: Report) -> None:
        self._finish(Result.undecided(change.reason, change.text, self.game.scores()), report)

    def _control(self, change: inputs.Control, at: int, report: Report) -> None:
        (do, value), timing = change, self.setup.timing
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

    def _set_away(self, change: inputs.SetAway, at: int, report: Report) -> None:
        self.progress.away = change.away

    def _seat_for_rematch(self, number: int) -> Seat:
        if self.progress.status != "finished":
            raise Refusal(Code.NOT_FINISHED, "a rematch can be asked for once the game is over")
        if not all(self.progress.seats[: self.setup.needed_seats]):
            raise Refusal(Code.NOT_PLAYING, "this game never began, so it has no rematch")
        return self.seat(number)

    def _ask_rematch(self, change: inputs.AskRematch, at: int, report: Report) -> None:
        seat = self._seat_for_rematch(change.seat)
        seat.wants_rematch = True
        report.event("rematch", f"{seat.name} wants a rematch")

    def _ask_same_seed(self, change: inputs.AskSameSeed, at: int, report: Report) -> None:
        seat = self._seat_for_rematch(change.seat)
        if self.setup.day is not None:
            raise bad_request("same_seed must be left out: the day decides this room's seed")
        if not self.progress.same_seed:
            self._forget_rematch()  # the others asked for something else
        seat.wants_rematch = self.progress.same_seed = True
        report.event("rematch", f"{seat.name} wants the same seed again")

    def _drop_rematch(self, change: inputs.DropRematch, at: int, report: Report) -> None:
        seat, progress = self._seat_for_rematch(change.seat), self.progress
        if choices.is_rematch_agreed(self.setup, progress):
            raise IllegalAction("everyone has agreed to the rematch already")
        verb = "withdrew" if seat.wants_rematch else "declined"
        self._forget_rematch()
        report.event("no_rematch", f"{seat.name} {verb} the rematch")

    def _forget_rematch(self) -> None:
        self.progress.same_seed = False
        for seat in filter(None, self.progress.seats):
            seat.wants_rematch = False

    def _set_next(self, change: inputs.SetNext, at: int, report: Report) -> None:
        self.progress.next = change.room

    def _offer_seat(self, change: inputs.OfferSeat, at: int, report: Report) -> None:
        seat = self.seat(change.seat)
        seat.transfer, seat.transfer_ends_at = change.code, change.ends_at

    def _replace_token(self, change: inputs.ReplaceToken, at: int, report: Report) -> None:
        seat = self.seat(change.seat)
        seat.token, seat.transfer = change.token, None
        if self.setup.owned and change.seat == 0:
            self.progress.host = change.token  # or the old device could still delete the room

    def _begin_daily(self, change: inputs.BeginDaily, at: int, report: Report) -> None:
        self._require_playing()
        if self.setup.timing == "lasting":
            self._age(inputs.Age(), at, report)
        self.game.begin_daily(change.seat, change.day, Rng(change.seed), report)

    def _invite(self, change: inputs.Invite, at: int, report: Report) -> None:
        self._require_playing()
        seats, needed = self.progress.seats, self.setup.needed_seats
        if not (
            most := max(self.game.traits(self.game.options).most_guests, self.setup.spare_seats)
        ):
            raise bad_request("this room has no seats for guests")
        self.progress.password = change.password or ""
        if change.password is None:
            while seats[-1] is None:
                seats.pop()
        elif None not in seats and len(seats) < needed + most:
            seats.append(None)
            self.game.expect_seats(len(seats))

    def _amend(self, change: inputs.Amend, at: int, report: Report) -> None:
        report.ops += change.ops

    _HANDLERS: ClassVar[dict[type, Callable[..., bool | None]]] = {
        inputs.Act: _act,
        inputs.Tick: _tick,
        inputs.Age: _age,
        inputs.Sit: _sit,
        inputs.Leave: _leave,
        inputs.Abort: _abort,
        inputs.Eject: _eject,
        inputs.TimeOut: _time_out,
        inputs.NoShow: _no_show,
        inputs.Forfeit: _forfeit,
        inputs.Stop: _stop,
        inputs.Control: _control,
        inputs.SetAway: _set_away,
        inputs.AskRematch: _ask_rematch,
        inputs.AskSameSeed: _ask_same_seed,
        inputs.DropRematch: _drop_rematch,
        inputs.SetNext: _set_next,
        inputs.OfferSeat: _offer_seat,
        inputs.ReplaceToken: _replace_token,
        inputs.BeginDaily: _begin_daily,
        inputs.Invite: _invite,
        inputs.Amend: _amend,
    }
