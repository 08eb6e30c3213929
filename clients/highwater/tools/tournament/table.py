"""Playing one match. This is what a worker process does."""

import contextlib
from pathlib import Path
from typing import Any

import attrs

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.offline import play_game
from highwater.runner.players import Player, Seating
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.tools.tournament.records import GameRecord, MatchRecord, TournamentSetup
from highwater_games.tournaments import Pairing
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import ClockSetting


@attrs.frozen
class Entrant:
    name: str
    path: Path
    unloadable: Fault | None
    """Why it is not worth starting again."""


@attrs.frozen
class MatchJob:
    setup: TournamentSetup
    pairing: Pairing
    seed: str
    entrants: tuple[Entrant, ...]


def play_match(job: MatchJob) -> MatchRecord:
    setup = job.setup
    with contextlib.ExitStack() as stack:
        players = [stack.enter_context(_Seated(entrant, setup)) for entrant in job.entrants]
        games = [_play(job, players), _play(job, players[::-1])]
    return MatchRecord(job.pairing, games)


class _Seated(Player):
    """An entrant in its own process. Its answers are all that a replay needs."""

    def __init__(self, entrant: Entrant, setup: TournamentSetup) -> None:
        self.name, self._unloadable = entrant.name, entrant.unloadable
        self._bot = ProcessPlayer(entrant.path, ProcessLimits(setup.load_s, setup.memory_mib))
        self.answers: list[Any] = []

    def begin(self, seating: Seating) -> None:
        if self._unloadable:
            raise BotFailed(self._unloadable)
        self._bot.begin(seating)

    def move(self, state: bytes, time_left: float) -> Any:
        self.answers.append(None)  # stays None if it fails
        self.answers[-1] = self._bot.move(state, time_left)
        return self.answers[-1]

    def close(self) -> None:
        self._bot.close()


def _play(job: MatchJob, players: list[_Seated]) -> GameRecord:
    setup, answers = job.setup, list[Any]()
    for player in players:
        player.answers = answers
    clock = ClockSetting(setup.move_s, setup.bank_s)
    played = play_game(
        *players, game=DEFAULT_GAME, options=setup.options, seed=job.seed, clock=clock
    )
    # The last answer of a forfeited game was missing, late or illegal.
    moves = "".join(way[0] for way in (answers[:-1] if any(played.faults) else answers))
    result = played.result
    return GameRecord(
        result.winner, list(result.scores), result.reason, result.text, moves, list(played.faults)
    )
