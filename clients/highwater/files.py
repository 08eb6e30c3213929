"""Writing files so that a crash never leaves half of one."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterable
from pathlib import Path

_PAUSES_S = (0.01, 0.05, 0.2, 0.5)
_MAX_STEM_BYTES = 200
_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)', re.IGNORECASE)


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


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each name, a file's stem that every system accepts and tells from the others."""
    stems, taken = {}, set()
    for name in names:
        stem = wanted = (
            _NOT_IN_NAMES.sub("_", name).encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
        )
        copies = 1
        while stem.casefold() in taken:
            stem = f"{wanted} ({(copies := copies + 1)})"
        taken.add(stem.casefold())
        stems[name] = stem
    return stems


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while anyone has either file open, such as a reader or a virus scanner."""
    for pause_s in _PAUSES_S if sys.platform == "win32" else ():
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause_s)
    draft.replace(path)
