"""One of the four characters."""

from typing import Self

import attrs

from highwater_games.pacman.capture.board import Map, Pos, pos_of


@attrs.define
class Character:
    pos: Pos
    respawn: Pos
    guess: Pos
    sighted: Pos | None = None
    """Its cell, if it was in sight at the other team's last look. Each move is followed by one."""
    points: int = 0
    kills: int = 0
    deaths: int = 0
    was_killed: bool = False
    """Since its last move."""

    def view(self) -> Map:
        """What everyone may see."""
        return {
            "guess": list(self.guess),
            "respawn": list(self.respawn),
            "points": self.points,
            "kills": self.kills,
            "deaths": self.deaths,
            "was_killed": self.was_killed,
        }

    @classmethod
    def load(cls, view: Map, pos: Pos, sighted: Pos | None) -> Self:
        places = pos_of(pos), pos_of(view["respawn"]), pos_of(view["guess"])
        counts = view["points"], view["kills"], view["deaths"], view["was_killed"]
        return cls(*places, sighted and pos_of(sighted), *counts)
