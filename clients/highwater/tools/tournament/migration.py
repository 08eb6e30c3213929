"""From version 1 of the state file, which held only the default game, to version 2.

Version 1 kept the first letter of each move. They are played again, to give the replays.
"""

import functools
import json
import sqlite3
from pathlib import Path

from highwater.runner.faults import Fault
from highwater.runner.referee import Referee
from highwater.tools.packed_replays import Transcript, pack_replays
from highwater.tools.parallel import ordered_map, progress_bar
from highwater.tools.tournament.records import GameRecord, MatchRecord, TournamentSetup
from highwater_games.tournaments import HEAD_TO_HEAD, GameResult, Pairing
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.shapes import read, write

_WORTH_WORKERS = 50


def from_version_1(connection: sqlite3.Connection) -> None:
    """All in one transaction, so a file that is damaged or interrupted stays as it was."""
    with connection:
        connection.execute("BEGIN EXCLUSIVE")
        for (text,) in connection.execute("SELECT json FROM setup").fetchall():
            old = json.loads(text)
            names = sorted(Path(file).stem for file in old["files"] if not file.startswith("_"))
            added = {"game": DEFAULT_GAME, "lineup": write(HEAD_TO_HEAD), "names": names}
            setup = read(TournamentSetup, old | added | {"python_files_only": True})
            connection.execute("UPDATE setup SET json = ?", [json.dumps(write(setup))])
            _convert_matches(connection, setup)
        connection.execute("PRAGMA user_version = 2")


def _convert_matches(connection: sqlite3.Connection, setup: TournamentSetup) -> None:
    rows = dict(connection.execute("SELECT rowid, json FROM matches").fetchall())
    workers = 1 if len(rows) < _WORTH_WORKERS else None
    with (
        progress_bar(len(rows), "earlier matches converted") as advance,
        ordered_map(functools.partial(_convert, setup), rows.values(), workers) as texts,
    ):
        for rowid, text in zip(rows, texts, strict=True):
            connection.execute("UPDATE matches SET json = ? WHERE rowid = ?", [text, rowid])
            advance(1)


def _convert(setup: TournamentSetup, text: str) -> str:
    old, games, transcripts = json.loads(text), [], []
    pairing = read(Pairing, old["pairing"])
    for number, game in enumerate(old["games"]):
        seed, names = pairing.seed(setup.seed, setup.lineup, number), pairing.seats(number)
        referee = Referee(setup.game, setup.options, seed, names, record=True)
        for letter in game["moves"]:
            [seat] = referee.engine.waiting()
            [action] = [way for way in referee.rules.legal_for(seat) or () if way[0] == letter]
            referee.act(seat, action)
        transcripts.append(transcript := Transcript.of(referee.replay() or b""))
        ranks = list(GameResult(game["winner"]).places)
        moves = [transcript.movers().count(seat) for seat in (0, 1)]
        faults = [fault and read(Fault, fault) for fault in game["faults"]]
        games.append(
            GameRecord(ranks, game["scores"], game["reason"], game["ending"], moves, faults)
        )
    return json.dumps(write(MatchRecord(pairing, games, pack_replays(transcripts))))
