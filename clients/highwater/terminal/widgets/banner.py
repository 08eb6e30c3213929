"""A picture for the screens that come before a game."""

from rich.text import Text
from textual.widgets import Static

_PACMAN = (" ▄███▄ ", "███▀▀  ", "███▄▄  ", " ▀███▀ ")
_DOTS = ("", "", " ▀   ▀   ▀", "")
_GHOST = (" ▄███▄ ", "█ ██ ██", "███████", "█▀█▀█▀█")


def banner() -> Static:
    lines = (
        Text.assemble((pacman, "#ffd23f"), dots.ljust(13), (ghost, "#ff4d4d"))
        for pacman, dots, ghost in zip(_PACMAN, _DOTS, _GHOST, strict=True)
    )
    return Static(Text("\n").join(lines), id="banner")
