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

_SEAT_COLOURS = ("#ffd23f", "#ff8ab8", "#4de1c1", "#b39dff")  # yellow and pink, as in the browser


def seat_colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]
