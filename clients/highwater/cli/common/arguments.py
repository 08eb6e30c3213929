"""Arguments that several commands share, and how they are read."""

import re
from collections.abc import Iterable
from pathlib import Path

import attrs
import click

from highwater_protocol.codec import decode_text, json_or_text
from highwater_protocol.values import MAX_INTEGER, Map, check_value, printable, quoted

MAX_FILE_BYTES = 1024 * 1024

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _read_seed(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    if text is not None and (not text or printable(text) != text):
        raise click.BadParameter("write a number or a word, such as 7")
    if text is not None and re.fullmatch(r"0|-?[1-9][0-9]{0,15}", text):
        return int(text) if abs(int(text)) <= MAX_INTEGER else text
    return text


@attrs.frozen
class Assignments:
    """What `--set` said. It stays text until the game is known, whose options have the types."""

    texts: dict[str, str]

    def __bool__(self) -> bool:
        return bool(self.texts)

    def typed_by(self, schema: Map) -> Map:
        """Each value as JSON, or else as text. An option that holds a string takes 123 as text."""
        options: Map = {}
        for name, text in self.texts.items():
            kind = schema.get("properties", {}).get(name, {}).get("type")
            value = json_or_text(text)
            takes_only_text = kind == "string" or (kind == ["string", "null"] and value is not None)
            options[name] = text if takes_only_text and not isinstance(value, str) else value
        check_value(options)
        return options


def _split(_: click.Context, __: click.Parameter, settings: Iterable[str]) -> Assignments:
    texts = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"write OPTION=VALUE, such as rows=10, not {quoted(setting)}")
        texts[name.strip()] = text
    return Assignments(texts)


seed_option = click.option(
    "--seed", callback=_read_seed, metavar="SEED", help="A number or word that repeats a game."
)
set_option = click.option(
    "--set",
    "assigned",
    multiple=True,
    callback=_split,
    metavar="OPTION=VALUE",
    help="Set one of the game's options. VALUE is a number, true, false, text or a JSON list.",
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
