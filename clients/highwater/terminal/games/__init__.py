"""Which views show which game. `view` describes how to write one."""

from pkgutil import resolve_name

from highwater.terminal.view import GameView, PlainView

# Each game's GameView and PlainView, inside this package. They are imported when first needed.
_VIEWS = {
    "milhouse": ("milhouse.view:MilhouseView", "milhouse.plain:PlainMilhouse"),
    "pacman-duel": ("pacman.view:PacmanView", "pacman.plain:PlainPacman"),
    "pacman-solo": ("pacman.view:PacmanView", "pacman.plain:PlainPacman"),
    "pacman-arcade": ("pacman.view:PacmanView", "pacman.plain:PlainPacman"),
    "pet": ("pet.view:PetView", "pet.plain:PlainPet"),
}
_GENERIC = ("generic:GenericView", "generic:PlainGeneric")


def view_for(game: str) -> type[GameView]:
    view: type[GameView] = resolve_name(f"{__name__}.{_VIEWS.get(game, _GENERIC)[0]}")
    return view


def plain_view_for(game: str) -> type[PlainView]:
    view: type[PlainView] = resolve_name(f"{__name__}.{_VIEWS.get(game, _GENERIC)[1]}")
    return view
