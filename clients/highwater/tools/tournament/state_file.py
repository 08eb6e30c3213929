"""The state file, from which a stopped tournament resumes."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from highwater.tools.state_files import locked_database, unusable
from highwater.tools.tournament.migration import from_version_1
from highwater.tools.tournament.records import MatchRecord, TournamentSetup
from highwater_protocol.errors import Refusal
from highwater_protocol.shapes import read, write

FILE_NAME = "tournament.db"
VERSION = 2

_SCHEMA = f"""
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS setup (json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS matches (json TEXT NOT NULL);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""

T = TypeVar("T")


class StateFile:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self._connection = path, connection

    def setup(self) -> TournamentSetup | None:
        return next(iter(self._read("setup", TournamentSetup)), None)

    def matches(self) -> list[MatchRecord]:
        return self._read("matches", MatchRecord)

    def begin(self, setup: TournamentSetup) -> None:
        """Forget any earlier tournament."""
        with self._connection:
            self._connection.execute("DELETE FROM matches")
            self._connection.execute("DELETE FROM setup")
            self._connection.execute("INSERT INTO setup VALUES (?)", [json.dumps(write(setup))])

    def add(self, match: MatchRecord) -> None:
        with self._connection:
            self._connection.execute("INSERT INTO matches VALUES (?)", [json.dumps(write(match))])

    def copy_to(self, folder: Path) -> None:
        with contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            self._connection.backup(copy)

    def _read(self, table: str, shape: type[T]) -> list[T]:
        rows = self._connection.execute(f"SELECT json FROM {table} ORDER BY rowid")
        try:
            return [read(shape, json.loads(text)) for (text,) in rows]
        except (ValueError, Refusal) as error:
            raise unusable(self.path, error) from None


@contextlib.contextmanager
def open_state_file(folder: Path) -> Iterator[StateFile]:
    path = folder / FILE_NAME
    with locked_database(path, "tournament", VERSION, _SCHEMA, {1: from_version_1}) as connection:
        yield StateFile(path, connection)
