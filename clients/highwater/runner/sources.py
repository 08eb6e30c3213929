"""Finding the bot in a file or a folder, and how it is run. Nothing is run here."""

import os
import re
import shutil
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from highwater.runner.archives import MAX_FILES, check_size, starts_like_a_program
from highwater.runner.loading import MAX_SOURCE_BYTES, defines_move, read_source
from highwater_protocol.codec import decode_text
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import quoted

MANIFEST = "bot.toml"
NODE_SUFFIXES = (".js", ".mjs")
SHELL = ("/bin/sh", "-c")

_PASTED_SPACE = "\xa0"  # as copied from a web page
_MAX_MANIFEST_BYTES = 64 * 1024
_IMPORTS_MOVE = re.compile(r"^from +\S+ +import +(?:\([^)]*|.*)\bmove\b", re.MULTILINE)
_MAY_BIND_MOVE = re.compile(r"(?<![.\w])move\b|import +\*")
_READS_INPUT = re.compile(r"stdin|readFileSync\(0|readSync\(0")
_NOT_THE_AUTHORS = ("__MACOSX", "__pycache__", "node_modules")
OTHER_LANGUAGES = (".c", ".cc", ".cpp", ".cs", ".go", ".hs", ".jar", ".java", ".kt", ".rs", ".ts")


@attrs.frozen
class Source:
    """A Python file with a `move`, or else a command that speaks JSON Lines."""

    folder: Path
    file: Path | None = None
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    is_loose: bool = False
    """It was named as a file, so the folder may be shared with other bots."""


def bot_name(path: Path) -> str:
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
    if path.name.lower() == MANIFEST:
        return path.parent.name
    return path.name if path.is_dir() else path.stem


def find_source(path: Path) -> Source:
    """Raises `Refusal` with the reason, or `OSError`."""
    path = path.absolute()
    if path.is_dir():
        return _source_of(_entry_point(path))
    return attrs.evolve(_source_of(path), is_loose=True)


def _source_of(path: Path) -> Source:
    suffix = path.suffix.lower()
    if path.name.lower() == MANIFEST:
        return _read_manifest(path)
    if suffix in NODE_SUFFIXES:
        if (node := shutil.which("node")) is None:
            raise bad_request("it needs Node, and no `node` is installed")
        return Source(path.parent, command=(node, str(path)))
    if suffix in OTHER_LANGUAGES:
        raise _needs_manifest(path)
    if suffix != ".py" and _is_program(path):
        if not os.access(path, os.X_OK):
            raise bad_request(f"{quoted(path.name)} is not executable: run chmod +x on it")
        return Source(path.parent, command=(str(path),))
    return Source(path.parent, file=path)


def _is_program(path: Path) -> bool:
    """A Python bot's file may have any name, and a first line that names Python."""
    if not starts_like_a_program(path):
        return False
    return not defines_move(path) or bool(re.search(r"stdin|input\(", read_source(path)))


def _named(*names: str) -> Callable[[Path], bool]:
    return lambda path: path.name.lower() in names


def _has(pattern: re.Pattern[str], path: Path) -> bool:
    return path.stat().st_size <= MAX_SOURCE_BYTES and bool(pattern.search(read_source(path)))


def is_python_bot(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file() and defines_move(path)


def is_node_bot(path: Path) -> bool:
    """Unlike its helpers, it reads standard input."""
    return path.suffix.lower() in NODE_SUFFIXES and _has(_READS_INPUT, path)


def _is_main(path: Path) -> bool:
    """A main.py that cannot have a `move` is often what trains or tries the bot beside it."""
    if path.name.lower() != "main.py":
        return False
    return _has(_MAY_BIND_MOVE, path) or not any(map(is_python_bot, path.parent.iterdir()))


def _is_package_with_move(path: Path) -> bool:
    """A package often imports its `move` from one of several modules that each define one."""
    return path.name == "__init__.py" and (defines_move(path) or _has(_IMPORTS_MOVE, path))


_ENTRY_POINTS = (
    _named(MANIFEST),
    _named("bot.py"),
    _is_main,
    _is_package_with_move,
    is_python_bot,
    _named("bot.js", "bot.mjs"),
)


def _entry_point(top: Path) -> Path:
    """The best kind of entry point, among those that are least deep."""
    folders, seen, every_file = [top], 0, []
    while folders:
        paths = sorted(path for folder in folders for path in folder.iterdir() if is_own(path))
        every_file += (files := [path for path in paths if path.is_file()])
        for is_entry_point in _ENTRY_POINTS:
            if found := list(filter(is_entry_point, files)):
                return only_one(found, top)
        check_size(seen := seen + len(paths), 0, MAX_FILES)
        folders = [path for path in paths if path.is_dir() and not path.is_symlink()]
    if found := list(filter(is_node_bot, every_file)):
        return only_one(found, top)
    if code := [path for path in every_file if path.suffix.lower() in OTHER_LANGUAGES]:
        raise _needs_manifest(code[0])
    raise bad_request(f"it has no {MANIFEST}, bot.py or main.py, and no Python file defines move")


def only_one(found: Sequence[Path], top: Path) -> Path:
    if len(found) == 1:
        return found[0]
    first, second = (quoted(path.relative_to(top).as_posix()) for path in found[:2])
    suffix = found[0].suffix.lower()
    advice = "keep only one" if suffix == ".zip" else f"put one bot{suffix} at the top"
    raise bad_request(f"{first} and {second} could each be the bot: {advice}")


def _needs_manifest(path: Path) -> Refusal:
    suffix = path.suffix.lower()
    return bad_request(f"a {suffix} file needs a {MANIFEST} that says how to build and run it")


def is_own(path: Path) -> bool:
    if path.name.startswith(".") or path.name in _NOT_THE_AUTHORS:
        return False
    return not (path / "pyvenv.cfg").exists()


def _read_manifest(path: Path) -> Source:
    if path.stat().st_size > _MAX_MANIFEST_BYTES:
        raise bad_request(f"{MANIFEST} may have at most {_MAX_MANIFEST_BYTES >> 10} KiB")
    try:
        fields = tomllib.loads(decode_text(path.read_bytes()).replace(_PASTED_SPACE, " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise bad_request(f'{MANIFEST} must have lines such as run = "./bot": {error}') from None
    if (version := fields.pop("version", 1)) != 1:
        raise bad_request(f"{MANIFEST} has version {quoted(version)}, and this Highwater reads 1")
    run, build = fields.pop("run", None), fields.pop("build", "")
    if not (isinstance(run, str) and run.strip() and isinstance(build, str)) or "\0" in run + build:
        raise bad_request(f'{MANIFEST} must give each command as text, such as run = "./bot"')
    if fields:
        raise bad_request(f"{MANIFEST} takes run and build, not {quoted(next(iter(fields)))}")
    return Source(path.parent, command=_in_shell(run), build=_in_shell(build) if build else ())


def _in_shell(line: str) -> tuple[str, ...]:
    return ("cmd", "/c", line) if sys.platform == "win32" else (*SHELL, line)
