"""Arguments that several commands share, and how they are read."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import click

from highwater_protocol.text_files import decode_text
from highwater_protocol.values import MAX_INTEGER, Map, printable, quoted

MAX_FILE_BYTES = 1024 * 1024

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _read_seed(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    if text is not None and (not text or printable(text) != text):
        raise click.BadParameter("write a number or a word, such as 7")
    if text is not None and re.fullmatch(r"0|-?[1-9][0-9]{0,15}", text):
        return int(text) if abs(int(text)) <= MAX_INTEGER else text
    return text


def read_assignments(_: click.Context, __: click.Parameter, settings: Iterable[str]) -> Map:
    options: Map = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"write OPTION=VALUE, such as rows=10, not {quoted(setting)}")
        try:
            options[name.strip()] = json.loads(text)
        except (ValueError, RecursionError):
            options[name.strip()] = text
    return options


seed_option = click.option(
    "--seed", callback=_read_seed, metavar="SEED", help="A number or word that repeats a game."
)
set_option = click.option(
    "--set",
    "options",
    multiple=True,
    callback=read_assignments,
    metavar="OPTION=VALUE",
    help="Set one of the game's options. VALUE is JSON, or else plain text.",
)


def read_text_file(path: Path) -> str:
    """A small text file, in whichever encoding it was saved."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise click.ClickException(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"{path} is larger than 1 MiB, which is the limit")
    return decode_text(data)
