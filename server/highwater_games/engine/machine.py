"""A room as a pure state machine: an input and its time go in, and a refused one changes nothing.

waiting --(every needed seat is taken)--> playing --(a result, forfeit or stop)--> finished
"""

from collections.abc import Callable, Sequence
from typing import Self

from highwater_games.engine import endings, inputs, play, rematches, seating
from highwater_games.engine.clock import MoveClock
from highwater_games.engine.progress import Progress
from highwater_games.engine.room_state import RoomState
from highwater_games.engine.seat import Seat
from highwater_games.engine.setup import RoomSetup
from highwater_games.report import SILENT, Report
from highwater_games.running import AnyGame

_HANDLERS: dict[type, Callable[..., bool | None]] = {
    inputs.Act: play.act,
    inputs.Tick: play.tick,
    inputs.Age: play.age,
    inputs.Sit: seating.sit,
    inputs.Leave: seating.leave,
    inputs.Abort: endings.abort,
    inputs.Eject: seating.eject,
    inputs.TimeOut: endings.time_out,
    inputs.NoShow: endings.no_show,
    inputs.Forfeit: endings.forfeit,
    inputs.Stop: endings.stop,
    inputs.Control: play.control,
    inputs.SetAway: play.set_away,
    inputs.AskRematch: rematches.ask_rematch,
    inputs.AskSameSeed: rematches.ask_same_seed,
    inputs.DropRematch: rematches.drop_rematch,
    inputs.SetNext: rematches.set_next,
    inputs.OfferSeat: seating.offer_seat,
    inputs.ReplaceToken: seating.replace_token,
    inputs.BeginDaily: play.begin_daily,
    inputs.Invite: seating.invite,
    inputs.Amend: play.amend,
}
"""A handler returns true if the diff must carry the clock."""


class Engine(RoomState):
    __slots__ = ()

    @classmethod
    def new(cls, setup: RoomSetup, game: AnyGame, seated: Sequence[Seat], at: int) -> Self:
        empty = [None] * (setup.needed_seats + setup.spare_seats - len(seated))
        progress = Progress([*seated, *empty], changed_at=at)
        if setup.clock is not None:
            progress.clock = MoveClock.of(setup.clock, setup.needed_seats)
        if setup.pace is not None:
            progress.steps_per_s, progress.paused = setup.pace.steps_per_s, setup.pace.paused
        engine = cls(setup, progress, game)
        engine.begin_if_seated(at)
        if game.result is not None:
            engine.finish(game.result, SILENT)
        engine._waiting = engine.ask_who_must_act()
        return engine

    @classmethod
    def offline(cls, game: AnyGame, seed: int | str, names: Sequence[str] | None = None) -> Self:
        """With a bot in each needed seat, at time 0."""
        setup = RoomSetup.of(game, seed, spare_seats=0)
        names = names or [f"seat {seat}" for seat in range(setup.needed_seats)]
        return cls.new(setup, game, [Seat(name, bot=True, token="") for name in names], 0)

    def apply(self, change: inputs.Input, at: int, report: Report) -> bool:
        """Returns whether viewers need a new reading of the clock."""
        progress = self.progress
        clock_changed = _HANDLERS[type(change)](self, change, at, report)
        if self.game.result is not None and progress.result is None:
            self.finish(self.game.result, report)
        self._waiting = self.ask_who_must_act()
        progress.seq += 1
        progress.changed_at = at
        return clock_changed is True
