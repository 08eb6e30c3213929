"""Reading a board file, in any of its four forms, into a layout."""

from array import array
from collections import Counter

from highwater_games.pacman.cells import GHOST, MAX_SIDE, OBSTACLE, PAC_MAN, VISITED
from highwater_games.pacman.forms import UNUSED_PLAYER, Form, Mark
from highwater_games.pacman.grid_text import Row, find_grid, lines_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.saves import Save, split_save
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

UNBROKEN_ROWS, UNBROKEN_COLS = 30, 20
"""The shape of a board that was written with no line breaks."""


def read_board(text: str) -> tuple[Layout, Save | None]:
    """The board as it is drawn, and the rest of the position if the file is a save."""
    save, lines = split_save(lines_of(text))
    form, rows = find_grid(lines)
    warnings: list[str] = []
    if form.is_layout:
        rows = _trimmed(rows, form)
    codes = [_codes_of(row, form) for row in rows]
    if form.is_layout:
        _pad(codes, rows, warnings)
    else:
        codes = _rectangle(codes, rows)
    layout = _layout_of(codes, warnings)
    if save:
        save.uncover(layout)
    return layout, save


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


def _layout_of(codes: list[list[int]], warnings: list[str]) -> Layout:
    layout = Layout(array("b"), len(codes[0]), warnings=warnings)
    unused: list[int] = []
    standing = {PAC_MAN: layout.players, GHOST: layout.ghosts, UNUSED_PLAYER: unused}
    for row in codes:
        for code in row:
            if code in standing:
                standing[code].append(len(layout.cells))
            layout.cells.append(VISITED if code in standing else code)
    if unused:
        warnings.append("Dropped the second player of each Pelita team.")
    return layout
