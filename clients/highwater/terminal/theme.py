"""The client's colours."""

from textual.theme import Theme

THEME = Theme(
    name="highwater",
    primary="#4fb3e8",
    secondary="#3457d5",
    accent="#ffd23f",
    foreground="#e3e9f3",
    background="#0b1020",
    surface="#131a30",
    panel="#1d2745",
    success="#5fd68b",
    warning="#ffb347",
    error="#ff6b6b",
    dark=True,
    variables={"footer-key-foreground": "#ffd23f", "block-cursor-foreground": "#0b1020"},
)

# As in the browser: yellow, pink, cyan, green, violet, orange, blue and silver.
_SEAT_COLOURS = (
    *("#ffd23f", "#ff8ab8", "#3fe0e0", "#8ce35a"),
    *("#bf94ff", "#ff8142", "#5ca4ff", "#e4e7ea"),
)


def seat_colour(seat: int) -> str:
    """One of eight. Colour alone fails some people, so show the seat's number or name too."""
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]
