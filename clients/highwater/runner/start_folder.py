"""Letting a bot that runs in its own folder still open files where the command was run.

The first release ran bots there, and their relative paths must keep working.
"""

import builtins
import contextlib
import functools
import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# Each function, and how many of its first arguments are paths. `pathlib` and `glob` call these.
_TAKE_PATHS = (
    *((builtins, "open", 1), (io, "open", 1), (os.path, "abspath", 1), (os.path, "realpath", 1)),
    *((os, name, 1) for name in ("open", "stat", "lstat", "access", "listdir", "scandir")),
    *((os, name, 1) for name in ("mkdir", "remove", "unlink", "chdir")),
    *((os, name, 2) for name in ("rename", "replace")),
)
_access = os.access


@contextlib.contextmanager
def falling_back_on(folder: Path | None) -> Iterator[None]:
    """A relative path that leads to nothing from the working folder is tried from this one."""
    is_needed = folder is not None and folder != Path.cwd()
    originals = [(*each, getattr(*each[:2])) for each in _TAKE_PATHS if is_needed]
    for owner, name, paths, function in originals:
        setattr(owner, name, _redirected(function, paths, str(folder)))
    try:
        yield
    finally:
        for owner, name, _, function in originals:
            setattr(owner, name, function)


def _redirected(function: Callable[..., Any], paths: int, folder: str) -> Callable[..., Any]:
    def call(*arguments: Any, **named: Any) -> Any:
        if not any(value is not None for name, value in named.items() if name.endswith("dir_fd")):
            arguments = (*(_found(path, folder) for path in arguments[:paths]), *arguments[paths:])
        return function(*arguments, **named)

    return functools.partial(call)  # which, like a built-in, does not become a method in a class


def _found(path: Any, folder: str) -> Any:
    if not isinstance(path, str | Path) or (given := Path(path)).is_absolute():
        return path
    for part in (given, given.parent):  # a new file goes where its folder is
        if _access(part, os.F_OK):
            break
        if _access(Path(folder, part), os.F_OK):
            return str(Path(folder, given))
    return path
