"""A way to play a game that people can pick by its title."""

import attrs

from highwater_protocol.rest import USUAL_CLOCK, ClockSetting, Pace
from highwater_protocol.shapes import write
from highwater_protocol.values import Map


@attrs.frozen
class Preset:
    """What it leaves out keeps the game's default. `clock=None` means no clock."""

    name: str
    """One word, for `highwater play --preset`."""

    title: str
    options: Map = attrs.Factory(dict)
    clock: ClockSetting | None = USUAL_CLOCK
    pace: Pace | None = None
    daily: bool = False
    """The challenge of the day, for one seat: all get the same seed, and a table of scores."""


def settings_of(preset: Preset) -> Map:
    """The preset as fields of `POST /v1/rooms`."""
    settings: Map = {"options": preset.options}
    if preset.clock is not USUAL_CLOCK:
        settings["clock"] = preset.clock and write(preset.clock)
    if preset.pace is not None:
        settings["pace"] = write(preset.pace)
    return settings | {"daily": True} if preset.daily else settings
