"""What is kept of a grading: the games that everyone is set, and how each bot did in them."""

from collections import Counter

import attrs

from highwater.runner.faults import Fault
from highwater.tools import statistics
from highwater.tools.submissions.reading import Entry
from highwater_protocol.values import Map


@attrs.frozen
class Board:
    name: str
    text: str = attrs.field(repr=False)


@attrs.frozen
class GradingSetup:
    game: str
    options: Map
    seed: str
    games: int
    """For each opponent on each board."""
    move_s: float
    bank_s: float
    load_s: float
    memory_mib: int


@attrs.frozen
class GradedGame:
    """One game, from the student's side."""

    number: int
    """As `highwater match --only` counts."""
    seed: str
    board: str | None
    opponent: str | None
    seats: list[int]
    score: int
    outcome: str | None
    moves: int
    """Those that the game accepted."""
    asked: int
    time_s: float
    ending: str
    fault: Fault | None
    opponent_fault: str | None
    replay: str = attrs.field(repr=False)
    """From `zipped_replay`, without the opponent's thoughts."""

    def row(self) -> Map:
        return {
            "number": self.number,
            "seed": self.seed,
            "board": self.board,
            "opponent": self.opponent,
            "seat": self.seats[0],
            "score": self.score,
            "outcome": self.outcome,
            "moves": self.moves,
            "time_s": round(self.time_s, 4),
            "ending": self.ending,
            "fault": self.fault and self.fault.message,
            "opponent_fault": self.opponent_fault,
        }


@attrs.frozen
class Graded:
    """An entry, with its games if it could be played."""

    entry: Entry
    games: list[GradedGame]

    def score(self) -> statistics.Estimate:
        return statistics.mean(game.score for game in self.games)

    def row(self) -> Map:
        entry, games = self.entry, self.games
        outcomes = Counter(game.outcome for game in games)
        faults = Counter(game.fault.message for game in games if game.fault)
        won = outcomes["win"] + outcomes["draw"] / 2
        share = statistics.share(won, len(games)) if any(outcomes) else None
        asked = sum(game.asked for game in games)
        time_s = sum(game.time_s for game in games)
        return {
            "name": entry.name,
            "id": entry.student_id or None,
            "late": entry.is_late,
            "played": len(games),
            "mean_score": round(self.score().value, 2) if games else None,
            "interval": _rounded(self.score(), 2) if games else None,
            "wins": outcomes["win"],
            "draws": outcomes["draw"],
            "losses": outcomes["loss"],
            "share": share and round(share.value, 4),
            "share_interval": share and _rounded(share, 4),
            "moves": sum(game.moves for game in games),
            "ms_per_move": round(1000 * time_s / asked, 2) if asked else None,
            "faults": faults.total(),
            "problem": entry.problem or next((text for text, _ in faults.most_common()), None),
            "handed_in": entry.handed_in,
        }


def _rounded(estimate: statistics.Estimate, digits: int) -> list[float] | None:
    ends = estimate.interval()
    return ends and [round(end, digits) for end in ends]
