"""Playing one match. This is what a worker process does."""

import contextlib
from pathlib import Path
from typing import Any

import attrs

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.offline import play_game
from highwater.runner.players import Player, Seating
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.referee import Referee
from highwater.tools.tournament.records import Board, GameRecord, MatchRecord, TournamentSetup
from highwater_games.pacman.cells import OBSTACLE, UNVISITED, VISITED
from highwater_games.pacman.duel import NOBODY
from highwater_games.tournaments import Pairing
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import ClockSetting

_CELLS = {OBSTACLE: "#", UNVISITED: ".", VISITED: " "}


@attrs.frozen
class Entrant:
    name: str
    path: Path
    unloadable: Fault | None
    """Why it is not worth starting again."""


@attrs.frozen
class Table:
    setup: TournamentSetup
    pairing: Pairing
    seed: str
    entrants: tuple[Entrant, ...]


def play_match(table: Table) -> MatchRecord:
    setup = table.setup
    with contextlib.ExitStack() as stack:
        players = [stack.enter_context(_Seated(entrant, setup)) for entrant in table.entrants]
        games = [_play(table, players), _play(table, players[::-1])]
    return MatchRecord(
        table.pairing, _board(Referee(DEFAULT_GAME, setup.options, table.seed)), games
    )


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


def _play(table: Table, players: list[_Seated]) -> GameRecord:
    setup, answers = table.setup, list[Any]()
    for player in players:
        player.answers = answers
    clock = ClockSetting(setup.move_s, setup.bank_s)
    played = play_game(
        *players, game=DEFAULT_GAME, options=setup.options, seed=table.seed, clock=clock
    )
    # The last answer of a forfeited game was missing, late or illegal.
    moves = "".join(way[0] for way in (answers[:-1] if any(played.faults) else answers))
    result = played.result
    return GameRecord(
        result.winner, list(result.scores), result.reason, result.text, moves, list(played.faults)
    )


def _board(referee: Referee) -> Board:
    view = referee.rules.view()
    owners = ["".join(" " if seat == NOBODY else str(seat) for seat in r) for r in view["owners"]]
    return Board(
        ["".join(_CELLS[cell] for cell in row) for row in view["board"]],
        [list(player["pos"]) for player in view["players"]],
        referee.rules.scores(),
        referee.rules.turn or 0,
        owners if any(map(str.strip, owners)) else None,
    )
