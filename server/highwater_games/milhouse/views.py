"""The form of the town's view."""

import attrs

from highwater_games.directions import Pos
from highwater_protocol.shapes import spec


@attrs.frozen(kw_only=True)
class Tailor:
    pos: Pos = spec("Row and column, from the top left")
    money: int
    health: int
    pants: int
    alive: bool


@attrs.frozen(kw_only=True)
class House:
    pos: Pos
    has_pants: bool


@attrs.frozen(kw_only=True)
class GangMember:
    name: str
    power: int


@attrs.frozen(kw_only=True)
class Phantom:
    pos: Pos | None = spec("Null once a bully wears it")


@attrs.frozen(kw_only=True)
class StoryLine:
    step: int
    kind: str
    text: str


@attrs.frozen(kw_only=True)
class View:
    town: list[list[str]] = spec("Rows of one-character strings, with a space for a free cell")
    step: int = spec("The steps taken")
    tailor: Tailor
    houses: list[House]
    gang: list[GangMember]
    phantoms: list[Phantom] = spec("Those that have come into town")
    story: list[StoryLine] = spec("Recent events, the newest last")
    history: list[tuple[int, int, int]] = spec("Step, money and health, after every change")
