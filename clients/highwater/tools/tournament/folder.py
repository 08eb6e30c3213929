"""Which files of a folder are bots."""

import hashlib
from pathlib import Path

import attrs

from highwater_protocol.errors import bad_request
from highwater_protocol.values import printable, quoted

MAX_BOTS = 2000

_MISTAKEN_ENDINGS = (".py.txt", ".py.rtf", ".ipynb", ".pyw", ".pyc", ".zip")


@attrs.frozen
class Folder:
    bots: dict[str, Path]
    """By name, which is the file's stem."""
    digests: dict[str, str]
    """Of every Python file, helpers too, by file name."""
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
    if not 2 <= len(bots) <= MAX_BOTS:
        raise bad_request(
            f"a tournament takes 2 to {MAX_BOTS:,} bots, but {folder} has {len(bots):,}. "
            "A bot is a .py file directly inside it, whose name does not start with _"
        )
    return Folder(
        bots,
        {printable(path.name): _digest(path) for path in sources},
        [printable(path.name) for path in paths if path != results and _looks_meant(path)],
    )


def _looks_meant(path: Path) -> bool:
    if path.name.startswith("_"):
        return False
    return path.name.lower().endswith(_MISTAKEN_ENDINGS) or any(path.glob("*.py"))


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"  # it will fail to import, and say why
