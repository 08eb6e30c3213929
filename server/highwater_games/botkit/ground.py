"""The grid that a player walks, read from a game's view."""

from collections.abc import Callable, Collection, Sequence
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
        steps: dict[int, int] = {}
        for cell, came_from in self._search(start, (), avoid)[0].items():
            steps[cell] = steps.get(came_from, -1) + 1
        return {divmod(cell, self.maze.cols): count for cell, count in steps.items()}

    def path(
        self, start: Sequence[int], goals: Collection[Pos], avoid: Collection[Pos]
    ) -> list[str] | None:
        came_from, cell = self._search(start, goals, avoid)
        if cell is None:
            return None
        path = []
        while (before := came_from[cell]) != cell:
            ways = self.maze.ways(before)
            path.append(next(way for way in ways if before + ways[way] == cell))
            cell = before
        return path[::-1]

    def _search(
        self, start: Sequence[int], goals: Collection[Pos], avoid: Collection[Pos]
    ) -> tuple[dict[int, int], int | None]:
        """The cell before each one reached, nearest first, and the goal that ended the search."""
        first, cols, ways = self._cell(start), self.maze.cols, self.maze.ways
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
    lacks = set(wanted).isdisjoint  # for most of a game, most rows have nothing left
    stocked = [(r, row) for r, row in enumerate(rows) if not lacks(row)]
    return [(r, c) for r, row in stocked for c, held in enumerate(row) if held in wanted]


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
