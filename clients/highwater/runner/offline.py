"""Playing one game between bots, with no server."""

import contextlib
import math
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from highwater.runner.faults import BotFailed, Fault, illegal
from highwater.runner.journal import Journal
from highwater.runner.players import FilePlayer, LocalPlayer, Player, Prompt, Seating
from highwater.runner.process import ProcessPlayer
from highwater.runner.referee import Referee
from highwater.runner.sources import Source
from highwater.runner.workspace import Workspace
from highwater_games import IllegalAction, Result
from highwater_games.botkit.house import Move
from highwater_games.botkit.turn import seed_for_bot
from highwater_games.engine.clock import MoveClock
from highwater_games.engine.inputs import Forfeit, Stop
from highwater_protocol.codec import pack, unpack
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import ClockSetting
from highwater_protocol.thoughts import clipped
from highwater_protocol.values import Map, printable

MAX_ROUNDS = 10_000
"""A game without turns may have no end. Its bots are asked this often."""
MAX_LASTING_ROUNDS = 500
"""A lasting game never ends, so each one takes them all."""

_NAME_LENGTH = 32


@attrs.frozen
class Played:
    """One finished game. Its sequences are by seat."""

    seed: int | str
    result: Result
    moves: tuple[int, ...]
    thinking_s: tuple[float, ...]
    faults: tuple[Fault | None, ...]
    replay: bytes | None = attrs.field(repr=False)
    actions: tuple[tuple[int, Any], ...] = attrs.field(default=(), repr=False)
    """Each answer that the game accepted, in order, after its seat."""

    @property
    def legal_moves(self) -> tuple[int, ...]:
        """A bot with none has shown nothing, even if it won because its opponent failed first."""
        seats = [seat for seat, _ in self.actions]
        return tuple(map(seats.count, range(len(self.moves))))


def play_game(
    *bots: Player | Path | str | Move,
    game: str = DEFAULT_GAME,
    options: Map | None = None,
    seed: int | str = 0,
    clock: ClockSetting | None = None,
    record: bool = False,
) -> Played:
    """Play a game, with one bot for each seat. A bot that fails forfeits, and nothing is raised.

    A bot is a `move` function, a house bot's name, a `Path`, or a `Player`, which is left open for
    further games. Python runs in this process, where it cannot be stopped when its time runs out.
    """
    with contextlib.ExitStack() as stack:
        players = [_player(bot, stack) for bot in bots]
        referee = Referee(game, options or {}, seed, [player.name for player in players])
        # Nobody is away sending a link, so the first move is timed like any other.
        timer = MoveClock.of(clock, len(players), first_move_free=False) if clock else None
        actions: list[tuple[int, Any]] = []
        seats = [_Seat(referee, n, player, timer, actions) for n, player in enumerate(players)]
        for seat in seats:
            seat.begin(seed, record=record)
        if record:
            referee.start_recording([_shown_name(player) for player in players])
        _forfeit(referee, seats)
        _play(referee, seats)
        result = referee.engine.result()
        assert result is not None
        for player in players:
            player.end(result.view())
    return Played(
        seed,
        result,
        tuple(seat.moves for seat in seats),
        tuple(seat.thinking_s for seat in seats),
        tuple(seat.fault for seat in seats),
        referee.replay(),
        tuple(actions),
    )


def _player(bot: Player | Path | str | Move, stack: contextlib.ExitStack) -> Player:
    if isinstance(bot, Player):
        return bot
    if not isinstance(bot, Path):
        return stack.enter_context(LocalPlayer(bot))
    prepared = stack.enter_context(Workspace()).prepare(bot)
    if isinstance(source := prepared.found, Source) and source.file:
        started_in = Path.cwd() if source.is_loose else None
        return stack.enter_context(FilePlayer(source.file, started_in, prepared.name))
    return stack.enter_context(ProcessPlayer(prepared, on_output=_print_to_stderr))


def _print_to_stderr(chunk: bytes) -> None:
    print(chunk.decode(errors="replace"), end="", file=sys.stderr)


