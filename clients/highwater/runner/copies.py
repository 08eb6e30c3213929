"""Copying a bot's files for a sandbox, trusting nothing in them."""

import contextlib
import os
import shutil
import stat
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from highwater.runner.archives import MAX_DEPTH, check_size
from highwater.runner.loading import defines_move
from highwater.runner.runtimes import private_paths
from highwater.runner.sources import SHELL, Source
from highwater_protocol.errors import Code, Refusal

NOT_COPIED = (".git", ".venv")


def copy_own_files(source: Source, copy: Path, hidden: Iterable[Path]) -> Source:
    """The same bot in `copy`, which holds nothing private and nothing of any other bot's."""
    entry, folder = source.file or Path(source.command[-1]), source.folder.resolve()
    is_manifest, root = source.command[:2] == SHELL, copy
    private = private_paths([*hidden, copy.parent]) - {folder / entry.name}
    if source.is_loose and not is_manifest:
        helpers = _helpers(folder) if source.file else ()
        _copy_files({entry.name: entry} | {p.name: p for p in helpers if p not in private}, copy)
    else:
        if entry.name == "__init__.py":  # a package may import itself by its folder's name
            copy.chmod(0o755)
            copy /= folder.name
        inside = [path.relative_to(folder) for path in private if path.is_relative_to(folder)]
        with closing(os.open(folder, os.O_RDONLY)) as top:
            copy_folder(top, copy, {copy / path for path in (*inside, *map(Path, NOT_COPIED))})
    if source.file:
        return Source(root, copy / entry.name)
    last = source.command[-1] if is_manifest else str(copy / entry.name)
    return Source(copy, command=(*source.command[:-1], last), build=source.build)


def _helpers(folder: Path) -> Iterator[Path]:
    """The modules that a class's folder offers to all of its bots."""
    for path in folder.glob("_*.py"):
        if path.is_file() and not path.is_symlink() and not defines_move(path):
            yield path


def _copy_files(files: dict[str, Path], copy: Path) -> None:
    check_size(len(files), sum(path.stat().st_size for path in files.values()))
    copy.chmod(0o755)
    for name, path in files.items():
        shutil.copyfile(path, copy / name).chmod(0o755)


@contextlib.contextmanager
def closing(descriptor: int) -> Iterator[int]:
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def copy_folder(folder: int, copy: Path, left_out: Container[Path] = ()) -> None:
    """Copy an open folder, so that any user can read the copy. Raises `Refusal` at a limit.

    No link is followed, even one that takes a file's place meanwhile. Pipes, sockets and devices
    are left out, as are the paths in `left_out`, which name places in the copy.
    """
    files, size = 0, 0

    def copy_entries(source: int, target: Path, depth: int) -> None:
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
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        with closing(os.open(place.name, flags, dir_fd=parent)) as source:
            if stat.S_ISDIR((status := os.fstat(source)).st_mode):
                copy_entries(source, place, depth + 1)
                return
            check_size(files, size := size + status.st_size)
            with os.fdopen(source, "rb", closefd=False) as file, place.open("xb") as written:
                shutil.copyfileobj(file, written)
            place.chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)

    copy_entries(folder, copy, 0)
