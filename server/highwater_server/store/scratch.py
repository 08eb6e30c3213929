"""Folders for working copies of the data, which do not outlive their process however it ends."""

import contextlib
import errno
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from highwater_server.store.sqlite.file import file_uri

_PREFIX = ".highwater-copy-"
_LOCK = "lock"
_REMOVE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, by default in the temporary one. If this process is killed, another
    removes it. If both are, as by a power cut, `remove_leftovers` does."""
    remove_leftovers(parent)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as folder:
        command = [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, folder]
        with (
            subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as remover,
            contextlib.closing(_lock(Path(folder, _LOCK), "rwc")),
        ):
            try:
                yield Path(folder)
            finally:
                remover.kill()


def remove_leftovers(parent: Path | None = None) -> None:
    for folder in (parent or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):  # it is in use, or another user's
            # A folder that holds nothing else may be about to be locked.
            if any(path.name != _LOCK for path in folder.iterdir()):
                _lock(folder / _LOCK, "rw").close()
                shutil.rmtree(folder)


def _lock(path: Path, mode: str) -> sqlite3.Connection:
    """SQLite's locks work alike on every system, and between the threads of one process."""
    try:
        with contextlib.ExitStack() as on_failure:
            uri = f"{file_uri(path.absolute())}?mode={mode}"
            db = sqlite3.connect(uri, uri=True, timeout=0, check_same_thread=False)
            on_failure.callback(db.close)
            db.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            on_failure.pop_all()
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error)) from None
    return db
