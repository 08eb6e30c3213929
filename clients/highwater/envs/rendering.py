"""A turn as text or as a picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highwater.envs.encoding import encoder_of, observe
from highwater_games import Encoder
from highwater_games.botkit.turn import Turn

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 8}

_CELL = 16
_BACKGROUND = (12, 14, 28)
_FROM_CENTRE = np.hypot(*(np.indices((_CELL, _CELL)) - (_CELL - 1) / 2)) / _CELL


def modes_of(encoder: Encoder) -> list[str]:
    """A picture needs planes with colours."""
    return [mode for mode in METADATA["render_modes"] if encoder.colours or mode != "rgb_array"]


def check_render_mode(mode: str | None, encoder: Encoder) -> str | None:
    if mode is not None and mode not in modes_of(encoder):
        raise ValueError(f"render_mode must be one of {modes_of(encoder)}, not {mode!r}")
    return mode


def render(turn: Turn, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "human":
        print(turn, end="\n\n")
    if mode == "ansi":
        return str(turn)
    return _picture(turn) if mode == "rgb_array" else None


def _picture(turn: Turn) -> NDArray[np.uint8]:
    encoder, observation = encoder_of(turn.game, turn.options), observe(turn)
    planes = dict(zip(encoder.planes, observation, strict=True))
    _, rows, cols = observation.shape
    picture = np.full((rows * _CELL, cols * _CELL, 3), _BACKGROUND, np.uint8)
    for name, (colour, radius) in encoder.colours.items():
        picture[np.kron(planes[name] > 0, radius >= _FROM_CENTRE)] = colour
    return picture
