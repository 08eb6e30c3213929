"""What one seat knows of a game."""

from typing import NamedTuple

from highwater_protocol.values import Map


class SeatView(NamedTuple):
    """Given to the hooks that serve bots. They run where the bot does, away from the real game."""

    seat: int
    view: Map
    options: Map
    """The resolved options, as plain values."""
