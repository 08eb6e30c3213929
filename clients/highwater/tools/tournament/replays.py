"""Every game of a tournament as the engine's own ops, packed small for the report.

A replay file takes over a hundred bytes a move. But one move's ops are mostly an earlier move's
with other numbers, and those differ by little. So the text round the numbers is kept once, as a
template; a step is a template and the change in each number since its last use; and a game is a
list of indexes into the distinct steps. `page/replays.js` undoes this.
"""

import json
import operator
import re
from collections.abc import Iterable, Iterator

from highwater.runner.referee import Referee
from highwater.tools.tournament.records import GameRecord, MatchRecord
from highwater.tools.tournament.run import Run
from highwater_games import Report
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.values import Map

_NUMBER = re.compile("(0|[1-9][0-9]{0,8})")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def packed_replays(run: Run) -> str:
    packer = _Packer()
    matches = [_match(run, record, packer) for record in run.records]
    byes = [
        {"round": pairing.round, "names": [pairing.first], "games": []}
        for pairings in run.tournament.schedule
        for pairing in pairings
        if pairing.second is None
    ]
    templates = [pieces for _, pieces in packer.templates]
    return _to_json({"templates": templates, "steps": [*packer.steps], "matches": matches + byes})


class _Packer:
    def __init__(self) -> None:
        # Each seat has its own templates, since its numbers follow from its own last move.
        self.templates: dict[tuple[int, tuple[str, ...]], int] = {}
        self.steps: dict[tuple[int, ...], int] = {}

    def pack(self, moves: Iterable[tuple[int, str]]) -> list[int]:
        last: dict[int, list[int]] = {}
        indexes = []
        for seat, text in moves:
            parts = _NUMBER.split(text)
            template = self.templates.setdefault((seat, tuple(parts[::2])), len(self.templates))
            numbers = list(map(int, parts[1::2]))
            changes = map(operator.sub, numbers, last[template]) if template in last else numbers
            last[template] = numbers
            indexes.append(self.steps.setdefault((template, *changes), len(self.steps)))
        return indexes


def _match(run: Run, record: MatchRecord, packer: _Packer) -> Map:
    referee = Referee(DEFAULT_GAME, run.setup.options, run.tournament.board_seed(record.pairing))
    start = {
        "game": referee.rules.name,
        "timing": referee.traits.timing,
        "options": referee.options,
        "state": referee.state() | {"scores": referee.rules.scores()},
    }
    games = [
        {
            "winner": game.winner,
            "scores": game.scores,
            "ending": game.ending,
            "faults": [fault is not None for fault in game.faults],
            "moves": packer.pack(_moves(referee, game)),
        }
        for game in record.games
    ]
    pairing = record.pairing
    return {"round": pairing.round, "names": pairing.seats(0), "start": start, "games": games}


def _moves(referee: Referee, game: GameRecord) -> Iterator[tuple[int, str]]:
    """Plays the stored moves again on a copy of the game, and gives each one's seat and ops."""
    rules = referee.rules.copy()
    for letter in game.moves:
        seat, report = rules.turn or 0, Report()
        action = next(action for action in rules.legal() or () if action[0] == letter)
        rules.act(seat, action, report)
        ops = report.ops if rules.reports_changes else [(("game",), rules.view())]
        turn = None if rules.result else rules.turn
        yield seat, _to_json([*ops, (("turn",), turn), (("scores",), rules.scores())])
