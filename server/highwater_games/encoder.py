"""A game as numbers, for training."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from highwater_games.seat_view import SeatView


@attrs.frozen
class Encoder:
    actions: Sequence[Any]
    """Every action of the game. An agent chooses an index into this."""

    observe: Callable[[SeatView], Any]
    """Numbers from 0 to 1, always in the same shape: a NumPy array, or nested lists."""

    planes: Sequence[str] = ()
    """If an observation is a stack of grids, their names."""

    colours: Mapping[str, tuple[tuple[int, int, int], float]] = attrs.Factory(dict)
    """The planes to draw, bottom first, each with its colour and its radius in cells."""

    points_per_reward: float = 1

    observe_game: Callable[[Any, int], Any] | None = None
    """A quicker way to the same numbers, from the game itself and a seat. Environments use it."""
