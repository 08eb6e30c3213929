"""The options of the three games."""

import attrs

from highwater_games.pacman.cells import MAX_SIDE, MIN_GENERATED_SIDE
from highwater_protocol.shapes import spec

_SIDES = f"from {MIN_GENERATED_SIDE} to {MAX_SIDE}; a board file decides its own"


@attrs.frozen(kw_only=True)
class BoardOptions:
    rows: int = spec(f"Rows, {_SIDES}", default=30, between=(1, MAX_SIDE))
    cols: int = spec(f"Columns, {_SIDES}", default=20, between=(1, MAX_SIDE))
    obstacles: int | None = spec(
        "Obstacles; a quarter of the cells unless given", default=None, between=(0, MAX_SIDE**2)
    )
    wrap: bool = spec("Leaving by one edge enters at the opposite edge", default=False)


@attrs.frozen(kw_only=True)
class DuelOptions(BoardOptions):
    stall_limit: int = spec(
        "Moves in a row without a new cell that end the game", default=300, between=(1, 100_000)
    )
