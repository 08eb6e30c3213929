"""The four forms of board file: their alphabets, and how each one's lines split into cells."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import attrs

from highwater_games.pacman.cells import GHOST, OBSTACLE, PAC_MAN, POWER_TILE, UNVISITED, VISITED

UNUSED_PLAYER = -2
"""The code of a start that only a game of teams has a use for."""

SEPARATORS = " \t,;\"'"
"""Between cells. Quotes are what a spreadsheet puts round a cell, or before one."""

_CODE = re.compile(rf"[^{SEPARATORS}\[\]{{}}]+")
_SYMBOL = re.compile(f"[^{SEPARATORS}]")
_NUMBER = re.compile(r"[-+(]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9]+)?[-)]?")
_WHOLE = re.compile(r"(-?[0-9]+)(?:\.0+)?(?:[eE]\+0+)?")
_DECIMAL_COMMA = re.compile(r"(?:^|(?<=[;\t]))(\"?-?[0-9]),(0+\"?)(?=[;\t]|$)")
_FIELD_BREAK = re.compile("[,;\t]")


class Mark(NamedTuple):
    """A cell as it is written, and its column in the file, from 1."""

    symbol: str
    column: int


@attrs.frozen
class Form:
    name: str
    alphabet: Mapping[str, int]
    split: Callable[[str], list[Mark]]

    @property
    def is_layout(self) -> bool:
        """In a layout a space is a cell, and rows may be ragged."""
        return " " in self.alphabet


def codes_in(line: str) -> list[str]:
    return _CODE.findall(line)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def _split_codes(line: str) -> list[Mark]:
    if ";" in line or "\t" in line:
        line = _DECIMAL_COMMA.sub(r"\1.\2", line)
    return [
        Mark(whole[1] if (whole := _WHOLE.fullmatch(code[0])) else code[0], code.start() + 1)
        for code in _CODE.finditer(line)
    ]


def _split_symbols(line: str) -> list[Mark]:
    return _undo_autocorrect([Mark(each[0], each.start() + 1) for each in _SYMBOL.finditer(line)])


def _split_layout(line: str) -> list[Mark]:
    body = line.rstrip(",;\t")
    fields = _FIELD_BREAK.split(body)
    filled = [field.strip(" \"'") for field in fields if field.strip(" \"'")]
    marks, column = [], 1
    if len(filled) > 1 and all(len(field) == 1 for field in filled):  # a spreadsheet's cells
        for field in fields:
            symbol = field.strip(" \"'") or " "
            marks.append(Mark(symbol, column + max(field.find(symbol), 0)))
            column += len(field) + 1
        return marks
    start, end = len(body) - len(body.lstrip(SEPARATORS)), len(body.rstrip(SEPARATORS))
    for index, symbol in enumerate(body):
        if symbol == "\t":
            marks += [Mark(" ", index + 1)] * (8 - len(marks) % 8)
        elif symbol == " " or start <= index < end:
            marks.append(Mark(symbol, index + 1))
    return _undo_autocorrect(marks)


def _undo_autocorrect(marks: list[Mark]) -> list[Mark]:
    """A word processor joins three dots, and starts a line with a capital or a bullet."""
    if marks and marks[0].symbol in ("O", "\N{BULLET}"):
        marks[0] = Mark("o" if marks[0].symbol == "O" else "*", marks[0].column)
    return [
        each
        for mark in marks
        for each in ([Mark(".", mark.column)] * 3 if mark.symbol == "…" else [mark])
    ]


CODES = Form(
    "a matrix of codes",
    {str(code): code for code in (UNVISITED, VISITED, OBSTACLE, PAC_MAN, POWER_TILE, GHOST)},
    _split_codes,
)
PLAIN = Form(
    "the plain display",
    {"+": UNVISITED, "*": VISITED, "X": OBSTACLE, "o": POWER_TILE, "G": GHOST}
    | dict.fromkeys("PQ", PAC_MAN),
    _split_symbols,
)
BERKELEY = Form(
    "a UC Berkeley layout",
    {"%": OBSTACLE, ".": UNVISITED, " ": VISITED, "o": POWER_TILE, "P": PAC_MAN}
    | dict.fromkeys("G1234", GHOST)
    | dict.fromkeys("56", UNUSED_PLAYER),
    _split_layout,
)
PELITA = Form(
    "a Pelita layout",
    {"#": OBSTACLE, ".": UNVISITED, " ": VISITED}
    | dict.fromkeys("ax01", PAC_MAN)
    | dict.fromkeys("by23", UNUSED_PLAYER),
    _split_layout,
)

FORMS = (CODES, PLAIN, BERKELEY, PELITA)
