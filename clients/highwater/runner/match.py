"""Many games between the same bots, each board from every seat, and what they add up to."""

import functools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import attrs

from highwater.runner.offline import Played, play_game
from highwater.runner.players import LocalPlayer, Player, name_of
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.tools import statistics
from highwater.tools.parallel import ordered_map
from highwater_protocol.rest import ClockSetting
from highwater_protocol.values import Map


@attrs.frozen
class Match:
    bots: tuple[Path | str, ...]
    game: str
    options: Map
    seed: int | str
    clock: ClockSetting | None
    limits: ProcessLimits | None
    """None runs the bots' files in the runner's own process."""
    record: bool = False

    @property
    def names(self) -> list[str]:
        names = [name_of(bot) for bot in self.bots]
        return [f"{n} {i}" if names.count(n) > 1 else n for i, n in enumerate(names, 1)]


class Game(NamedTuple):
    number: int
    """From 1."""
    seats: list[int]
    """Where each of the match's bots sat."""
    played: Played


@contextmanager
def playing(match: Match, numbers: Sequence[int], jobs: int | None) -> Iterator[Iterator[Game]]:
    """The games in order. Each depends on its number alone, not on who else played what."""
    try:
        with ordered_map(functools.partial(_play, match), numbers, jobs) as games:
            yield games
    finally:
        while _players:
            _players.pop().close()


_players: list[Player] = []
"""This process's players, which last the whole match so that each bot is imported once."""


def _play(match: Match, number: int) -> Game:
    if not _players:
        _players.extend(map(functools.partial(_player, match.limits), match.bots, match.names))
    board, shift = divmod(number - 1, len(_players))
    played = play_game(
        *_players[shift:],
        *_players[:shift],
        game=match.game,
        options=match.options,
        seed=f"{match.seed}-{board + 1}",
        clock=match.clock,
        record=match.record,
    )
    return Game(number, [(bot - shift) % len(_players) for bot in range(len(_players))], played)


def _player(limits: ProcessLimits | None, bot: Path | str, name: str) -> Player:
    if limits is None or isinstance(bot, str):
        return LocalPlayer(bot, name)
    return ProcessPlayer(bot, limits, name=name, on_output=functools.partial(os.write, 2))


@attrs.define
class Record:
    """One bot's side of a match."""

    name: str
    outcomes: Counter[str | None] = attrs.Factory(Counter)
    scores: Counter[int] = attrs.Factory(Counter)
    faults: Counter[str] = attrs.Factory(Counter)
    moves: int = 0
    thinking_s: float = 0

    @property
    def ms_per_move(self) -> float:
        return 1000 * self.thinking_s / max(self.moves, 1)

    def share(self) -> statistics.Estimate:
        """Of the games, with a draw as half a win."""
        won = self.outcomes["win"] + self.outcomes["draw"] / 2
        return statistics.share(won, self.outcomes.total())


class Tally:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.records = [Record(name) for name in match.names]
        self.endings: Counter[str] = Counter()
        self.draws = 0

    @property
    def games(self) -> int:
        return self.endings.total()

    def add(self, game: Game) -> None:
        played = game.played
        self.endings[played.result.reason] += 1
        self.draws += "draw" in played.result.outcomes
        for record, seat in zip(self.records, game.seats, strict=True):
            record.outcomes[played.result.outcomes[seat]] += 1
            record.scores[played.result.scores[seat]] += 1
            record.moves += played.moves[seat]
            record.thinking_s += played.thinking_s[seat]
            if fault := played.faults[seat]:
                record.faults[fault.kind] += 1

    def to_json(self) -> Map:
        records = self.records
        return {
            "version": 1,
            "game": self.match.game,
            "seed": self.match.seed,
            "bots": self.match.names,
            "games": self.games,
            "wins": [record.outcomes["win"] for record in records],
            "draws": self.draws,
            "losses": [record.outcomes["loss"] for record in records],
            "share": [record.share().value for record in records],
            "interval": [record.share().interval() for record in records],
            "mean_score": [statistics.mean(record.scores).value for record in records],
            "ms_per_move": [round(record.ms_per_move, 3) for record in records],
            "faults": [dict(record.faults) for record in records],
            "endings": dict(self.endings.most_common()),
        }
