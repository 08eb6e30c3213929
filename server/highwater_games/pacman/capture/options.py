"""The options of the capture game, and the numbers in its rules."""

from typing import Literal

import attrs

from highwater_games import spec
from highwater_games.pacman.capture.board import offsets_within
from highwater_games.pacman.capture.mazes import MIN_COLS, MIN_ROWS
from highwater_games.pacman.cells import MAX_SIDE
from highwater_games.pacman.options import MAX_BOARD_CHARACTERS

KILL_POINTS = 5
SIGHT = 5
NOISE = offsets_within(5)
SHADE = 2
MAX_FOOD_AGE = 30
"""The turns of its team for which food can lie in a ghost's shade before it moves."""


@attrs.frozen(kw_only=True)
class CaptureOptions:
    rounds: int = spec("Moves that each character makes", default=300, between=(1, 10_000))
    # From 3, because these also hold the size of a board file, which may be a single corridor.
    rows: int = spec(
        f"Rows of a generated board, at least {MIN_ROWS}", default=16, between=(3, MAX_SIDE)
    )
    cols: int = spec(
        f"Columns of a generated board, even and at least {MIN_COLS}",
        default=32,
        between=(3, MAX_SIDE),
    )
    board: str | None = spec(
        "The text of a board file, such as a Pelita or Berkeley layout, which decides the size",
        default=None,
        length=(0, MAX_BOARD_CHARACTERS),
        file=True,
    )
    camping: bool = spec("Ghosts may camp on food, which then never moves", default=False)
    seats: Literal[2, 4] = spec("2 for a team each, or 4 for a character each", default=2)
