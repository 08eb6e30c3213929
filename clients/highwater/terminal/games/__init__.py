"""Which views show which game, and whose menu `highwater play` opens with."""

from importlib.metadata import entry_points
from pkgutil import resolve_name

from highwater.terminal.games.generic import GenericView
from highwater.terminal.games.pacman import menu as start_menu
from highwater.terminal.view import GameView
from highwater_protocol.values import printable

__all__ = ["GROUP", "failure_of", "is_packaged", "start_menu", "view_for"]

GROUP = "highwater.terminal_views"

_VIEWS = {
    "milhouse": "highwater.terminal.games.milhouse.view:MilhouseView",
    "pacman-duel": "highwater.terminal.games.pacman.view:PacmanView",
    "pacman-solo": "highwater.terminal.games.pacman.view:PacmanView",
    "pacman-arcade": "highwater.terminal.games.pacman.view:PacmanView",
    "pacman-capture": "highwater.terminal.games.pacman.capture.view:CaptureView",
    "pet": "highwater.terminal.games.pet.view:PetView",
}


def view_for(game: str) -> tuple[type[GameView], str]:
    """A game's view, imported only now, and what to tell the user if it is broken."""
    if game in _VIEWS:
        return resolve_name(_VIEWS[game]), ""
    for point in entry_points(group=GROUP, name=game):
        try:
            view = point.load()
            if not (isinstance(view, type) and issubclass(view, GameView)):
                raise TypeError(f"{point.value} is not a GameView")
        except Exception as error:
            return GenericView, failure_of(error)
        return view, ""
    return GenericView, ""


def is_packaged(view: type[GameView]) -> bool:
    return not view.__module__.startswith(f"{__name__}.")


def failure_of(error: Exception) -> str:
    cause = printable(f"{type(error).__name__}: {error}")
    return f"This game's own view failed, so its state is shown plainly. {cause}"
