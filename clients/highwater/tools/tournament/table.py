"""Playing one match and packing its replays. This is what a worker process does."""

import contextlib

import attrs

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.offline import Played, play_game
from highwater.runner.players import Seating
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.workspace import Prepared
from highwater.tools.packed_replays import Transcript, pack_replays
from highwater.tools.tournament.records import GameRecord, MatchRecord, TournamentSetup
from highwater_games.result import ranks_of
from highwater_games.tournaments import Pairing
from highwater_protocol.rest import ClockSetting


@attrs.frozen
class Entrant:
    name: str
    bot: Prepared
    unloadable: Fault | None
    """Why it is not worth starting again."""


@attrs.frozen
class MatchJob:
    setup: TournamentSetup
    pairing: Pairing
    entrants: tuple[Entrant, ...]
    sides: list[list[int]]
    """The seats of each side."""


def play_match(job: MatchJob) -> MatchRecord:
    setup, games, transcripts = job.setup, [], []
    with contextlib.ExitStack() as stack:
        # Partners are separate processes, so that they know only what the rules let them.
        copies = range(max(map(len, job.sides)))
        crews = [
            [stack.enter_context(_Seated(each, setup)) for _ in copies] for each in job.entrants
        ]
        for shift in setup.lineup.shifts:
            seated = {
                seat: player
                for seats, crew in zip(job.sides, crews[shift:] + crews[:shift], strict=True)
                for seat, player in zip(seats, crew, strict=False)
            }
            played = play_game(
                *(seated[seat] for seat in sorted(seated)),
                game=setup.game,
                options=setup.options,
                seed=job.pairing.seed(setup.seed, setup.lineup, shift),
                clock=ClockSetting(setup.move_s, setup.bank_s),
                record=True,
            )
            transcripts.append(Transcript.of(played.replay or b""))
            games.append(_by_side(played, transcripts[-1].movers(), job.sides))
    return MatchRecord(job.pairing, games, pack_replays(transcripts, slow_ms=setup.move_s * 1000))


class _Seated(ProcessPlayer):
    def __init__(self, entrant: Entrant, setup: TournamentSetup) -> None:
        limits = ProcessLimits(setup.load_s, setup.memory_mib)
        super().__init__(entrant.bot, limits, name=entrant.name)
        self._unloadable = entrant.unloadable

    def begin(self, seating: Seating) -> None:
        if self._unloadable:
            raise BotFailed(self._unloadable)
        super().begin(seating)


def _by_side(played: Played, movers: list[int], sides: list[list[int]]) -> GameRecord:
    result, ranks = played.result, ranks_of(played.result)
    return GameRecord(
        ranks=[min(ranks[seat] for seat in side) for side in sides],
        scores=[sum(result.scores[seat] for seat in side) for side in sides],
        reason=result.reason,
        ending=result.text,
        moves=[sum(map(movers.count, side)) for side in sides],
        faults=[next(filter(None, (played.faults[s] for s in side)), None) for side in sides],
    )
