"""The keys that steer."""

from textual.binding import Binding

DIRECTIONS = ("up", "down", "left", "right")
ARROWS = {direction: direction for direction in DIRECTIONS}
WASD = dict(zip("wsad", DIRECTIONS, strict=True))
HJKL = dict(zip("kjhl", DIRECTIONS, strict=True))
STEERING = ARROWS | WASD | HJKL


def steering_bindings(action: str, keys: dict[str, str] = STEERING) -> list[Binding]:
    """Bind arrows, WASD and hjkl to `action_<action>(direction)`, with caps lock too."""
    return [
        Binding(key if key in ARROWS else f"{key},{key.upper()}", f"{action}('{to}')", show=False)
        for key, to in keys.items()
    ]
