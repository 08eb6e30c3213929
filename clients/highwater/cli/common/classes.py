"""What the commands that play a whole class's bots have in common."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from highwater.runner.loading import read_source
from highwater.runner.process import ProcessLimits
from highwater.tools.submissions.gathering import imports_of
from highwater.tools.submissions.reading import Entry, read_submissions
from highwater_protocol.rest import ClockSetting
from highwater_protocol.shapes import read
from highwater_protocol.values import printable

Command = TypeVar("Command", bound=Callable[..., Any])

_SECONDS = click.FloatRange(0, 86_400)

folder_argument = click.argument("folder", type=click.Path(exists=True, path_type=Path))


def limit_options(command: Command) -> Command:
    for name, kind, default, unit, text in (
        (
            "--memory-mib",
            click.IntRange(64, 2**20),
            ProcessLimits().memory_mib,
            "N",
            "Memory for each bot.",
        ),
        ("--load-s", click.IntRange(1, 3600), 10, "S", "Time for an import."),
        ("--bank-s", _SECONDS, 10.0, "S", "Extra time for a game."),
        ("--move-s", _SECONDS, 1.0, "S", "Free time for a move."),
    ):
        command = click.option(name, type=kind, default=default, metavar=unit, help=text)(command)
    return command


def read_clock(move_s: float, bank_s: float) -> ClockSetting:
    clock = read(ClockSetting, {"move_s": move_s, "bank_s": bank_s})
    if not move_s + bank_s:
        raise click.UsageError("with --move-s and --bank-s both 0, no bot could move")
    return clock


def default_out(folder: Path, name: str) -> Path:
    return folder / name if folder.is_dir() else folder.with_name(f"{folder.stem}-{name}")


@contextlib.contextmanager
def reading_class(folder: Path, out: Path) -> Iterator[list[Entry]]:
    # Run from inside FOLDER, a worker would take a bot called signal.py for Python's own.
    os.environ["PYTHONSAFEPATH"] = "1"
    with read_submissions(folder, out) as entries:
        yield entries


def say(text: str) -> None:
    # Through sys.stderr as it is now, so that the text appears above the progress bar.
    print(printable(text), file=sys.stderr)


def say_passed_over(entries: Iterable[Entry]) -> None:
    for entry in entries:
        say(f"Passed over {entry.name}: {entry.problem}.")


def say_hidden_by_sandbox(folder: Path, entries: Sequence[Entry]) -> None:
    """Files that bots share without the sandbox would otherwise be missed without a word."""
    files = [entry.path for entry in entries if entry.path and entry.path.is_file()]
    texts = [text for path in files if path.parent == folder and (text := _text_of(path))]
    imported = imports_of(files)
    for entry in entries:
        name = Path(entry.handed_in)
        is_shared = name.match("_*.py")
        if entry.is_student or is_shared or not texts:
            continue
        if name.stem in imported or any(name.name in text for text in texts):
            say(
                f"Warning: in the sandbox, a bot that is one file cannot see {name}."
                " Put each bot that needs it in a folder, with a copy."
            )


def _text_of(path: Path) -> str:
    try:
        return read_source(path)
    except (OSError, ValueError):
        return ""  # it will fail to load, and say why


@contextlib.contextmanager
def writing_to(out: Path) -> Iterator[None]:
    try:
        out.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.filename is None:
            raise
        raise click.ClickException(
            printable(f"cannot write {error.filename}: {error.strerror}. Close it, or use --out")
        ) from None
