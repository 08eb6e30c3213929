"""Reading a board file, in any of its four forms, into a layout."""

from array import array
from collections import Counter
from typing import NamedTuple

from highwater_games.pacman.cells import GHOST, MAX_SIDE, OBSTACLE, PAC_MAN, VISITED
from highwater_games.pacman.forms import PELITA, PLAIN, UNUSED_PLAYER, Form, Mark
from highwater_games.pacman.grid_text import Line, Row, find_grid, lines_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.saves import Save, split_save
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

UNBROKEN_ROWS, UNBROKEN_COLS = 30, 20
"""The shape of a board that was written with no line breaks."""

_STARTS = (PAC_MAN, GHOST, UNUSED_PLAYER)


class Drawing(NamedTuple):
    layout: Layout
    form: Form
    starts: list[tuple[str, int]]
    """Everyone who is drawn: the symbol, and its cell."""


def read_board(text: str) -> tuple[Layout, Save | None]:
    """The board as it is drawn, and the rest of the position if the file is a save."""
    save, lines = split_save(lines_of(text))
    layout, form, starts = _drawing_of(lines)
    unused = sorted({symbol for symbol, _ in starts if form.alphabet[symbol] == UNUSED_PLAYER})
    if unused and form is PELITA:
        layout.warnings.append("Dropped the second player of each Pelita team.")
    elif unused:
        which = f"start{'s' * (len(unused) > 1)} {' and '.join(unused)}"
        layout.warnings.append(f"Dropped {which}: no game here has three a side.")
    if form is PLAIN:  # P is the first seat, wherever Q stands
        seconds = {cell for symbol, cell in starts if symbol == "Q"}
        layout.players.sort(key=seconds.__contains__)
    if save:
        save.uncover(layout)
    return layout, save


def read_drawing(text: str) -> Drawing:
    """For a game that gives the starts a meaning of its own. Of a save, it reads only the grid."""
    return _drawing_of(split_save(lines_of(text))[1])


def _drawing_of(lines: list[Line]) -> Drawing:
    form, rows = find_grid(lines)
    warnings: list[str] = []
    if form.is_layout:
        rows = _trimmed(rows, form)
    codes = [_codes_of(row, form) for row in rows]
    if form.is_layout:
        _pad(codes, rows, warnings)
    else:
        codes = _rectangle(codes, rows)
    flat = [code for row in codes for code in row]
    cells = array("b", [VISITED if code in _STARTS else code for code in flat])
    players, ghosts = ([c for c, code in enumerate(flat) if code == who] for who in _STARTS[:2])
    symbols = (m.symbol for row in rows for m in row.marks if form.alphabet[m.symbol] in _STARTS)
    starts = zip(symbols, (cell for cell, code in enumerate(flat) if code in _STARTS), strict=True)
    return Drawing(Layout(cells, len(codes[0]), players, ghosts, warnings), form, list(starts))


def _trimmed(rows: list[Row], form: Form) -> list[Row]:
    """Without the indentation and trailing spaces, which a layout would take for floor."""
    indents = [next(i for i, mark in enumerate(row.marks) if mark.symbol != " ") for row in rows]
    ends = [_end_of(row.marks) for row in rows]
    walled = all(
        form.alphabet.get(row.marks[indent].symbol) == OBSTACLE
        for row, indent in zip(rows, indents, strict=True)
    )
    if walled and len({end - indent for indent, end in zip(indents, ends, strict=True)}) == 1:
        spans = list(zip(indents, ends, strict=True))  # a clean rectangle, unevenly indented
    else:
        left, right = min(indents), max(ends)
        spans = []
        for row, end in zip(rows, ends, strict=True):
            # A row that starts open may be a tunnel, so its spaces up to the right edge are floor.
            starts_open = form.alphabet.get(row.marks[left].symbol) != OBSTACLE
            reaches_edge = len(row.marks) == right or (starts_open and len(row.marks) > right)
            spans.append((left, right if reaches_edge else end))
    return [Row(row.line, row.marks[a:b]) for row, (a, b) in zip(rows, spans, strict=True)]


def _end_of(marks: list[Mark]) -> int:
    return next(end for end in range(len(marks), 0, -1) if marks[end - 1].symbol != " ")


def _codes_of(row: Row, form: Form) -> list[int]:
    for index, (symbol, column) in enumerate(row.marks):
        if symbol not in form.alphabet:
            which = "" if index + 1 == column else f" (cell {index + 1} of its row)"
            known = " ".join(symbol if symbol != " " else "space" for symbol in form.alphabet)
            raise bad_request(
                f"board: line {row.line}, column {column}{which}: {quoted(symbol)} is unknown. "
                f"The file reads as {form.name}, which has only {known}"
            )
    return [form.alphabet[mark.symbol] for mark in row.marks]


def _pad(codes: list[list[int]], rows: list[Row], warnings: list[str]) -> None:
    width = max(map(len, codes))
    _check_size(len(codes), width)
    short = [row.line for row in rows if len(row.marks) < width]
    if short:
        warnings.append(f"Padded short rows with wall, starting at line {short[0]}.")
    for row in codes:
        row += [OBSTACLE] * (width - len(row))


def _rectangle(codes: list[list[int]], rows: list[Row]) -> list[list[int]]:
    widths = Counter(map(len, codes))
    width = max(widths, key=lambda each: (widths[each], each))
    for row in rows:
        if len(row.marks) != width:
            raise bad_request(
                f"board: line {row.line} has {len(row.marks)} cells, but other rows have {width}"
            )
    if {len(codes), width} == {1, UNBROKEN_ROWS * UNBROKEN_COLS}:
        flat = [code for row in codes for code in row]
        return [flat[at : at + UNBROKEN_COLS] for at in range(0, len(flat), UNBROKEN_COLS)]
    _check_size(len(codes), width)
    return codes


def _check_size(rows: int, cols: int) -> None:
    if max(rows, cols) > MAX_SIDE:
        unbroken = f" Without line breaks it must have {UNBROKEN_ROWS * UNBROKEN_COLS} cells."
        raise bad_request(
            f"board: it is {rows} by {cols}, but a side may be at most {MAX_SIDE}."
            + (unbroken if rows == 1 else "")
        )
