"""Generating a board, and finding places on any board for those who have none."""

from highwater_games.maze import Maze
from highwater_games.pacman.cells import (
    MIN_GENERATED_SIDE,
    POWER_TILE,
    UNVISITED,
    VISITED,
    left_to_visit,
)
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import TurnOptions, bad_side
from highwater_games.pacman.scatter import scatter_obstacles
from highwater_games.pacman.starts import fair_pair, fair_second
from highwater_games.rng import Rng
from highwater_protocol.errors import bad_request

GHOST_DISTANCE = 10
"""Steps between Pac-Man and a ghost at the start, where the board allows."""


def generate(
    options: TurnOptions, rng: Rng, *, players: int, ghosts: int = 0, tiles: int = 0
) -> Layout:
    obstacles = _obstacle_count(options, players, ghosts + tiles)
    layout = Layout(scatter_obstacles(options.rows, options.cols, obstacles, rng), options.cols)
    maze = layout.maze(options.wrap)
    _place_players(layout, maze, players, rng)
    if ghosts or tiles:
        free = [cell for cell, code in enumerate(layout.cells) if code == UNVISITED]
        layout.ghosts = _away_from(layout.players, free, maze, rng)[:ghosts]
        free = [cell for cell in free if cell not in layout.ghosts]
        for _ in range(tiles):
            layout.cells[free.pop(rng.below(len(free)))] = POWER_TILE
    return layout


def place_missing_players(layout: Layout, wrap: bool, players: int, rng: Rng) -> None:
    given, maze = len(layout.players), layout.maze(wrap)
    _place_players(layout, maze, players, rng)
    layout.check_something_is_left(" once Pac-Man is placed")
    for seat in range(given, players):
        who = "the second Pac-Man" if seat else "Pac-Man"
        layout.warnings.append(f"Placed {who} at {maze.pos(layout.players[seat])}.")


def _obstacle_count(options: TurnOptions, players: int, others: int) -> int:
    rows, cols = options.rows, options.cols
    for name, side in (("rows", rows), ("cols", cols)):
        if side < MIN_GENERATED_SIDE:
            raise bad_side(name, side)
    count = rows * cols // 4 if options.obstacles is None else options.obstacles
    most = rows * cols - players - max(others, 1)
    if count <= most:
        return count
    if others and (most < 0 or options.obstacles is None):
        room = max(rows * cols - players - count, 0)
        raise bad_request(
            f"options.ghosts and options.power_tiles come to {others}, but a {rows} by {cols} "
            f"board with {count} obstacles has room for {room}"
        )
    raise bad_request(
        f"options.obstacles must be at most {most} on this {rows} by {cols} board, not {count}"
    )


def _place_players(layout: Layout, maze: Maze, players: int, rng: Rng) -> None:
    if len(layout.players) == players:
        return
    open_cells = layout.open_cells()
    taken = {*layout.players, *layout.ghosts}
    free = [cell for cell in open_cells if cell not in taken]
    missing = players - len(layout.players)
    if left_to_visit(layout.cells) <= missing:  # keep the last unvisited cells free
        free = [cell for cell in free if layout.cells[cell] == VISITED] or free
    if len(free) < missing:
        raise bad_request("board: there is no room to place Pac-Man")
    if players == 1:
        untiled = [cell for cell in free if layout.cells[cell] != POWER_TILE]
        starts = _away_from(layout.ghosts, untiled or free, maze, rng)[:1]
    elif layout.players:
        starts = [fair_second(maze, layout.players[0], free, len(open_cells), rng)]
    else:
        starts = fair_pair(maze, free, len(open_cells), rng)
    for cell in starts:
        layout.add_player(cell)


def _away_from(others: list[int], cells: list[int], maze: Maze, rng: Rng) -> list[int]:
    """The cells that are far enough in random order, and then the rest, furthest first."""
    steps, order = maze.distances(*others), cells.copy()
    rng.shuffle(order)
    return sorted(order, key=lambda cell: -min(steps[cell], GHOST_DISTANCE))
