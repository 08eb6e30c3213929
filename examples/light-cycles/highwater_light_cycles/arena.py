"""Positions in the arena, for the rules and the bots."""

from collections.abc import Sequence
from typing import Any, TypeAlias

Cell: TypeAlias = tuple[int, int]
Map: TypeAlias = dict[str, Any]

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
BEHIND = {"up": "down", "right": "left", "down": "up", "left": "right"}


def ahead(cell: Sequence[int], direction: str) -> Cell:
    down, across = STEPS[direction]
    return cell[0] + down, cell[1] + across


def free_cells(cycles: Sequence[Map], rows: int, cols: int) -> set[Cell]:
    walls = {(row, col) for cycle in cycles for row, col in cycle["trail"]}
    return {(row, col) for row in range(rows) for col in range(cols)} - walls


def starts(rows: int, cols: int, inset: int) -> list[tuple[Cell, str]]:
    """Eight places, clockwise from the top left, each with a heading along the ring."""
    top, left, bottom, right = inset, inset, rows - 1 - inset, cols - 1 - inset
    half = [
        ((top, left), "right"),
        ((top, cols // 2), "right"),
        ((top, right), "down"),
        ((rows // 2, right), "down"),
    ]
    return half + [((top + bottom - r, left + right - c), BEHIND[way]) for (r, c), way in half]
