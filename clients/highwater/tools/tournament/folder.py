"""Which entries of a folder play in a tournament."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from highwater.tools.submissions.gathering import digest
from highwater.tools.submissions.reading import Entry
from highwater_protocol.errors import bad_request
from highwater_protocol.values import printable

MAX_BOTS = 2000

_NAMED_PROBLEMS = 10


@attrs.frozen
class Folder:
    bots: dict[str, Path]
    digests: dict[str, str]
    """Of every bot and helper, by its name in the folder."""
    passed_over: list[Entry]


def field_of(source: Path, entries: Sequence[Entry]) -> Folder:
    bots = {entry.name: entry.path for entry in entries if entry.path}
    passed_over = [entry for entry in entries if not entry.path]
    if not 2 <= len(bots) <= MAX_BOTS:
        problems = (f"\n{entry.name}: {entry.problem}" for entry in passed_over[:_NAMED_PROBLEMS])
        raise bad_request(
            f"a tournament takes 2 to {MAX_BOTS:,} bots, but {source} has {len(bots):,}. "
            "A bot is a .py file, a .js file, a program, a folder or a zip, whose name does "
            f"not start with _{''.join(problems)}"
        )
    return Folder(bots, {e.handed_in: e.digest for e in entries if e.digest}, passed_over)


def python_files_of(folder: Path, entries: Sequence[Entry]) -> Folder:
    """The folder as version 1 of the state file knew it, when only its .py files played."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    files = {printable(p.name): p for p in paths if p.suffix.lower() == ".py" and p.is_file()}
    reason = "only .py files played when this tournament began: add --restart to let it play"
    return Folder(
        {printable(path.stem): path for name, path in files.items() if not name.startswith("_")},
        {name: digest(path) for name, path in files.items()},
        [
            attrs.evolve(entry, path=None, problem=entry.problem or reason)
            for entry in entries
            if not any(name in files for name in (entry.handed_in, *entry.handed_in.split(", ")))
        ],
    )
