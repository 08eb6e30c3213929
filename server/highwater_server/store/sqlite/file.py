"""Opening the database file: checks first, then the lock, then migrations."""

import contextlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path, PurePath

from highwater_server.store.interface import Damaged, StoreError

FILE_NAME = "highwater.sqlite3"

_APPLICATION_ID = int.from_bytes(b"HiWa")
# Reading every page of a larger file would slow the start. There, damage shows when a room is
# loaded, and that room alone is unavailable.
_FULLY_CHECKED_BYTES = 32 * 1024 * 1024

MIGRATIONS: Sequence[str] = (
    """
    CREATE TABLE service (now INTEGER NOT NULL);
    INSERT INTO service VALUES (0);
    CREATE TABLE rooms (
        position INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        status TEXT NOT NULL,
        listed INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        wake_at INTEGER,
        listing BLOB NOT NULL,
        seq INTEGER NOT NULL,
        snapshot BLOB NOT NULL
    );
    CREATE INDEX rooms_due ON rooms (wake_at);
    CREATE INDEX lobby ON rooms (position) WHERE listed;
    CREATE INDEX lobby_by_game ON rooms (game) WHERE listed;
    CREATE INDEX lobby_by_status ON rooms (status) WHERE listed;
    CREATE INDEX lobby_by_game_and_status ON rooms (game, status) WHERE listed;
    CREATE INDEX lobby_channels ON rooms (channel) WHERE listed AND channel;
    CREATE TABLE origins (room TEXT PRIMARY KEY, origin BLOB NOT NULL);
    CREATE TABLE history (
        room TEXT NOT NULL,
        last_seq INTEGER NOT NULL,
        entries BLOB NOT NULL,
        PRIMARY KEY (room, last_seq)
    );
    CREATE TABLE tail (position INTEGER PRIMARY KEY, now INTEGER NOT NULL, entries BLOB NOT NULL);
    CREATE TABLE receipts (key BLOB PRIMARY KEY, expires_at INTEGER NOT NULL, reply BLOB NOT NULL);
    CREATE INDEX receipts_expiring ON receipts (expires_at);
    CREATE TABLE seats (
        room TEXT NOT NULL,
        account TEXT NOT NULL,
        PRIMARY KEY (room, account)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_account ON seats (account);
    CREATE TABLE documents (key TEXT PRIMARY KEY, document BLOB NOT NULL);
    """,
    # Rooms are stored with more fields, which the first release would refuse one by one.
    """
    ALTER TABLE service ADD COLUMN salt BLOB;
    UPDATE service SET salt = randomblob(16);
    CREATE TABLE daily (
        game TEXT NOT NULL,
        day TEXT NOT NULL,
        bot INTEGER NOT NULL,
        name TEXT NOT NULL,
        score INTEGER NOT NULL,
        at INTEGER NOT NULL,
        PRIMARY KEY (game, day, bot, name)
    );
    ALTER TABLE origins ADD COLUMN packed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD COLUMN maker TEXT;
    ALTER TABLE rooms ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE makers (maker TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TRIGGER room_made AFTER INSERT ON rooms WHEN new.maker IS NOT NULL BEGIN
        INSERT INTO makers VALUES (new.maker, new.size)
        ON CONFLICT (maker) DO UPDATE SET size = size + new.size;
    END;
    CREATE TRIGGER room_grown AFTER UPDATE OF size ON rooms BEGIN
        UPDATE makers SET size = size + new.size - old.size WHERE maker = new.maker;
    END;
    CREATE TRIGGER room_removed AFTER DELETE ON rooms BEGIN
        UPDATE makers SET size = size - old.size WHERE maker = old.maker;
        DELETE FROM makers WHERE maker = old.maker AND size <= 0;
    END;
    -- Rooms that count as removed, though their rows are on damaged pages and cannot be.
    CREATE TABLE abandoned (id TEXT PRIMARY KEY) WITHOUT ROWID;
    """,
)
"""Script n takes the schema from version n to n + 1. A released script is never edited."""


