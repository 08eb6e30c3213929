"""What is kept of a tournament: how it was set up, and each finished match."""

import attrs

from highwater.runner.faults import Fault
from highwater_games.tournaments import Format, GameResult, Match, Pairing
from highwater_protocol.values import Map


@attrs.frozen
class TournamentSetup:
    """All that decides the results. A run resumes only under the same."""

    format: Format
    rounds: int
    seed: str
    options: Map
    move_s: float
    bank_s: float
    load_s: float
    memory_mib: int
    files: dict[str, str]
    """Each Python file's digest."""


@attrs.frozen
class GameRecord:
    """Its lists are by seat."""

    winner: int | None
    scores: list[int]
    reason: str
    ending: str
    moves: str
    """The first letter of each direction taken, the seats alternating."""
    faults: list[Fault | None]

    def result(self) -> GameResult:
        return GameResult(self.winner, self.scores, [fault is not None for fault in self.faults])


@attrs.frozen
class MatchRecord:
    pairing: Pairing
    games: list[GameRecord]
    board: Map | None = None
    """Only the first release wrote this. The seed and the options give the same board."""

    def match(self) -> Match:
        return Match(self.pairing, [game.result() for game in self.games])

    def faults_of(self, name: str) -> list[Fault | None]:
        """For each game."""
        return [
            game.faults[self.pairing.seats(number).index(name)]
            for number, game in enumerate(self.games)
        ]
