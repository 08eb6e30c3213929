"""The form of each Pac-Man game's view."""

from typing import Literal

import attrs

from highwater_games.directions import Direction, Pos
from highwater_games.pacman.ghosts import Mode, Name
from highwater_protocol.shapes import spec


@attrs.frozen(kw_only=True)
class Player:
    pos: Pos = spec("Row and column, from the top left")
    score: int


@attrs.frozen(kw_only=True)
class _Board:
    board: list[list[int]] = spec("Rows of -1 (unvisited), 0 (visited), 2 (obstacle), 5 (power)")


@attrs.frozen(kw_only=True)
class _TurnBased(_Board):
    stall_in: int | None = spec("Moves without a new cell that would end the game, once few")


@attrs.frozen(kw_only=True)
class Ghost:
    pos: Pos
    mode: Literal["chase", "harmless"]


@attrs.frozen(kw_only=True)
class DuelView(_TurnBased):
    players: list[Player] = spec("By seat")
    ghosts: list[Ghost] = spec("Always empty")
    owners: list[list[int]] = spec("The seat that took each cell, or -1")


@attrs.frozen(kw_only=True)
class SoloPlayer(Player):
    power: int = spec("Moves of immunity that are left")


@attrs.frozen(kw_only=True)
class SoloView(_TurnBased):
    players: list[SoloPlayer]
    ghosts: list[Ghost]


@attrs.frozen(kw_only=True)
class ArcadePlayer(Player):
    dir: Direction | None = spec("The way that he is going")
    queued: Direction | None = spec("The way that he will turn when he can")
    start: Pos = spec("Where each life begins")


@attrs.frozen(kw_only=True)
class ArcadeGhost:
    name: Name
    pos: Pos
    mode: Mode
    dir: Direction | None
    target: Pos | None = spec("The cell that it is making for")
    home: Pos
    back_at: int | None = spec("The tick at which an eaten ghost returns")


@attrs.frozen(kw_only=True)
class ArcadeView(_Board):
    players: list[ArcadePlayer]
    ghosts: list[ArcadeGhost]
    home: list[Pos] = spec("Each ghost's home")
    tick: int = spec("The ticks played")
    lives: int
    waiting: bool = spec("The game waits for a key")
    blinking: bool = spec("The ghosts' fright is about to end")
    fright_ends: int | None = spec("The tick at which it ends")
    life_began: int = spec("The tick at which this life began")
