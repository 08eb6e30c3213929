"""Copying a bot's folder for a sandbox, trusting nothing in it."""

import os
import shutil
import stat
from collections.abc import Container
from pathlib import Path

from highwater.runner.archives import MAX_DEPTH, check_size
from highwater_protocol.errors import Code, Refusal


def copy_for_sandbox(folder: int, copy: Path, left_out: Container[Path] = ()) -> None:
    """Copy an open folder, so that any user can read the copy. Raises `Refusal` at a limit.

    No link is followed, even one that takes a file's place meanwhile. Pipes, sockets and devices
    are left out, as are the paths in `left_out`, which name places in the copy.
    """
    files, size = 0, 0

    def copy_folder(source: int, target: Path, depth: int) -> None:
        nonlocal files
        if depth > MAX_DEPTH:
            raise Refusal(Code.TOO_LARGE, f"its folders are more than {MAX_DEPTH} deep")
        target.mkdir(exist_ok=True)
        target.chmod(0o755)
        with os.scandir(source) as entries:
            for entry in entries:
                check_size(files := files + 1, size)
                if (place := target / entry.name) in left_out:
                    continue
                if entry.is_symlink():
                    place.symlink_to(os.readlink(entry.name, dir_fd=source))
                elif entry.is_dir() or entry.is_file():
                    copy_entry(source, place, depth)

    def copy_entry(parent: int, place: Path, depth: int) -> None:
        nonlocal size
        source = os.open(place.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        try:
            if stat.S_ISDIR((status := os.fstat(source)).st_mode):
                copy_folder(source, place, depth + 1)
                return
            check_size(files, size := size + status.st_size)
            with os.fdopen(source, "rb", closefd=False) as file, place.open("xb") as written:
                shutil.copyfileobj(file, written)
            place.chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)
        finally:
            os.close(source)

    copy_folder(folder, copy, 0)
