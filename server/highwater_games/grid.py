"""The grid that a game's players walk, for bots to find their way on."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from highwater_games.directions import Pos
from highwater_games.maze import shared_maze


class Grid:
    """`is_open` has a byte for each cell, in reading order: 1 if it can be entered, else 0.

    `players` are by seat. `targets` and `drawing` are called only if a bot asks for them.
    """

    def __init__(
        self,
        is_open: bytes,
        cols: int,
        players: Sequence[Sequence[int]],
        *,
        wrap: bool = False,
        threats: Sequence[Sequence[int]] = (),
        targets: Callable[[], Collection[Pos]] = tuple,
        drawing: Callable[[], str] = str,
    ) -> None:
        self._maze = shared_maze(is_open, cols, wrap)
        self.players = [(row, col) for row, col in players]
        self.threats = [(row, col) for row, col in threats]
        self.targets, self.drawing = targets, drawing

    def position_of(self, seat: int) -> Pos:
        """A guest has no figure of its own, and steers the last seat's."""
        return self.players[min(seat, len(self.players) - 1)]

    def neighbours(self, pos: Sequence[int]) -> dict[str, Pos]:
        cell, cols = self._cell(pos), self._maze.cols
        return {way: divmod(cell + step, cols) for way, step in self._maze.ways(cell).items()}

    def distances(self, start: Sequence[int], avoid: Collection[Pos]) -> dict[Pos, int]:
        steps: dict[int, int] = {}
        for cell, came_from in self._search(start, (), avoid)[0].items():
            steps[cell] = steps.get(came_from, -1) + 1
        return {divmod(cell, self._maze.cols): count for cell, count in steps.items()}

    def path(
        self, start: Sequence[int], goals: Collection[Pos], avoid: Collection[Pos]
    ) -> list[str] | None:
        came_from, cell = self._search(start, goals, avoid)
        if cell is None:
            return None
        path = []
        while (before := came_from[cell]) != cell:
            ways = self._maze.ways(before)
            path.append(next(way for way in ways if before + ways[way] == cell))
            cell = before
        return path[::-1]

    def _search(
        self, start: Sequence[int], goals: Collection[Pos], avoid: Collection[Pos]
    ) -> tuple[dict[int, int], int | None]:
        """The cell before each one reached, nearest first, and the goal that ended the search."""
        first, cols, ways = self._cell(start), self._maze.cols, self._maze.ways
        shunned = {row * cols + col for row, col in avoid if 0 <= col < cols}
        came_from, queue = {first: first}, [first]
        for cell in queue:
            if divmod(cell, cols) in goals:
                return came_from, cell
            for step in ways(cell).values():
                if (beyond := cell + step) not in came_from and beyond not in shunned:
                    came_from[beyond] = cell
                    queue.append(beyond)
        return came_from, None

    def _cell(self, pos: Sequence[int]) -> int:
        rows, cols = self._maze.rows, self._maze.cols
        if not (0 <= pos[0] < rows and 0 <= pos[1] < cols):
            raise ValueError(f"{tuple(pos)} is off the board, which is {rows} by {cols}")
        return self._maze.cell(pos)


def find_cells(rows: Sequence[Sequence[Any]], wanted: Collection[Any]) -> list[Pos]:
    lacks = set(wanted).isdisjoint  # for most of a game, most rows have nothing left
    stocked = [(r, row) for r, row in enumerate(rows) if not lacks(row)]
    return [(r, c) for r, row in stocked for c, held in enumerate(row) if held in wanted]
