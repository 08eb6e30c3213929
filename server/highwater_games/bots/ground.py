"""The grid that a player walks, read from a game's view."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from highwater_games.grid import Pos
from highwater_games.milhouse.town import EMPTY, LETTERS
from highwater_games.pacman.cells import POWER_TILE, UNVISITED, cells_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.maze import Maze, maze_of
from highwater_games.pet.fetch import BUSH, TREAT
from highwater_protocol.values import Map


class Ground(NamedTuple):
    maze: Maze
    players: list[Pos]
    threats: list[Pos]
    """Where those stand who could end the game: ghosts that are not harmless, and phantoms."""
    targets: Callable[[], list[Pos]]
    drawing: Callable[[], str]

    def neighbours(self, pos: Sequence[int]) -> dict[str, Pos]:
        cell, cols = self._cell(pos), self.maze.cols
        return {way: divmod(cell + step, cols) for way, step in self.maze.ways(cell).items()}

    def distances(self, start: Sequence[int], avoid: Collection[Pos]) -> dict[Pos, int]:
        cols, found = self.maze.cols, dict[Pos, int]()
        for cell, came_from, _ in self._walk(start, avoid):
            found[divmod(cell, cols)] = found.get(divmod(came_from, cols), -1) + 1
        return found

    def path(
        self, start: Sequence[int], goals: Collection[Pos], avoid: Collection[Pos]
    ) -> list[str] | None:
        cols, trail = self.maze.cols, dict[int, tuple[int, str]]()
        for cell, came_from, way in self._walk(start, avoid):
            if way:
                trail[cell] = came_from, way
            if divmod(cell, cols) in goals:
                path = []
                while cell in trail:
                    cell, way = trail[cell]
                    path.append(way)
                return path[::-1]
        return None

    def _walk(self, start: Sequence[int], avoid: Collection[Pos]) -> Iterator[tuple[int, int, str]]:
        """Each cell, nearest first, with the cell before it and the way from that one."""
        first, cols = self._cell(start), self.maze.cols
        seen = {first, *(row * cols + col for row, col in avoid if 0 <= col < cols)}
        queue = [(first, first, "")]
        for entry in queue:
            yield entry
            cell = entry[0]
            for way, step in self.maze.ways(cell).items():
                if cell + step not in seen:
                    seen.add(cell + step)
                    queue.append((cell + step, cell, way))

    def _cell(self, pos: Sequence[int]) -> int:
        rows, cols = self.maze.rows, self.maze.cols
        if not (0 <= pos[0] < rows and 0 <= pos[1] < cols):
            raise ValueError(f"{tuple(pos)} is off the board, which is {rows} by {cols}")
        return self.maze.cell(pos)


def ground_of(game: str, view: Map, options: Map) -> Ground | None:
    """None for a game that has no grid, or none just now."""
    reader = _READERS.get(game)
    return reader(view, options) if reader else None


def _board(view: Map, options: Map) -> Ground:
    rows = view["board"]
    cells = cells_of(rows)
    maze = maze_of(cells, len(rows[0]), options["wrap"])
    players = [_pos(player["pos"]) for player in view["players"]]
    ghosts = [ghost for ghost in view["ghosts"] if ghost["mode"] != "eaten"]

    def drawing() -> str:
        standing = [maze.cell(ghost["pos"]) for ghost in ghosts]
        return Layout(cells, maze.cols, [*map(maze.cell, players)], standing).display()

    threats = [_pos(ghost["pos"]) for ghost in ghosts if ghost["mode"] in ("chase", "scatter")]
    return Ground(maze, players, threats, lambda: _find(rows, (UNVISITED, POWER_TILE)), drawing)


def _town(view: Map, options: Map) -> Ground:
    rows = view["town"]
    is_open = bytes(letter not in LETTERS for row in rows for letter in row)

    def doorsteps() -> list[Pos]:
        stocked = [house["pos"] for house in view["houses"] if house["has_pants"]]
        near = {step for house in stocked for step in beside(house)}
        return sorted((row, col) for row, col in near if rows[row][col] == EMPTY)

    phantoms = [_pos(phantom["pos"]) for phantom in view["phantoms"] if phantom["pos"]]
    maze, tailor = Maze(is_open, len(rows), wrap=False), _pos(view["tailor"]["pos"])
    return Ground(maze, [tailor], phantoms, doorsteps, lambda: _lines(rows))


def _yard(view: Map, options: Map) -> Ground | None:
    if view["fetch"] is None:
        return None
    rows, (row, col) = view["fetch"]["yard"], view["fetch"]["pos"]
    maze = Maze(bytes(letter != BUSH for line in rows for letter in line), len(rows), wrap=False)
    drawn = [*rows[:row], f"{rows[row][:col]}P{rows[row][col + 1 :]}", *rows[row + 1 :]]
    return Ground(maze, [(row, col)], [], lambda: _find(rows, (TREAT,)), lambda: _lines(drawn))


def beside(pos: Sequence[int]) -> list[Pos]:
    row, col = pos
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


def _find(rows: Sequence[Sequence[Any]], wanted: Collection[Any]) -> list[Pos]:
    return [(r, c) for r, row in enumerate(rows) for c, held in enumerate(row) if held in wanted]


def _lines(rows: Sequence[Sequence[str]]) -> str:
    return "".join("".join(row) + "\n" for row in rows)


def _pos(pair: Sequence[int]) -> Pos:
    return pair[0], pair[1]


_READERS: dict[str, Callable[[Map, Map], Ground | None]] = {
    "pacman-duel": _board,
    "pacman-solo": _board,
    "pacman-arcade": _board,
    "milhouse": _town,
    "pet": _yard,
}
