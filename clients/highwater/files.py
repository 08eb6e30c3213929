"""Writing files so that a crash never leaves half of one."""

import os
import secrets
import sys
import time
from pathlib import Path

_PAUSES_S = (0.01, 0.05, 0.2, 0.5)


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step. A `private` file is never readable by other users."""
    path = path.resolve()  # write through a link, instead of replacing it
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device
        return
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while anyone has either file open, such as a reader or a virus scanner."""
    for pause_s in _PAUSES_S if sys.platform == "win32" else ():
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause_s)
    draft.replace(path)
