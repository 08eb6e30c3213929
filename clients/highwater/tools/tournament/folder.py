"""Which entries of a folder are bots."""

import hashlib
from pathlib import Path

import attrs

from highwater.runner.sources import NODE_SUFFIXES, bot_name, find_source
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import printable, quoted

MAX_BOTS = 2000

_MISTAKEN_ENDINGS = (".py.txt", ".py.rtf", ".ipynb", ".pyw", ".pyc", ".c", ".cpp", ".java", ".rar")

_CODE_ENDINGS = (".py", ".toml", ".c", ".cc", ".cpp", ".h", ".go", ".java", ".rs", *NODE_SUFFIXES)


@attrs.frozen
class Folder:
    bots: dict[str, Path]
    """By name, which is the file's stem or the folder's name."""
    digests: dict[str, str]
    """Of every Python file, helpers too, and of every other bot, by its name in the folder."""
    passed_over: list[str]
    """What looks like a bot that was handed in wrongly."""


def read_folder(folder: Path, results: Path) -> Folder:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise bad_request(f"cannot read {folder}: {error.strerror}") from None
    sources = [path for path in paths if path.suffix.lower() == ".py" and path.is_file()]
    bots: dict[str, Path] = {}
    for path in sources:
        if not path.name.startswith("_"):
            rival = bots.setdefault(printable(path.stem), path)
            if rival != path:
                raise bad_request(
                    f"{quoted(rival.name)} and {quoted(path.name)} give one name: rename either"
                )
    others = [p for p in paths if p not in sources and p.resolve() != results.resolve()]
    for path in filter(_is_bot, others):
        if bots.setdefault(printable(bot_name(path)), path) == path:
            sources.append(path)
    if not 2 <= len(bots) <= MAX_BOTS:
        raise bad_request(
            f"a tournament takes 2 to {MAX_BOTS:,} bots, but {folder} has {len(bots):,}. "
            "A bot is a .py or .js file, a program, a folder or a zip, whose name does not "
            "start with _"
        )
    return Folder(
        bots,
        {printable(path.name): _digest(path) for path in sources},
        [printable(path.name) for path in others if path not in sources and _looks_meant(path)],
    )


def _is_bot(path: Path) -> bool:
    if path.name.startswith("_"):
        return False
    if path.is_file() and path.suffix.lower() in (".zip", *NODE_SUFFIXES):
        return True
    try:
        return bool(find_source(path).command) or path.is_dir()
    except (Refusal, OSError, ValueError):
        return False


def _looks_meant(path: Path) -> bool:
    if path.name.startswith("_"):
        return False
    return path.name.lower().endswith(_MISTAKEN_ENDINGS) or any(path.glob("*.py")) or _is_bot(path)


def _digest(path: Path) -> str:
    try:
        if path.is_dir():  # only what is run, since a bot may write files of its own
            source = find_source(path)
            files = sorted(p for p in source.folder.rglob("*") if p.suffix in _CODE_ENDINGS)
            return hashlib.sha256(
                "".join(map(_digest, filter(Path.is_file, files))).encode()
            ).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"  # it will fail to import, and say why
