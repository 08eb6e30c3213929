"""The SQLite files from which long commands resume.

On every system SQLite stores a result atomically and locks out a second run.
"""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from highwater_protocol.errors import Refusal, bad_request


def unusable(path: Path, cause: object) -> Refusal:
    return bad_request(f"cannot use {path}: {cause}. Move it away, or choose another --out")


@contextlib.contextmanager
def locked_database(
    path: Path,
    what: str,
    newest: int,
    schema: str,
    upgrades: Mapping[int, Callable[[sqlite3.Connection], None]],
) -> Iterator[sqlite3.Connection]:
    """`what` is being played, and `upgrades` are by the version that they start from."""
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            [(version,)] = connection.execute("PRAGMA user_version")
            if version not in range(newest + 1):
                raise unusable(path, f"it has version {version}, and this release reads {newest}")
            if version in upgrades:
                try:
                    upgrades[version](connection)
                except (ValueError, LookupError, TypeError, Refusal) as error:
                    raise unusable(path, error) from None
            connection.executescript(schema)
            yield connection
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise bad_request(f"another {what} is being played into {path.parent}") from None
        raise unusable(path, error) from None
