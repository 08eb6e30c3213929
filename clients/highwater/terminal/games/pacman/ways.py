"""Steps and shortest ways through a board."""

from typing import NamedTuple, TypeAlias

from highwater.terminal.games.pacman.board import STEPS

Pos: TypeAlias = tuple[int, int]

_UNVISITED, _WALL = -1, 2


class Maze(NamedTuple):
    board: list[list[int]]
    wraps: bool

    def is_open(self, pos: Pos) -> bool:
        row, col = pos
        is_inside = 0 <= row < len(self.board) and 0 <= col < len(self.board[0])
        return is_inside and self.board[row][col] != _WALL

    def step(self, pos: Pos, direction: str | None) -> Pos | None:
        """The cell one step on, unless that is blocked."""
        if direction is None:
            return None
        row, col = pos[0] + STEPS[direction][0], pos[1] + STEPS[direction][1]
        if self.wraps:
            row, col = row % len(self.board), col % len(self.board[0])
        return (row, col) if self.is_open((row, col)) else None

    def way(self, start: Pos, goal: Pos) -> list[tuple[str, Pos]]:
        """Of the shortest ways, the one over most new cells: each move, and where it leads."""
        costs, came_by = {start: (0, 0)}, {}
        for here in (frontier := [start]):
            if here == goal:
                break
            length, visited = costs[here]
            for direction in STEPS:
                if (there := self.step(here, direction)) is None:
                    continue
                cost = length + 1, visited + (self.board[there[0]][there[1]] != _UNVISITED)
                if there not in costs:
                    frontier.append(there)
                if there not in costs or cost < costs[there]:
                    costs[there], came_by[there] = cost, (direction, here)
        moves = []
        while goal in came_by:
            direction, before = came_by[goal]
            moves.append((direction, goal))
            goal = before
        return moves[::-1]
