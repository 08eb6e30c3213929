"""A board as planes of numbers, for training."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from highwater_games.botkit.planes import ME, THREAT, WALLS_AND_TARGETS, marks, stack
from highwater_games.directions import DIRECTIONS
from highwater_games.encoder import Encoder
from highwater_games.pacman.cells import CELL_POINTS, OBSTACLE, POWER_TILE, UNVISITED
from highwater_games.pacman.grid import DANGEROUS_MODES
from highwater_games.pacman.options import FRIGHT_S
from highwater_games.seat_view import SeatView

_PLANES = (
    "blocked",
    "targets",
    "me",
    "threats",
    "power_tiles",
    "prey",
    "opponent",
    "power",
    "lead",
)
_BLOCKED, _TARGETS, _ME, _OPPONENT, _LEAD = map(
    _PLANES.index, ("blocked", "targets", "me", "opponent", "lead")
)
_COLOURS = WALLS_AND_TARGETS | {
    "power_tiles": ((255, 255, 255), 0.3),
    "opponent": ((90, 220, 200), 0.48),
    "me": ME,
    "prey": ((130, 160, 255), 0.38),
    "threats": THREAT,
}


def _observe(seen: SeatView) -> NDArray[np.float32]:
    view, options = seen.view, seen.options
    grid = np.array(view["board"])
    me, others = view["players"][seen.seat], view["players"][: seen.seat]
    others += view["players"][seen.seat + 1 :]
    power = 0.0
    if me.get("power"):
        power = me["power"] / options["power_moves"]
    elif view.get("fright_ends"):
        power = (view["fright_ends"] - view["tick"]) / (FRIGHT_S * options["ticks_per_s"])
    edible = ("frightened", "chase") if me.get("power") else ("frightened",)
    prey = marks(grid, (ghost["pos"] for ghost in view["ghosts"] if ghost["mode"] in edible))
    threats = (ghost["pos"] for ghost in view["ghosts"] if ghost["mode"] in DANGEROUS_MODES)
    total = sum(player["score"] for player in view["players"])
    planes = {
        "blocked": grid == OBSTACLE,
        "targets": (grid == UNVISITED) | (grid == POWER_TILE),
        "me": marks(grid, [me["pos"]]),
        "threats": marks(grid, threats) & ~prey,
        "power_tiles": grid == POWER_TILE,
        "prey": prey,
        "opponent": marks(grid, (other["pos"] for other in others)),
        "power": min(power, 1),
        "lead": me["score"] / total if others and total else 0.5,
    }
    return stack(grid, _PLANES, planes)


def _observe_duel(duel: Any, seat: int) -> NDArray[np.float32]:
    """A duel has no ghosts and no power, so four planes stay empty."""
    cells, total = np.frombuffer(duel.cells, np.int8), sum(duel.points)
    planes = np.zeros((len(_PLANES), len(cells)), np.float32)
    planes[_BLOCKED] = cells == OBSTACLE
    planes[_TARGETS] = cells == UNVISITED
    planes[_ME, duel.at[seat]] = planes[_OPPONENT, duel.at[1 - seat]] = 1
    planes[_LEAD] = duel.points[seat] / total if total else 0.5
    return planes.reshape(len(_PLANES), -1, duel.maze.cols)


ENCODER = Encoder(DIRECTIONS, _observe, _PLANES, _COLOURS, CELL_POINTS)
DUEL_ENCODER = attrs.evolve(ENCODER, observe_game=_observe_duel)
