"""The games played so far, by what decided them, so that only what is new is ever played."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from highwater.tools.grade.records import GradedGame
from highwater.tools.state_files import locked_database, unusable
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read, write

FILE_NAME = "grades.db"
VERSION = 1

_SCHEMA = f"""
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS seed (seed TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS batches (key TEXT PRIMARY KEY, json TEXT NOT NULL);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class StateFile:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection

    def last_seed(self) -> str | None:
        return next((seed for (seed,) in self._connection.execute("SELECT seed FROM seed")), None)

    def keep_seed(self, seed: str) -> None:
        with self._connection:
            self._connection.execute("DELETE FROM seed")
            self._connection.execute("INSERT INTO seed VALUES (?)", [seed])

    def keys(self) -> set[str]:
        return {key for (key,) in self._connection.execute("SELECT key FROM batches")}

    def games(self, key: str) -> list[GradedGame]:
        [(text,)] = self._connection.execute("SELECT json FROM batches WHERE key = ?", [key])
        try:
            return [read(GradedGame, game) for game in json.loads(text)]
        except (ValueError, TypeError, Refusal) as error:
            raise unusable(self._path, error) from None

    def add(self, key: str, games: Sequence[GradedGame]) -> None:
        text = json.dumps(list(map(write, games)))
        with self._connection:
            self._connection.execute("INSERT INTO batches VALUES (?, ?)", [key, text])

    def forget(self, keys: Sequence[str]) -> None:
        with self._connection:
            self._connection.executemany("DELETE FROM batches WHERE key = ?", zip(keys))


@contextlib.contextmanager
def open_state_file(folder: Path) -> Iterator[StateFile]:
    path = folder / FILE_NAME
    with locked_database(path, "grading", VERSION, _SCHEMA, {}) as connection:
        yield StateFile(path, connection)