def _shown_name(player: Player) -> str | None:
    return player.shown_name and printable(player.shown_name).strip()[:_NAME_LENGTH]


class _Seat:
    def __init__(
        self,
        referee: Referee,
        number: int,
        player: Player,
        clock: MoveClock | None,
        actions: list[tuple[int, Any]],
    ) -> None:
        self.player, self._referee, self.number = player, referee, number
        self._clock, self._actions = clock, actions
        self.moves, self.thinking_s = 0, 0.0
        self.fault: Fault | None = None
        self._journal: Journal | None = None

    def begin(self, seed: int | str, *, record: bool) -> None:
        referee, own_seed = self._referee, seed_for_bot(seed, self.number)
        self._journal = Journal(self.number) if record else None
        try:
            self.player.begin(
                Seating(referee.rules.name, referee.options, self.number, own_seed, record)
            )
        except BotFailed as failure:
            self.fault = failure.fault
            if self._journal:
                referee.keep_thought(self._journal.entry(self.player.thought, 0, self.fault))

    def play(self, *, is_awaited: bool) -> Any:
        referee, number, action, thought = self._referee, self.number, None, None
        legal = pack(referee.rules.legal_for(number) or ()) if is_awaited else None
        before_s = self.thinking_s
        try:
            try:
                action = self._think(Prompt(self._packed_state, legal))
            finally:
                thought = self._journal and self._keep_thought(self._journal, before_s, legal)
            referee.act(number, action)
            self._actions.append((number, action))
        except (BotFailed, IllegalAction) as error:
            fault = error.fault if isinstance(error, BotFailed) else illegal(action, error.message)
            self.fault = attrs.evolve(fault, board=str(referee.turn(number)))
            if self._journal:
                thought = thought or referee.keep_thought({"seat": number})
                thought["fault"] = clipped(fault.message)
        return action

    def _packed_state(self) -> bytes:
        return pack(self._referee.state(self.number))

    def _think(self, prompt: Prompt) -> Any:
        player, clock, before = self.player, self._clock, self.thinking_s
        allowed = clock.allowed_ms(self.number) / 1000 if clock else math.inf
        self.moves += 1
        began = time.perf_counter()
        try:
            action = player.move(prompt, allowed)
        finally:
            spent = time.perf_counter() - began - player.startup_s
            self.thinking_s += spent
        if spent > allowed:
            raise BotFailed(Fault("timeout", "ran out of time"))
        if clock:  # by totals, so that moves of less than a millisecond add up
            clock.charge(self.number, int(self.thinking_s * 1000) - int(before * 1000))
        return action

    def _keep_thought(self, journal: Journal, before_s: float, legal: bytes | None) -> Map | None:
        said = self.player.thought
        thought = journal.entry(said, self.thinking_s - before_s)
        if not (said or self._clock):
            del thought["ms"]  # so that the same untimed game gives the same bytes
        if legal and self._referee.engine.setup.per_seat:
            thought["legal"] = unpack(legal)
        return self._referee.keep_thought(thought) if len(thought) > 1 else None


def _play(referee: Referee, seats: Sequence[_Seat]) -> None:
    rounds, engine = 0, referee.engine
    most = MAX_LASTING_ROUNDS if referee.traits.timing == "lasting" else MAX_ROUNDS
    while not referee.is_over:
        if awaited := engine.waiting():
            for number in awaited:
                if number == awaited[0] or number in engine.waiting():  # a move may have changed it
                    _ask(referee, seats[number], is_awaited=True)
        elif rounds < most:
            actions = [_ask(referee, seat) for seat in seats if not (seat.fault or referee.is_over)]
            referee.pass_time(waiting=all(action is None for action in actions))
            rounds += 1
        else:
            referee.apply(Stop("move_limit", f"Stopped after {most:,} moves."))


def _ask(referee: Referee, seat: _Seat, *, is_awaited: bool = False) -> Any:
    action = seat.play(is_awaited=is_awaited)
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
