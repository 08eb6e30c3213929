"""Finding the grid in a board file's text: which form it has, where it starts, and its rows."""

import re
from bisect import bisect
from itertools import groupby
from typing import NamedTuple

from highwater_games.pacman.cells import MAX_SIDE, OBSTACLE
from highwater_games.pacman.forms import (
    CODES,
    FORMS,
    PELITA,
    SEPARATORS,
    Form,
    Mark,
    codes_in,
    is_number,
)
from highwater_protocol.errors import bad_request

MAX_LINES = 1000
"""Not counting blank ones. The largest save has about 300."""

MAX_LINE_CHARACTERS = 20_000
"""Room for a board with no line breaks, in the longest spelling that a program gives a number."""

_LINE_END = re.compile("\r\n|[\r\n\v\f\x85\u2028\u2029]")
_WORD = re.compile(r"[^\W\d_]{3}")
# A spreadsheet's error, such as #N/A or #REF!, is a cell that went wrong and not a comment.
_COMMENT = re.compile(f"[{SEPARATORS}]*#(?!(N/A|[A-Z/0]+[!?])[{SEPARATORS}]+-?[0-9])")
_FENCE = re.compile(r"\s*```\w*\s*")
_NEXT_LIST = re.compile(r"[\]}][ ,]*(?=[\[{])")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS + "[]{}")

# What word processors and web pages put in place of plain characters, and what they add unseen.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\ufeff\u00ad\u200b\u200e\u200f\u2060\x00\x1a", "")
    | {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
)


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    marks: list[Mark]


def lines_of(text: str) -> list[Line]:
    """The lines that hold anything, in plain characters."""
    lines = [
        Line(number, line)
        for number, line in enumerate(_LINE_END.split(text.translate(_TYPOGRAPHY)), 1)
        if line.strip(SEPARATORS + "[]{}") and not _FENCE.fullmatch(line)
    ]
    if len(lines) > MAX_LINES:
        raise bad_request(f"board: it has {len(lines)} lines, but at most {MAX_SIDE} rows fit")
    for number, line in lines:
        if len(line) > MAX_LINE_CHARACTERS:
            raise bad_request(f"board: line {number} has over {MAX_LINE_CHARACTERS} characters")
    return lines


def find_grid(lines: list[Line]) -> tuple[Form, list[Row]]:
    fits = {form.name: [_fit(form, line.text) for line in lines] for form in FORMS}
    form = max(FORMS, key=lambda each: (sum(map(bool, fits[each.name])), sum(fits[each.name])))
    fitting = [line for line, fit in zip(lines, fits[form.name], strict=True) if fit]
    if not fitting:
        names = ", ".join(each.name for each in FORMS[:-1])
        where = f"line {lines[0].number}, column 1: " if lines else ""
        raise bad_request(f"board: {where}there is no grid. Expected {names} or {FORMS[-1].name}")
    start = lines.index(fitting[0])
    while start and _is_spoilt_row(form, lines[start - 1], lines[start]):
        start -= 1
    grid = lines[start:]
    if form is PELITA:
        grid = _without_banner(grid)
    else:
        grid = [line for line in grid if not _COMMENT.match(line.text)]
    if form is CODES and len(grid) > 1 and _is_size_line(grid):
        del grid[0]
    if form is CODES and len(grid) == 1:
        return form, _rows_of_nested_lists(grid[0])
    rows = [Row(line.number, form.split(line.text)) for line in grid]
    return form, _within_frame(rows, form) if form.is_layout else rows


def _rows_of_nested_lists(line: Line) -> list[Row]:
    """A program prints a matrix on one line, as `[[3, -1], [2, -1]]`."""
    ends = [found.end() for found in _NEXT_LIST.finditer(line.text)]
    rows = groupby(CODES.split(line.text), key=lambda mark: bisect(ends, mark.column))
    return [Row(line.number, list(marks)) for _, marks in rows]


def _within_frame(rows: list[Row], form: Form) -> list[Row]:
    """Without a title such as `Lab 3` or `# 30 20`, whose letters and digits a layout has too.

    A line counts as a title if it stands above the wall that frames the grid.
    """
    drawn = ["".join(mark.symbol for mark in row.marks).strip() for row in rows]
    wall = next(symbol for symbol, code in form.alphabet.items() if code == OBSTACLE)
    bottom = drawn[-1] if drawn else ""
    if set(bottom) != {wall} or bottom not in drawn[:-2]:
        return rows
    top = drawn.index(bottom)
    is_title = all(len(text) != len(bottom) and not text.endswith(wall) for text in drawn[:top])
    return rows[top:] if is_title else rows


def _fit(form: Form, line: str) -> int:
    """How many of a line's characters belong to a form, or 0 if most of them do not."""
    symbols = line.translate(_NO_SEPARATORS).replace("…", "...")
    # Any number counts, so that a row of another program's codes is refused and not skipped.
    known = sum(len(word) for word in codes_in(line) if is_number(word))
    if form is not PELITA and _COMMENT.match(line):
        return 0
    if form is not CODES:
        if known == len(symbols):  # the layouts have digits too, but never only digits
            return 0
        known = sum(map(symbols.count, form.alphabet))
    outside = len(symbols) - known
    return known if known > outside or (known == outside and not _WORD.search(line)) else 0


def _without_banner(grid: list[Line]) -> list[Line]:
    """Pelita's wall is the comment sign, so a rule of `#` above a comment looks like a row."""
    start = 0
    for index, line in enumerate(grid[:-1]):
        symbols = line.text.translate(_NO_SEPARATORS)
        is_comment = symbols.startswith("#") and _WORD.search(line.text) is not None
        if symbols == "#" or (is_comment and not _fit(PELITA, line.text.replace("#", "") + "#")):
            start = index + 1
        elif symbols.strip("#"):
            break
    return grid[start:]


def _is_spoilt_row(form: Form, line: Line, below: Line) -> bool:
    """Whether this is a faulty row, with a word in it or a remark after it, and not a title."""
    if form.is_layout:
        return False
    cells = [mark.symbol for mark in form.split(line.text.partition("#")[0])]
    if len(cells) == len(form.split(below.text)) and form.alphabet.keys() >= set(cells):
        return True
    words = codes_in(line.text) if form is CODES else []
    return len(words) == len(codes_in(below.text)) and sum(map(is_number, words)) * 2 > len(words)


def _is_size_line(grid: list[Line]) -> bool:
    """Whether the first line is a title made of numbers, such as `30 20` or a date."""
    first, second = codes_in(grid[0].text.partition("#")[0]), codes_in(grid[1].text)
    if len(first) == len(second):
        return False
    size = sorted([str(len(grid) - 1), str(len(second))])
    known = sum(mark.symbol in CODES.alphabet for mark in CODES.split(grid[0].text))
    return sorted(first) == size or known * 2 < len(first)
