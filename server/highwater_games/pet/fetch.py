"""A round of fetch: collecting treats in the yard."""

from typing import Self

import attrs

from highwater_games.directions import STEPS, Pos
from highwater_games.errors import IllegalAction
from highwater_games.rng import Rng
from highwater_protocol.values import Map

FULLNESS_COST = 10
SIDE, TREATS, BUSHES, MOVES = 9, 12, 7, 30
TREAT_POINTS, TREAT_CASH = 2, 1
GRASS, TREAT, BUSH, MUD, BONE = ".", "*", "#", "~", "$"
POINTS = {TREAT: TREAT_POINTS, BONE: 6}


def moves_into(letter: str) -> int:
    return 2 if letter == MUD else 1


@attrs.define
class Fetch:
    yard: list[str]
    pos: list[int]
    moves_left: int = MOVES
    points: int = 0
    name: str | None = None
    """Of a yard in the garden, which has either a `number` in the course or a `day`."""
    number: int | None = None
    day: str | None = None

    @classmethod
    def start(cls, rng: Rng) -> Self:
        middle = (SIDE // 2, SIDE // 2)
        cells = [(row, col) for row in range(SIDE) for col in range(SIDE) if (row, col) != middle]
        rng.shuffle(cells)
        things: dict[Pos, str] = {}
        for row, col in cells:
            # Bushes that do not touch, even at a corner, cannot fence anything in.
            if len(things) < BUSHES and all(max(abs(row - r), abs(col - c)) > 1 for r, c in things):
                things[row, col] = BUSH
        things |= dict.fromkeys([cell for cell in cells if cell not in things][:TREATS], TREAT)
        rows = ["".join(things.get((r, c), GRASS) for c in range(SIDE)) for r in range(SIDE)]
        return cls(rows, list(middle))

    @property
    def treats_left(self) -> int:
        return sum(letter in POINTS for line in self.yard for letter in line)

    @property
    def over(self) -> bool:
        return self.moves_left == 0 or not self.treats_left

    def step(self, direction: str) -> bool:
        """Move, and say whether there was a treat. A refused move costs nothing."""
        down, right = STEPS[direction]
        row, col = self.pos[0] + down, self.pos[1] + right
        if not (0 <= row < SIDE and 0 <= col < SIDE):
            raise IllegalAction("the fence is in the way")
        line = self.yard[row]
        if line[col] == BUSH:
            raise IllegalAction("a bush is in the way")
        self.pos, self.moves_left = [row, col], max(self.moves_left - moves_into(line[col]), 0)
        if line[col] not in POINTS:
            return False
        self.yard[row] = line[:col] + GRASS + line[col + 1 :]
        self.points += POINTS[line[col]]
        return True

    def view(self) -> Map:
        return attrs.asdict(self, filter=lambda _, value: value is not None)

    @classmethod
    def from_view(cls, view: Map) -> Self:
        copied: Map = {**view, "yard": list(view["yard"]), "pos": list(view["pos"])}
        return cls(**copied)
