"""Playing a few of one student's games. This is what a worker process does."""

import contextlib
import hashlib
import json

import attrs

from highwater.runner.faults import Fault
from highwater.runner.offline import Played, play_game
from highwater.runner.players import LocalPlayer, Player
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.workspace import Prepared
from highwater.tools.grade.records import Board, GradedGame, GradingSetup
from highwater.tools.packed_replays import zipped_replay
from highwater_protocol.rest import ClockSetting


@attrs.frozen
class Contestant:
    name: str
    digest: str


@attrs.frozen
class Batch:
    """All that decides the results of some games."""

    setup: GradingSetup
    student: Contestant
    opponent: Contestant | None
    board: Board | None
    sides: list[list[int]]
    numbers: list[int]

    @property
    def key(self) -> str:
        # Asking for more games keeps those that have been played.
        deciding = attrs.asdict(attrs.evolve(self, setup=attrs.evolve(self.setup, games=0)))
        return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()


def play_batch(batch: Batch, bot: Prepared, opponent: Prepared | str | None) -> list[GradedGame]:
    setup, sides, games = batch.setup, batch.sides, []
    limits = ProcessLimits(setup.load_s, setup.memory_mib)
    with contextlib.ExitStack() as stack:

        def crew(who: Prepared | str, name: str) -> list[Player]:
            """Partners are separate, so that they know only what the rules let them."""
            return [
                stack.enter_context(
                    LocalPlayer(who)
                    if isinstance(who, str)
                    else ProcessPlayer(who, limits, name=name)
                )
                for _ in range(max(map(len, sides)))
            ]

        crews = [crew(bot, batch.student.name)]
        if opponent and batch.opponent:
            crews += [crew(opponent, batch.opponent.name) for _ in sides[1:]]
        for number in batch.numbers:
            # The seeds and seats of `highwater match`, so that a student can repeat a game.
            deal, shift = divmod(number - 1, len(sides))
            seated = {
                seat: player
                for seats, players in zip(sides, crews[shift:] + crews[:shift], strict=True)
                for seat, player in zip(seats, players, strict=False)
            }
            played = play_game(
                *(seated[seat] for seat in sorted(seated)),
                game=setup.game,
                options=setup.options | ({"board": batch.board.text} if batch.board else {}),
                seed=f"{setup.seed}-{deal + 1}",
                clock=ClockSetting(setup.move_s, setup.bank_s),
                record=True,
            )
            games.append(_graded(batch, number, sides[-shift], played))
            if (fault := games[-1].fault) and not fault.board:
                # It failed before any move. If it hung there, each game would wait for it again.
                crews[0] = crew(Prepared(bot.name, fault), batch.student.name)
    return games


def _graded(batch: Batch, number: int, seats: list[int], played: Played) -> GradedGame:
    def first_fault(*, own: bool) -> Fault | None:
        return next((f for s, f in enumerate(played.faults) if f and (s in seats) == own), None)

    result, fault, theirs = played.result, first_fault(own=True), first_fault(own=False)
    return GradedGame(
        number=number,
        seed=str(played.seed),
        board=batch.board.name if batch.board else None,
        opponent=batch.opponent.name if batch.opponent else None,
        seats=seats,
        score=sum(result.scores[seat] for seat in seats),
        outcome="loss" if fault else result.outcomes[seats[0]],
        moves=sum(played.legal_moves[seat] for seat in seats),
        asked=sum(played.moves[seat] for seat in seats),
        time_s=sum(played.thinking_s[seat] for seat in seats),
        ending=result.text,
        fault=fault,
        opponent_fault=theirs.message if theirs else None,
        replay=zipped_replay(played.replay or b"", thoughts_of=seats),
    )
