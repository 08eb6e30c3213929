"""Playing one game between bots, with no server."""

import contextlib
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from highwater.runner.faults import BotFailed, Fault, illegal
from highwater.runner.players import LocalPlayer, Player, Seating
from highwater.runner.referee import Referee
from highwater_games import IllegalAction, Result
from highwater_games.botkit.house import Move
from highwater_games.botkit.turn import seed_for_bot
from highwater_games.engine.clock import MoveClock
from highwater_games.engine.inputs import Forfeit, Stop
from highwater_protocol.codec import pack
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import ClockSetting
from highwater_protocol.values import Map, printable

MAX_ROUNDS = 10_000
"""A game without turns may have no end. Its bots are asked this often."""
MAX_LASTING_ROUNDS = 500
"""A lasting game never ends, so each one takes them all."""


@attrs.frozen
class Played:
    """One finished game. Its sequences are by seat."""

    seed: int | str
    result: Result
    moves: tuple[int, ...]
    thinking_s: tuple[float, ...]
    faults: tuple[Fault | None, ...]
    replay: bytes | None = attrs.field(repr=False)


def play_game(
    *bots: Player | Path | str | Move,
    game: str = DEFAULT_GAME,
    options: Map | None = None,
    seed: int | str = 0,
    clock: ClockSetting | None = None,
    record: bool = False,
) -> Played:
    """Play a game, with one bot for each seat. A bot that fails forfeits, and nothing is raised.

    A bot is a `move` function, a house bot's name, the `Path` of a file, or a `Player`, which is
    left open for further games. Only a `ProcessPlayer` can be stopped when its time runs out.
    """
    with contextlib.ExitStack() as stack:
        players = [
            bot if isinstance(bot, Player) else stack.enter_context(LocalPlayer(bot))
            for bot in bots
        ]
        referee = Referee(game, options or {}, seed, [p.name for p in players], record=record)
        # Nobody is away sending a link, so the first move is timed like any other.
        timer = MoveClock.of(clock, len(players), first_move_free=False) if clock else None
        seats = [_Seat(referee, number, player, timer) for number, player in enumerate(players)]
        for seat in seats:
            seat.begin(seed)
        _forfeit(referee, seats)
        _play(referee, seats)
    result = referee.engine.result()
    assert result is not None
    return Played(
        seed,
        result,
        tuple(seat.moves for seat in seats),
        tuple(seat.thinking_s for seat in seats),
        tuple(seat.fault for seat in seats),
        referee.replay(),
    )


class _Seat:
    def __init__(
        self, referee: Referee, number: int, player: Player, clock: MoveClock | None
    ) -> None:
        self.player, self._referee, self.number = player, referee, number
        self._clock = clock
        self.moves, self.thinking_s = 0, 0.0
        self.fault: Fault | None = None

    def begin(self, seed: int | str) -> None:
        referee, own_seed = self._referee, seed_for_bot(seed, self.number)
        try:
            self.player.begin(Seating(referee.rules.name, referee.options, self.number, own_seed))
        except BotFailed as failure:
            self.fault = failure.fault

    def play(self) -> Any:
        action = None
        try:
            action = self._think()
            self._referee.act(self.number, action)
        except (BotFailed, IllegalAction) as error:
            fault = error.fault if isinstance(error, BotFailed) else illegal(action, error.message)
            self.fault = attrs.evolve(fault, board=str(self._referee.turn(self.number)))
        return action

    def _think(self) -> Any:
        state, clock = pack(self._referee.state(self.number)), self._clock
        allowed = clock.allowed_ms(self.number) / 1000 if clock else math.inf
        self.moves += 1
        began = time.perf_counter()
        action = self.player.move(state, allowed)
        spent = time.perf_counter() - began
        before, self.thinking_s = self.thinking_s, self.thinking_s + spent
        if spent > allowed:
            raise BotFailed(Fault("timeout", "ran out of time"))
        if clock:  # by totals, so that moves of less than a millisecond add up
            clock.charge(self.number, int(self.thinking_s * 1000) - int(before * 1000))
        return action


def _play(referee: Referee, seats: Sequence[_Seat]) -> None:
    rounds, engine = 0, referee.engine
    most = MAX_LASTING_ROUNDS if referee.traits.timing == "lasting" else MAX_ROUNDS
    while not referee.is_over:
        if awaited := engine.waiting():
            for number in awaited:
                if number == awaited[0] or number in engine.waiting():  # a move may have changed it
                    _ask(referee, seats[number])
        elif rounds < most:
            actions = [_ask(referee, seat) for seat in seats if not (seat.fault or referee.is_over)]
            referee.pass_time(waiting=all(action is None for action in actions))
            rounds += 1
        else:
            referee.apply(Stop("move_limit", f"Stopped after {most:,} moves."))


def _ask(referee: Referee, seat: _Seat) -> Any:
    action = seat.play()
    if seat.fault:
        _forfeit(referee, [seat])
    return action


def _forfeit(referee: Referee, seats: Sequence[_Seat]) -> None:
    """Those of the seats that have a fault drop out together."""
    failed = [(seat, seat.fault) for seat in seats if seat.fault]
    if failed and not referee.is_over:
        reason = "timeout" if failed[0][1].kind == "timeout" else "forfeit"
        text = printable("; ".join(f"{seat.player.name} {fault.message}" for seat, fault in failed))
        referee.apply(Forfeit([seat.number for seat, _ in failed], reason, f"{text}."))
