"""How everything in town looks: large, small, and without colour."""

from typing import NamedTuple

from rich.cells import set_cell_size

from highwater_protocol.values import printable

LAWN = "#16322f"
"""One shade: with 256 colours, two that are close turn into a harsh checkerboard."""
SPOTLIGHT = "#4d6f5c"
GOLD, GREEN, RED, VIOLET, GREY = "#ffd23f", "#5fd68b", "#ff6b6b", "#c9a3ff", "#8797ad"

_ROOFS = ("#e8735f", "#f0a24a", "#52b6c0")
_SLATE = "#78908f"


class Line(NamedTuple):
    text: str
    style: str


class Look(NamedTuple):
    letter: str
    small: Line
    """Two columns."""
    large: tuple[Line, Line]
    """Two lines of four columns."""


def _look(letter: str, style: str, small: str, top: str, bottom: str, under: str = "") -> Look:
    return Look(letter, Line(small, style), (Line(top, style), Line(bottom, under or style)))


HOUSES = [_look("H", roof, "▟▙", "▟██▙", "▐▛▜▌", "#ffe2a3") for roof in _ROOFS]
TRADED = _look("h", _SLATE, "▗▖", "▟██▙", "▐██▌")
BLOW = _look("*", f"bold {GOLD}", "><", "\\||/", "/||\\")
BY_LETTER = {
    " ": _look(" ", "", "  ", "    ", "    "),
    "W": _look("W", "#465a72 on #263444", "▒▒", "▒▒▒▒", "▒▒▒▒"),
    "B": _look("B", "bold #ffffff on #c2302b", "òó", " òó ", "o══o"),
    "V": _look("V", "bold #ffffff on #7a2fe0", "ÒÓ", " ÒÓ ", "O══O"),
    "P": _look("P", f"bold {VIOLET}", "▛▜", "▐°°▌", "▟▌▐▙"),
    "T": _look("T", "#4cc26b", "♣♣", "♣♣♣♣", " ▐▌ ", "#a5764f"),
}


def tailor_look(symbol: str, alive: bool) -> Look:
    symbol = printable(symbol)
    style = f"bold #0b1020 on {GOLD if alive else '#dfe3e8'}"
    if not alive:
        return _look(symbol, style, "xx", " xx ", "RIP ")
    return _look(symbol, style, set_cell_size(symbol, 2), "-oo-", set_cell_size(f" {symbol}", 4))
