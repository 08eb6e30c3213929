"""A board as a bot's grid."""

from highwater_games.grid import Grid, find_cells
from highwater_games.pacman.cells import POWER_TILE, UNVISITED, cells_of, open_cells
from highwater_games.pacman.layout import Layout
from highwater_games.seat_view import SeatView

DANGEROUS_MODES = ("chase", "scatter")


def grid_of(seen: SeatView) -> Grid:
    rows, ghosts = seen.view["board"], seen.view["ghosts"]
    cells, cols = cells_of(rows), len(rows[0])
    players = [player["pos"] for player in seen.view["players"]]

    def drawing() -> str:
        standing = [ghost["pos"] for ghost in ghosts if ghost["mode"] != "eaten"]
        places = ([row * cols + col for row, col in each] for each in (players, standing))
        return Layout(cells, cols, *places).display()

    return Grid(
        open_cells(cells),
        cols,
        players,
        wrap=seen.options["wrap"],
        threats=[ghost["pos"] for ghost in ghosts if ghost["mode"] in DANGEROUS_MODES],
        targets=lambda: find_cells(rows, (UNVISITED, POWER_TILE)),
        drawing=drawing,
    )
