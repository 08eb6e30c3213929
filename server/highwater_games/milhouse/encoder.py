"""The town as planes of numbers, for training."""

import numpy as np
from numpy.typing import NDArray

from highwater_games.botkit.planes import ME, THREAT, WALLS_AND_TARGETS, marks, stack
from highwater_games.directions import DIRECTIONS
from highwater_games.encoder import Encoder
from highwater_games.milhouse.town import BULLY, HOUSE, PHANTOM, TREE, VILLAIN, WALL
from highwater_games.seat_view import SeatView
from highwater_protocol.values import Map

_PLANES = ("blocked", "targets", "me", "threats", "bullies", "trees", "health", "pants", "time")
_COLOURS = WALLS_AND_TARGETS | {
    "bullies": ((244, 140, 50), 0.45),
    "trees": ((70, 170, 90), 0.45),
    "me": ME,
    "threats": THREAT,
}
_POINTS_IF_TRADES_ARE_FREE = 100


def encoder_for(options: Map) -> Encoder:
    points = options["trade_price"] or _POINTS_IF_TRADES_ARE_FREE
    return Encoder(DIRECTIONS, _observe, _PLANES, _COLOURS, points)


def _observe(seen: SeatView) -> NDArray[np.float32]:
    view, options = seen.view, seen.options
    grid = np.array(view["town"])
    planes = {
        "blocked": np.isin(grid, (WALL, HOUSE, BULLY, VILLAIN, TREE, PHANTOM)),
        "targets": marks(grid, (house["pos"] for house in view["houses"] if house["has_pants"])),
        "me": marks(grid, [view["tailor"]["pos"]]),
        "threats": grid == PHANTOM,
        "bullies": (grid == BULLY) * 0.5 + (grid == VILLAIN),
        "trees": grid == TREE,
        "health": view["tailor"]["health"] / options["health"],
        "pants": view["tailor"]["pants"] / options["pants"],
        "time": view["step"] / options["max_steps"],
    }
    return stack(grid, _PLANES, planes)
