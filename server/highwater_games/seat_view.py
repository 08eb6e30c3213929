"""What one seat knows of a game."""

from collections.abc import Sequence
from typing import NamedTuple

from highwater_protocol.values import Map


class SeatView(NamedTuple):
    """Given to the hooks that serve bots. They run where the bot does, away from the real game."""

    seat: int
    view: Map
    options: Map
    """The resolved options, as plain values."""
    private: Map
    waiting: Sequence[int]
    """The seats that must act."""


def turn_for(seat: int | None, waiting: Sequence[int]) -> int | None:
    """The `turn` in a viewer's state: its own if it must act, or else the only one that must."""
    if seat in waiting:
        return seat
    return waiting[0] if len(waiting) == 1 else None
