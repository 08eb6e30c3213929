"""The options of the three games."""

from typing import Any

import attrs

from highwater_games.pacman.arcade_maze import ARCADE_COLS, ARCADE_ROWS
from highwater_games.pacman.cells import MAX_SIDE, MIN_GENERATED_SIDE
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.shapes import Spec, spec

FRIGHT_S = 6
MAX_BOARD_CHARACTERS = 200_000
"""Twice what the largest board takes as a spreadsheet writes it, with quotes and decimals."""

MAX_SOLO_GHOSTS = 100
MAX_POWER_MOVES = 10_000
MAX_STALL_LIMIT = 100_000
MAX_LIVES = 99


def _side(doc: str, default: int) -> Any:
    # From 1, because these also hold the size of a board file, which may be a single corridor.
    declared = Spec(doc, between=(1, MAX_SIDE))
    return attrs.field(default=default, validator=_check_side, metadata={Spec: declared})


def _check_side(_: object, field: "attrs.Attribute[int]", side: int) -> None:
    if not 1 <= side <= MAX_SIDE:
        raise bad_side(field.name, side)


def bad_side(name: str, side: int) -> Refusal:
    return bad_request(
        f"options.{name} must be from {MIN_GENERATED_SIDE} to {MAX_SIDE}, not {side}"
    )


def _wrap(*, default: bool) -> Any:
    return spec("Leaving by one edge enters at the opposite edge", default=default)


@attrs.frozen(kw_only=True)
class BoardOptions:
    rows: int = _side(f"Rows of a generated board, at least {MIN_GENERATED_SIDE}", 30)
    cols: int = _side(f"Columns of a generated board, at least {MIN_GENERATED_SIDE}", 20)
    wrap: bool = _wrap(default=False)
    board: str | None = spec(
        "The text of a board file or a save, which decides size, ghosts and tiles",
        default=None,
        length=(0, MAX_BOARD_CHARACTERS),
        file=True,
    )


@attrs.frozen(kw_only=True)
class TurnOptions(BoardOptions):
    obstacles: int | None = spec(
        "Obstacles; a quarter of the cells unless given", default=None, between=(0, MAX_SIDE**2)
    )
    stall_limit: int = spec(
        "Moves in a row without a new cell that end the game",
        default=300,
        between=(1, MAX_STALL_LIMIT),
    )


@attrs.frozen(kw_only=True)
class DuelOptions(TurnOptions):
    pass


@attrs.frozen(kw_only=True)
class SoloOptions(TurnOptions):
    ghosts: int = spec("Ghosts", default=3, between=(0, MAX_SOLO_GHOSTS))
    power_tiles: int = spec("Power tiles", default=4, between=(0, MAX_SIDE**2))
    power_moves: int = spec(
        "Moves for which a power tile makes Pac-Man immune",
        default=20,
        between=(1, MAX_POWER_MOVES),
    )


@attrs.frozen(kw_only=True)
class ArcadeOptions(BoardOptions):
    rows: int = _side("Rows, which the maze or the board file decides", ARCADE_ROWS)
    cols: int = _side("Columns, which the maze or the board file decides", ARCADE_COLS)
    wrap: bool = _wrap(default=True)
    ticks_per_s: int = spec("Cells that Pac-Man moves in a second", default=8, between=(1, 200))
    lives: int = spec("Lives", default=3, between=(1, MAX_LIVES))
