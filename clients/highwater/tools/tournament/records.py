"""What is kept of a tournament: how it was set up, and each finished match."""

import attrs

from highwater.runner.faults import Fault
from highwater_games.tournaments import Format, GameResult, Lineup, Match, Pairing
from highwater_protocol.values import Map


@attrs.frozen
class TournamentSetup:
    """All that decides the results. A run resumes only under the same."""

    game: str
    lineup: Lineup
    format: Format
    rounds: int
    seed: str
    options: Map
    move_s: float
    bank_s: float
    load_s: float
    memory_mib: int
    files: dict[str, str]
    """The digest of each bot and helper."""
    names: list[str]
    """The bots'."""
    python_files_only: bool = False
    """It began under version 1 of the state file."""


@attrs.frozen
class GameRecord:
    """Its lists are by side. A side is a seat, or in a game of teams all the seats of a team."""

    ranks: list[int]
    scores: list[int]
    reason: str
    ending: str
    moves: list[int]
    """How many actions the game accepted."""
    faults: list[Fault | None]

    def result(self) -> GameResult:
        forfeits = [fault is not None for fault in self.faults]
        return GameResult.ranked(self.ranks, self.scores, forfeits)


@attrs.frozen
class MatchRecord:
    pairing: Pairing
    games: list[GameRecord]
    """In game `n`, the sides are those of `pairing.seats(n)`."""
    replays: str = attrs.field(repr=False)
    """Those of all its games, from `pack_replays`, with everything shown."""

    def match(self, lineup: Lineup) -> Match:
        return Match(self.pairing, [game.result() for game in self.games], lineup)

    def games_of(self, name: str) -> list[tuple[GameRecord, int]]:
        """Each game, with the side that this bot played in it."""
        return [(game, self.pairing.seats(n).index(name)) for n, game in enumerate(self.games)]
