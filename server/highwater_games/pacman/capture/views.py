"""The form of what the players of a capture game see and send."""

from typing import Literal, TypeAlias

import attrs

from highwater_games import spec
from highwater_games.pacman.capture.board import Pos

Move: TypeAlias = Literal["up", "down", "left", "right", "stay"]


@attrs.frozen(kw_only=True)
class Character:
    guess: Pos = spec("Roughly where it is, as row and column")
    respawn: Pos = spec("Where it returns when it is killed")
    points: int
    kills: int
    deaths: int
    was_killed: bool = spec("True until it next moves")


@attrs.frozen(kw_only=True)
class View:
    walls: list[str] = spec("Rows of text: `#` is a wall and a space is open")
    food: list[list[Pos]] = spec("By the team that defends it")
    characters: list[Character] = spec("In the order of play")
    scores: list[int] = spec("By team")
    round: int = spec("From 1")
    mover: int = spec("The character that moves")


@attrs.frozen(kw_only=True)
class ShadedFood:
    pos: Pos
    age: int


@attrs.frozen(kw_only=True)
class PrivateView:
    positions: list[Pos | None] = spec("By character, and null for one that is out of sight")
    shaded: list[ShadedFood] = spec("The team's food that its own ghosts shade")
