"""A turn as text or as a picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highwater.envs.encoding import observe, planes_of
from highwater_games.botkit.turn import Turn

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 8}

_CELL = 16
_BACKGROUND = (12, 14, 28)
_FROM_CENTRE = np.hypot(*(np.indices((_CELL, _CELL)) - (_CELL - 1) / 2)) / _CELL
# For each plane that is drawn, bottom first: its colour, and its radius in cells.
_LOOKS = {
    "blocked": ((44, 62, 148), 1.0),
    "targets": ((240, 226, 190), 0.14),
    "power_tiles": ((255, 255, 255), 0.3),
    "bullies": ((244, 140, 50), 0.45),
    "trees": ((70, 170, 90), 0.45),
    "opponent": ((90, 220, 200), 0.48),
    "me": ((255, 214, 51), 0.42),
    "prey": ((130, 160, 255), 0.38),
    "threats": ((240, 70, 80), 0.38),
}


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(f"render_mode must be one of {METADATA['render_modes']}, not {mode!r}")
    return mode


def render(turn: Turn, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "human":
        print(turn, end="\n\n")
    if mode == "ansi":
        return str(turn)
    return _picture(turn) if mode == "rgb_array" else None


def _picture(turn: Turn) -> NDArray[np.uint8]:
    planes = dict(zip(planes_of(turn.game), observe(turn), strict=True))
    rows, cols = planes["me"].shape
    picture = np.full((rows * _CELL, cols * _CELL, 3), _BACKGROUND, np.uint8)
    for name, (colour, radius) in _LOOKS.items():
        if name in planes:
            picture[np.kron(planes[name] > 0, radius >= _FROM_CENTRE)] = colour
    return picture
