"""What a game's terminal view is built from. Public: the names in `__all__`."""

from highwater.terminal.keys import ARROWS, WASD, steering_bindings
from highwater.terminal.room import Room
from highwater.terminal.theme import seat_colour
from highwater.terminal.view import GameView, PlainView
from highwater_protocol.values import printable

__all__ = [
    "ARROWS",
    "WASD",
    "GameView",
    "PlainView",
    "Room",
    "printable",
    "seat_colour",
    "steering_bindings",
]
