"""What a sandboxed bot needs of this machine in order to run, and what must stay out of sight."""

import functools
import importlib.util
import os
import shutil
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

import platformdirs

from highwater.client.keyring import config_folder
from highwater_games.registry import ENTRY_POINT_GROUP

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
# Not the whole of a prefix, which may be a checkout or ~/.local.
_OF_A_PREFIX = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
_PACKAGES = ("highwater", "highwater_games", "highwater_protocol")


class Runtimes(NamedTuple):
    paths: tuple[Path, ...]
    """Files and folders that a bot sees under their own names."""
    environment: dict[str, str]


@functools.cache
def find_runtimes() -> Runtimes:
    python = Path(sys.executable)
    prefixes = (sys.prefix, sys.base_prefix, python.resolve().parents[1])
    sites = [Path(each) for each in site.getsitepackages()]
    users = [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    packages = [path for path in _packages() if path.parent not in sites + users]
    node = [Path(found)] if (found := shutil.which("node")) else []
    paths = [
        *map(Path, _SYSTEM),
        *Path("/etc").glob("java*"),
        *(Path(prefix, part) for prefix in prefixes for part in _OF_A_PREFIX),
        *(*sites, *users, *packages, *node, *(each.resolve() for each in node)),
    ]
    programs = [each.parent for each in (python, *node)]
    return Runtimes(
        tuple(dict.fromkeys(path for path in paths if path.exists())),
        {
            "PATH": _joined([*programs, "/usr/local/bin", "/usr/bin", "/bin"]),
            "PYTHONPATH": _joined([*(each.parent for each in packages), *users]),
        },
    )


def mounts(hidden: Iterable[Path]) -> list[str]:
    """bubblewrap's arguments for showing the runtimes, less whatever in them is private."""
    shown, private = find_runtimes().paths, private_paths(hidden)
    names: dict[Path, list[Path]] = {}  # through links, a folder may be shown under several
    for path in shown:
        names.setdefault(path.resolve(), []).append(path)
    covered = {
        name / path.relative_to(real)
        for path in private
        for real in (path, *path.parents)
        for name in names.get(real, ())
        if path.exists()
    }
    arguments: list[str | Path] = []
    is_shown: dict[Path, bool] = {}
    # Parents come first, so a runtime inside a private folder is shown, and the reverse is not.
    for path in sorted({*shown, *covered}):
        above = next((is_shown[each] for each in path.parents if each in is_shown), False)
        if (path not in covered) == above:
            continue
        is_shown[path] = not above
        if not above:
            # Left to itself, bubblewrap makes parents that only their owner can enter.
            arguments += ["--dir", path.parent, "--ro-bind", path, path]
        elif path.is_dir():
            arguments += ["--tmpfs", path]
        else:
            arguments += ["--ro-bind", os.devnull, path]
    for path in is_shown:  # last, since a runtime may have needed a place to be mounted in one
        if not is_shown[path] and path.is_dir():
            arguments += ["--remount-ro", path]
    return list(map(str, arguments))


def private_paths(hidden: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in (*_private(), *hidden)}


def _private() -> Iterator[Path]:
    yield config_folder()
    yield platformdirs.user_data_path("highwater", appauthor=False)
    yield Path(tempfile.gettempdir())  # which holds every bot's copy
    yield from map(Path, ("/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/local/var"))


def _packages() -> Iterator[Path]:
    """Highwater and its games, each by itself, so that the rest of a checkout is left out."""
    names = list(_PACKAGES)
    for point in entry_points(group=ENTRY_POINT_GROUP):
        names.append(point.module.partition(".")[0])
        if point.dist:  # a game is found by its metadata
            beside = Path(str(point.dist.locate_file("")))
            yield from (file.parent for file in beside.glob("*-info/entry_points.txt"))
    for spec in filter(None, map(importlib.util.find_spec, names)):
        yield from map(Path, spec.submodule_search_locations or [str(spec.origin)])


def _joined(paths: Iterable[Path | str]) -> str:
    return ":".join(dict.fromkeys(map(str, paths)))
