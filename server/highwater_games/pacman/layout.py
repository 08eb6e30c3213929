"""A board with everyone on it, before a game begins, and how it is made fit to play on."""

import attrs

from highwater_games.maze import Maze
from highwater_games.pacman.cells import (
    GHOST,
    OBSTACLE,
    PAC_MAN,
    POWER_TILE,
    UNVISITED,
    VISITED,
    Cells,
    left_to_visit,
    maze_of,
    rows_of,
)
from highwater_protocol.errors import bad_request

_PLAIN = {UNVISITED: "+", VISITED: "*", OBSTACLE: "X", POWER_TILE: "o", PAC_MAN: "P", GHOST: "G"}


@attrs.define
class Layout:
    cells: Cells
    cols: int
    players: list[int] = attrs.Factory(list)
    ghosts: list[int] = attrs.Factory(list)
    warnings: list[str] = attrs.Factory(list)
    """One sentence for each way in which this differs from the file that it came from."""

    @property
    def rows(self) -> int:
        return len(self.cells) // self.cols

    def maze(self, wrap: bool) -> Maze:
        return maze_of(self.cells, self.cols, wrap)

    def open_cells(self) -> list[int]:
        return [cell for cell, code in enumerate(self.cells) if code != OBSTACLE]

    def matrix(self) -> list[list[int]]:
        """The codes with everyone drawn in. Pac-Man hides a ghost."""
        cells = self.cells[:]
        for code, standing in ((GHOST, self.ghosts), (PAC_MAN, self.players)):
            for cell in standing:
                cells[cell] = code
        return rows_of(cells, self.cols)

    def display(self) -> str:
        """The plain display."""
        rows = [[_PLAIN[code] for code in row] for row in self.matrix()]
        for cell in self.players[1:]:
            if cell != self.players[0]:
                rows[cell // self.cols][cell % self.cols] = "Q"
        return "".join("".join(row) + "\n" for row in rows)

    def add_player(self, cell: int) -> None:
        self.players.append(cell)
        self.cells[cell] = VISITED

    def check_something_is_left(self, because: str = "") -> None:
        if not left_to_visit(self.cells):
            raise bad_request(f"board: there is nothing left to visit{because}")

    def wall_off_unreachable(self, wrap: bool) -> None:
        """Keep the first Pac-Man's part of the board, or else the part with the most to visit."""
        self.check_something_is_left(": it has no unvisited cell, food or power tile")
        maze = self.maze(wrap)
        kept = set(maze.region(self.players[0]) if self.players else self._richest_region(maze))
        lost = [cell for cell in self.open_cells() if cell not in kept]
        if not lost:
            return
        for cell in lost:
            self.cells[cell] = OBSTACLE
        self.check_something_is_left(" that Pac-Man can reach")
        self.warnings.append(
            f"Turned {counted(len(lost), 'unreachable cell')} into obstacles, "
            f"starting at {maze.pos(lost[0])}."
        )
        for noun, standing in (("Pac-Man", self.players), ("ghost", self.ghosts)):
            if sealed := sum(cell not in kept for cell in standing):
                standing[:] = [cell for cell in standing if cell in kept]
                self.warnings.append(f"Dropped {counted(sealed, noun)} that nobody could reach.")

    def keep_at_most(self, *, players: int, ghosts: int) -> None:
        for noun, standing, most in (
            ("Pac-Man", self.players, players),
            ("ghost", self.ghosts, ghosts),
        ):
            if len(standing) > most:
                has = f"at most {most}" if most else "none"
                self.warnings.append(
                    f"Dropped {counted(len(standing) - most, noun)}: this game has {has}."
                )
                del standing[most:]

    def drop_power_tiles(self) -> None:
        tiles = [cell for cell, code in enumerate(self.cells) if code == POWER_TILE]
        for cell in tiles:
            self.cells[cell] = UNVISITED
        if tiles:
            self.warnings.append(
                f"Turned {counted(len(tiles), 'power tile')} into ordinary cells: "
                "this game has none."
            )

    def _richest_region(self, maze: Maze) -> list[int]:
        regions: list[list[int]] = []
        seen: set[int] = set()
        for cell in self.open_cells():
            if cell not in seen:
                regions.append(maze.region(cell))
                seen.update(regions[-1])
        return max(regions, key=lambda region: sum(self.cells[c] != VISITED for c in region))


def counted(number: int, noun: str) -> str:
    plural = "Pac-Men" if noun == "Pac-Man" else f"{noun}s"
    return f"{number} {noun if number == 1 else plural}"
