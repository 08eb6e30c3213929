"""What a seat sees as planes of numbers, for training."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from highwater_games import Encoder, SeatView
from highwater_games.pacman.capture.board import MOVES, WALL
from highwater_games.pacman.capture.options import MAX_FOOD_AGE
from highwater_games.pacman.capture.seen import character_of

_PLANES = (
    "blocked",
    "targets",
    "me",
    "threats",
    "prey",
    "guesses",
    "mate",
    "home",
    "own_food",
    "shaded",
    "lead",
    "time",
)
_COLOURS = {
    "blocked": ((44, 62, 148), 1.0),
    "targets": ((240, 226, 190), 0.14),
    "own_food": ((130, 160, 255), 0.14),
    "guesses": ((150, 150, 160), 0.3),
    "mate": ((90, 220, 200), 0.42),
    "me": ((255, 214, 51), 0.42),
    "prey": ((255, 160, 170), 0.38),
    "threats": ((240, 70, 80), 0.38),
}


def _observe(seen: SeatView) -> NDArray[np.float32]:
    view, known, team = seen.view, seen.private["positions"], seen.seat % 2
    blocked: NDArray[np.bool_] = np.array([list(line) for line in view["walls"]]) == WALL

    def marks(cells: Iterable[Sequence[int]]) -> NDArray[np.bool_]:
        plane = np.zeros_like(blocked)
        plane.flat[[row * cols + col for row, col in cells]] = True
        return plane

    cols = blocked.shape[1]
    home = np.broadcast_to((np.arange(cols) >= cols // 2) == team, blocked.shape)
    me, opponents = character_of(seen, seen.seat), (1 - team, 3 - team)
    sighted = marks(known[n] for n in opponents if known[n])
    shaded = np.zeros(blocked.shape)
    for food in seen.private["shaded"]:
        shaded[tuple(food["pos"])] = min(food["age"] / MAX_FOOD_AGE, 1)
    total = sum(view["scores"])
    planes = {
        "blocked": blocked,
        "targets": marks(view["food"][1 - team]),
        "me": marks([known[me]]),
        "threats": sighted & ~home,
        "prey": sighted & home,
        "guesses": marks(view["characters"][n]["guess"] for n in opponents if not known[n]),
        "mate": marks([known[me ^ 2]]),
        "home": home,
        "own_food": marks(view["food"][team]),
        "shaded": shaded,
        "lead": view["scores"][team] / total if total else 0.5,
        "time": view["round"] / seen.options["rounds"],
    }
    return np.array(np.broadcast_arrays(*(planes[name] for name in _PLANES)), np.float32)


ENCODER = Encoder(tuple(MOVES), _observe, _PLANES, _COLOURS)
