"""What a save of the arcade game holds besides its matrix."""

from typing import Literal, TypeAlias

import attrs

from highwater_games.pacman.ghosts import Mode, Name
from highwater_games.pacman.options import MAX_LIVES
from highwater_games.pacman.saves import SavedPlayer
from highwater_protocol.shapes import spec

MAX_GHOSTS = 8
"""Each may cost a search of the whole board on every tick."""

_Direction: TypeAlias = Literal["up", "down", "left", "right"]


@attrs.frozen(kw_only=True)
class _SavedPlayer(SavedPlayer):
    dir: _Direction | None
    queued: _Direction | None
    start: list[int]


@attrs.frozen(kw_only=True)
class _SavedGhost:
    name: Name
    mode: Mode
    dir: _Direction | None
    pos: list[int]
    home: list[int]
    target: list[int] | None
    back_at: int | None


@attrs.frozen(kw_only=True)
class SavedArcade:
    lives: int = spec("Lives left", between=(1, MAX_LIVES))
    tick: int
    life_began: int
    fright_ends: int | None
    players: list[_SavedPlayer] = spec("Pac-Man", length=(1, 1))
    ghosts: list[_SavedGhost] = spec("Blinky first", length=(0, MAX_GHOSTS))
