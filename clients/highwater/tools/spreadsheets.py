"""CSV that a spreadsheet opens as it was meant, whatever strangers put in its cells."""

import csv
import io
import re
from collections.abc import Sequence

from highwater_protocol.values import Map, printable

# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, quoted or not.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def spreadsheet(rows: Sequence[Map]) -> bytes:
    """A cell that a row lacks is left empty."""
    text, columns = io.StringIO(), list({column: None for row in rows for column in row})
    cells = ([_defused(row.get(column)) for column in columns] for row in rows)
    csv.writer(text).writerows([columns, *cells])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _defused(cell: object) -> object:
    """An apostrophe makes text of what a spreadsheet would run as a formula."""
    return _FORMULA_START.sub("'", printable(cell)) if isinstance(cell, str) else cell
