"""The Pac-Man menu's entries, which the screen and plain mode share."""

from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

ENTRIES = ("Single player", "Two players", "Exit")
GAMES = ("pacman-solo", "pacman-duel", None)


def game_chosen(typed: str) -> str | None:
    """The game that an answer stands for, or None to exit."""
    numbers = [str(number) for number in range(1, len(ENTRIES) + 1)]
    if typed.strip() not in numbers:
        raise bad_request(f"{quoted(typed.strip())} is not on the menu. Choose 1, 2 or 3.")
    return GAMES[numbers.index(typed.strip())]
