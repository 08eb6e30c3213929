"""Which views show which game, and whose menu `highwater play` opens with."""

from pkgutil import resolve_name

from highwater.terminal.games.pacman import menu as start_menu
from highwater.terminal.view import GameView

__all__ = ["start_menu", "view_for"]

_VIEWS = {
    "milhouse": "highwater.terminal.games.milhouse.view:MilhouseView",
    "pacman-duel": "highwater.terminal.games.pacman.view:PacmanView",
    "pacman-solo": "highwater.terminal.games.pacman.view:PacmanView",
    "pacman-arcade": "highwater.terminal.games.pacman.view:PacmanView",
    "pet": "highwater.terminal.games.pet.view:PetView",
}
_GENERIC = "highwater.terminal.games.generic:GenericView"


def view_for(game: str) -> type[GameView]:
    """Imported when first needed. Its `PLAIN` is the view for plain mode."""
    view: type[GameView] = resolve_name(_VIEWS.get(game, _GENERIC))
    return view
