"""The games played so far, by what decided them, so that only what is new is ever played."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from highwater.tools.grade.records import GradedGame
from highwater.tools.tournament.state_file import unusable
from highwater_protocol.errors import Refusal, bad_request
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
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            [(version,)] = connection.execute("PRAGMA user_version")
            if version not in range(VERSION + 1):
                raise unusable(path, f"it has version {version}, and this release reads {VERSION}")
            connection.executescript(_SCHEMA)
            yield StateFile(path, connection)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise bad_request(f"another grading is being played into {folder}") from None
        raise unusable(path, error) from None
