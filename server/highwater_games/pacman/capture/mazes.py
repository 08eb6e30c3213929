"""Generating a maze that is the same for both teams: turned upside down, it is itself.

Thin walls are drawn into an empty frame, a straight run at a time. A cell becomes wall only if
the open cells around it stay joined to each other, so the whole maze stays joined. Then most of
the short loops are closed, since a ghost can never catch a Pac-Man that circles one.
"""

from highwater_games import Rng, bad_request
from highwater_games.pacman.capture.board import WALL, Board, Opening, Pos

MIN_ROWS, MIN_COLS = 6, 8
CELLS_PER_FOOD = 17
"""Gives each team 30 on the usual board."""

_DEAD_END_PERCENT = 25
_SHORT_LOOP = 14
_RUN_LENGTHS = (3, 8)
_SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def generate(rows: int, cols: int, rng: Rng) -> Opening:
    if rows < MIN_ROWS:
        raise bad_request(f"options.rows must be at least {MIN_ROWS}, not {rows}")
    if cols < MIN_COLS or cols % 2:
        raise bad_request(f"options.cols must be even and at least {MIN_COLS}, not {cols}")
    plan = _Plan(rows, cols)
    left = [(row, col) for row in range(1, rows - 1) for col in range(1, cols // 2)]
    rng.shuffle(left)
    # Free-standing walls come first, since each of them makes a loop to escape round.
    for pos in left:
        if not any(plan.ring(pos)):
            plan.draw_run(pos, rng)
    for pos in left:
        if plan.is_roomy(pos):
            plan.draw_run(pos, rng)
    for pos in left:
        plan.close_loop(pos, rng)
    board = plan.board()
    starts = board.respawns()
    free = [pos for pos in left if pos in plan.open and pos not in starts]
    food = [pos for pos in free if pos[1] < cols // 2 - 1][: rows * cols // CELLS_PER_FOOD]
    return Opening(board, food + [plan.opposite(pos) for pos in food], starts)


class _Plan:
    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.open = {(row, col) for row in range(1, rows - 1) for col in range(1, cols - 1)}
        corner = [(rows - 2, 1), (rows - 3, 1), (rows - 2, 2)]
        self._kept = {*corner, *map(self.opposite, corner)}

    def opposite(self, pos: Pos) -> Pos:
        return self.rows - 1 - pos[0], self.cols - 1 - pos[1]

    def ring(self, pos: Pos) -> list[bool]:
        """Which of the eight cells around are wall, clockwise from the one above."""
        row, col = pos
        return [(row + down, col + right) not in self.open for down, right in _RING]

    def is_roomy(self, pos: Pos) -> bool:
        """Whether this is one of a square of four open cells."""
        return pos in self.open and _has_square([not wall for wall in self.ring(pos)])

    def draw_run(self, pos: Pos, rng: Rng) -> None:
        (down, right), dead_ends = rng.choice(_SIDES), rng.chance(_DEAD_END_PERCENT)
        for _ in range(rng.between(*_RUN_LENGTHS)):
            if not self._build(pos, dead_ends):
                return
            if not self._build(self.opposite(pos), dead_ends):
                self.open.add(pos)
                return
            pos = pos[0] + down, pos[1] + right

    def close_loop(self, pos: Pos, rng: Rng) -> None:
        ring, both = self.ring(pos), {pos, self.opposite(pos)}
        is_gap = ring[::2] in ([True, False, True, False], [False, True, False, True])
        if pos not in self.open or pos in self._kept or not is_gap or _has_square(ring):
            return
        one, other = self._exits(pos)
        if self._leaves_dead_end(pos) and not rng.chance(_DEAD_END_PERCENT):
            return
        self.open -= both
        reached = edge = {one} & self.open
        for _ in range(_SHORT_LOOP - 2):
            edge = {near for cell in edge for near in self._exits(cell)} - reached
            if other in edge:
                return
            reached |= edge
        self.open |= both

    def board(self) -> Board:
        return Board(
            "".join(" " if (row, col) in self.open else WALL for col in range(self.cols))
            for row in range(self.rows)
        )

    def _build(self, pos: Pos, dead_ends: bool) -> bool:
        if pos not in self.open or pos in self._kept:
            return False
        ring = self.ring(pos)
        walls_touched = sum(ring[at] and not ring[at - 1] for at in range(8))
        only_at_a_corner = any(ring) and not any(ring[::2])
        if walls_touched > 1 or only_at_a_corner or _has_square(ring):
            return False
        if not dead_ends and self._leaves_dead_end(pos):
            return False
        self.open.remove(pos)
        return True

    def _leaves_dead_end(self, pos: Pos) -> bool:
        return any(len(self._exits(near)) <= 2 for near in self._exits(pos))

    def _exits(self, pos: Pos) -> list[Pos]:
        row, col = pos
        return [near for down, right in _SIDES if (near := (row + down, col + right)) in self.open]


def _has_square(ring: list[bool]) -> bool:
    return any(ring[side] and ring[side - 1] and ring[side - 2] for side in (0, 2, 4, 6))
