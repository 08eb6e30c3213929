"""Helpers for the encoders of games on a grid. This needs NumPy, so only encoders import it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

WALLS_AND_TARGETS = {"blocked": ((44, 62, 148), 1.0), "targets": ((240, 226, 190), 0.14)}
ME = (255, 214, 51), 0.42
THREAT = (240, 70, 80), 0.38


def marks(grid: NDArray[Any], cells: Iterable[Sequence[int]]) -> NDArray[np.bool_]:
    plane = np.zeros(grid.shape, np.bool_)
    for row, col in cells:
        plane[row, col] = True
    return plane


def stack(grid: NDArray[Any], names: Sequence[str], planes: Mapping[str, Any]) -> NDArray[Any]:
    """A plane that is given as one number is filled with it."""
    observation = np.empty((len(names), *grid.shape), np.float32)
    for index, name in enumerate(names):
        observation[index] = planes[name]
    return observation