def open_database(folder: Path, migrations: Sequence[str] = MIGRATIONS) -> sqlite3.Connection:
    """The one connection to the folder's database, holding its lock until it is closed."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_new = not (path.exists() and path.stat().st_size)
        if not is_new:
            _inspect(path, len(migrations))
        with contextlib.ExitStack() as on_failure:
            # A backup borrows it for another thread, while this one waits.
            db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
            on_failure.callback(db.close)
            # The lock is never released. That keeps out a second server, saves the system calls
            # of locking at each commit, and avoids the corruption that SQLite before 3.51.3
            # risks when two connections write and checkpoint at once.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if is_new:
                db.execute("PRAGMA auto_vacuum = INCREMENTAL")
            db.execute("PRAGMA journal_mode = WAL")
            # Some builds overwrite freed pages, so that deleting needs as much disk as it frees.
            db.execute("PRAGMA secure_delete = FAST")
            db.execute("PRAGMA synchronous = NORMAL")  # the disk is waited for at checkpoints only
            db.execute("PRAGMA wal_autocheckpoint = 900")  # so that the log fits in the reserve
            migrate_file(db, migrations)
            on_failure.pop_all()
        return db
    except OSError as error:
        raise StoreError(f"cannot use the data folder {folder}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise explain(path, error) from None


def explain(path: Path, error: sqlite3.Error) -> StoreError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return StoreError(
            f"another server is using {path.parent}. Stop it, or choose another --data folder."
        )
    if is_damage(error):
        return _damaged(path, str(error))
    return StoreError(f"cannot use {path}: {error}")


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


class _Reader(sqlite3.Connection):
    """To read a write-ahead log SQLite makes an index beside it, which only a writer removes."""

    own_index: Path | None = None

    def close(self) -> None:
        super().close()
        if self.own_index is not None:
            with contextlib.suppress(OSError):
                self.own_index.unlink()


def open_to_read(path: Path) -> sqlite3.Connection:
    """A connection that changes no byte of the file. A running server's lock refuses it."""
    # A writable connection would fold the write-ahead log into the file when it closed.
    path = path.resolve()
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    index = path.with_name(f"{path.name}-shm")
    db = sqlite3.connect(f"{file_uri(path)}?{mode}", uri=True, timeout=0, factory=_Reader)
    db.own_index = None if index.exists() else index
    return db


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI that has a host, so a Windows share's host goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else f"file://{uri.removeprefix('file:')}"


def require_ours(db: sqlite3.Connection, path: Path, known_version: int = len(MIGRATIONS)) -> bool:
    """Refuse another program's file, or a newer release's. Returns whether it has any tables."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if tables and application != _APPLICATION_ID:
        raise StoreError(f"{path} is not a Highwater database. It has been left as it is.")
    if version > known_version:
        raise StoreError(
            f"{path} was written by a newer Highwater (schema {version}; this one knows "
            f"{known_version}). It has been left as it is: upgrade Highwater to open it."
        )
    return bool(tables)


def _inspect(path: Path, known_version: int) -> None:
    """Refuse a file that is not ours to write, without changing a byte of it."""
    with contextlib.closing(open_to_read(path)) as db:
        require_ours(db, path, known_version)
        if path.stat().st_size <= _FULLY_CHECKED_BYTES:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise _damaged(path, verdict.splitlines()[-1])


def _damaged(path: Path, cause: str) -> Damaged:
    return Damaged(
        f"{path} is damaged ({cause}). It has been left as it is: restore a backup, "
        "or save what can be read of it with `highwater admin restore --skip-damaged`."
    )


def migrate_file(db: sqlite3.Connection, migrations: Sequence[str] = MIGRATIONS) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    # All in one transaction: an upgrade that fails leaves what the old release can still open.
    scripts = "".join(migrations[version:])
    if scripts:
        scripts += f"; PRAGMA user_version = {len(migrations)}"
        scripts += f"; PRAGMA application_id = {_APPLICATION_ID}"
    db.executescript(f"BEGIN EXCLUSIVE; {scripts}; COMMIT")
