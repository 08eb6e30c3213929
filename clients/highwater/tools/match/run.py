"""Many games between the same bots, each board from every seat, and what they add up to."""

import functools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import attrs

from highwater.runner.offline import Played, play_game
from highwater.runner.players import LocalPlayer, Player
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.workspace import Prepared
from highwater.tools import statistics
from highwater.tools.parallel import ordered_map
from highwater_protocol.rest import ClockSetting
from highwater_protocol.values import Map


@attrs.frozen
class MatchSettings:
    bots: tuple[Prepared | str, ...]
    """A string is a house bot's name."""
    game: str
    options: Map
    seed: int | str
    clock: ClockSetting | None
    limits: ProcessLimits
    record: bool = False

    @property
    def names(self) -> list[str]:
        names = [bot if isinstance(bot, str) else bot.name for bot in self.bots]
        return [f"{n} {i}" if names.count(n) > 1 else n for i, n in enumerate(names, 1)]


class NumberedGame(NamedTuple):
    number: int
    """From 1."""
    seats: list[int]
    """Where each of the match's bots sat."""
    played: Played

    def row(self) -> Map:
        """Its lists are by bot. It has no times, so that a seed gives the same rows."""
        played, result = self.played, self.played.result
        by_seat: dict[str, Sequence[object]] = {
            "scores": result.scores,
            "outcomes": result.outcomes,
            "moves": played.moves,
            "faults": [fault and fault.kind for fault in played.faults],
        }
        return {
            "number": self.number,
            "seed": played.seed,
            "ending": result.reason,
            "seats": self.seats,
            **{name: [values[seat] for seat in self.seats] for name, values in by_seat.items()},
        }


@contextmanager
def playing(
    match: MatchSettings, numbers: Sequence[int], jobs: int | None
) -> Iterator[Iterator[NumberedGame]]:
    """The games in order. Each depends on its number alone, not on who else played what."""
    try:
        with ordered_map(functools.partial(_play, match), numbers, jobs) as games:
            yield games
    finally:
        while _players:
            _players.pop().close()


_players: list[Player] = []
"""This process's players, which last the whole match so that each bot is imported once."""


def _play(match: MatchSettings, number: int) -> NumberedGame:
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
    return NumberedGame(
        number, [(bot - shift) % len(_players) for bot in range(len(_players))], played
    )


def _player(limits: ProcessLimits, bot: Prepared | str, name: str) -> Player:
    if isinstance(bot, str):
        return LocalPlayer(bot, name)
    return ProcessPlayer(bot, limits, name=name, on_output=functools.partial(os.write, 2))


@attrs.define
class BotTotals:
    """One bot's side of a match."""

    name: str
    outcomes: Counter[str | None] = attrs.Factory(Counter)
    scores: Counter[int] = attrs.Factory(Counter)
    faults: Counter[str] = attrs.Factory(Counter)
    moves: int = 0
    legal_moves: int = 0
    thinking_s: float = 0

    @property
    def ms_per_move(self) -> float:
        return 1000 * self.thinking_s / max(self.moves, 1)

    def share(self) -> statistics.Estimate:
        """Of the games, with a draw as half a win."""
        won = self.outcomes["win"] + self.outcomes["draw"] / 2
        return statistics.share(won, self.outcomes.total())


class MatchTally:
    def __init__(self, match: MatchSettings, *, keeps_rows: bool = False) -> None:
        self.match, self._keeps_rows = match, keeps_rows
        self.rows: list[Map] = []
        self.bots = [BotTotals(name) for name in match.names]
        self.endings: Counter[str] = Counter()
        self.draws = 0

    @property
    def games(self) -> int:
        return self.endings.total()

    def add(self, game: NumberedGame) -> None:
        played, legal_moves = game.played, game.played.legal_moves
        if self._keeps_rows:
            self.rows.append(game.row())
        self.endings[played.result.reason] += 1
        self.draws += "draw" in played.result.outcomes
        for bot, seat in zip(self.bots, game.seats, strict=True):
            bot.outcomes[played.result.outcomes[seat]] += 1
            bot.scores[played.result.scores[seat]] += 1
            bot.moves += played.moves[seat]
            bot.legal_moves += legal_moves[seat]
            bot.thinking_s += played.thinking_s[seat]
            if fault := played.faults[seat]:
                bot.faults[fault.kind] += 1

    def to_json(self) -> Map:
        bots = self.bots
        return {
            "version": 1,
            "game": self.match.game,
            "seed": self.match.seed,
            "bots": self.match.names,
            "games": self.games,
            "wins": [bot.outcomes["win"] for bot in bots],
            "draws": self.draws,
            "losses": [bot.outcomes["loss"] for bot in bots],
            "share": [bot.share().value for bot in bots],
            "interval": [bot.share().interval() for bot in bots],
            "mean_score": [statistics.mean(bot.scores).value for bot in bots],
            "ms_per_move": [round(bot.ms_per_move, 3) for bot in bots],
            "faults": [dict(bot.faults) for bot in bots],
            "legal_moves": [bot.legal_moves for bot in bots],
            "endings": dict(self.endings.most_common()),
            "rows": self.rows,
        }
