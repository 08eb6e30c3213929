"""A turn as numbers. Environments and trained bots share it, so they cannot drift apart."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from highwater_games.botkit.house import Move
from highwater_games.botkit.turn import Turn
from highwater_games.grid import DIRECTIONS
from highwater_games.milhouse.town import BULLY, HOUSE, PHANTOM, TREE, VILLAIN, WALL
from highwater_games.pacman.arcade import FRIGHT_S
from highwater_games.pacman.cells import OBSTACLE, POWER_TILE, UNVISITED

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

ACTIONS = DIRECTIONS
"""An action is an index into this."""

_PAC_MAN_PLANES = (
    *("blocked", "targets", "me", "threats"),
    *("power_tiles", "prey", "opponent", "power", "lead"),
)
_TOWN_PLANES = (
    *("blocked", "targets", "me", "threats"),
    *("bullies", "trees", "health", "pants", "time"),
)


def planes_of(game: str) -> tuple[str, ...]:
    """The names of an observation's planes, in order."""
    if game == "milhouse":
        return _TOWN_PLANES
    if game in ("pacman-duel", "pacman-solo", "pacman-arcade"):
        return _PAC_MAN_PLANES
    raise ValueError(f"only the Pac-Man games and milhouse have observations, not {game!r}")


def observe(turn: Turn) -> Observation:
    """Planes by rows by columns, from 0 to 1, as the turn's seat sees the game."""
    names, is_town = planes_of(turn.game), turn.game == "milhouse"
    grid = np.array(turn.state["game"]["town" if is_town else "board"])
    planes = _town(turn, grid) if is_town else _board(turn, grid)
    observation = np.empty((len(names), *grid.shape), np.float32)
    for index, name in enumerate(names):
        observation[index] = planes[name]
    return observation


def action_mask(turn: Turn) -> Mask:
    """1 for each of `ACTIONS` that is legal. All are 0 while another seat has the turn."""
    legal = turn.legal if turn.state["turn"] in (None, turn.seat) else ()
    return np.array([action in legal for action in ACTIONS], np.int8)


def direction_of(action: SupportsIndex) -> str:
    if not 0 <= operator.index(action) < len(ACTIONS):
        raise ValueError(f"an action is 0 to 3, for {', '.join(ACTIONS)}; not {action!r}")
    return ACTIONS[action]


def policy_bot(policy: Callable[[Observation, Mask], SupportsIndex]) -> Move:
    """Make a bot's `move` of a function from an observation and a mask to an action's index."""

    def move(turn: Turn) -> str:
        return direction_of(policy(observe(turn), action_mask(turn)))

    return move


def _board(turn: Turn, grid: NDArray[Any]) -> dict[str, Any]:
    view, options = turn.state["game"], turn.options
    me, others = view["players"][turn.seat], view["players"][: turn.seat]
    others += view["players"][turn.seat + 1 :]
    power = 0.0
    if me.get("power"):
        power = me["power"] / options["power_moves"]
    elif view.get("fright_ends"):
        power = (view["fright_ends"] - view["tick"]) / (FRIGHT_S * options["ticks_per_s"])
    edible = ("frightened", "chase") if me.get("power") else ("frightened",)
    prey = _marks(grid, (ghost["pos"] for ghost in view["ghosts"] if ghost["mode"] in edible))
    total = sum(player["score"] for player in view["players"])
    return {
        "blocked": grid == OBSTACLE,
        "targets": (grid == UNVISITED) | (grid == POWER_TILE),
        "me": _marks(grid, [me["pos"]]),
        "threats": _marks(grid, turn.threats) & ~prey,
        "power_tiles": grid == POWER_TILE,
        "prey": prey,
        "opponent": _marks(grid, (other["pos"] for other in others)),
        "power": min(power, 1),
        "lead": me["score"] / total if others and total else 0.5,
    }


def _town(turn: Turn, grid: NDArray[Any]) -> dict[str, Any]:
    view, options = turn.state["game"], turn.options
    return {
        "blocked": np.isin(grid, (WALL, HOUSE, BULLY, VILLAIN, TREE, PHANTOM)),
        "targets": _marks(grid, (house["pos"] for house in view["houses"] if house["has_pants"])),
        "me": _marks(grid, [view["tailor"]["pos"]]),
        "threats": grid == PHANTOM,
        "bullies": (grid == BULLY) * 0.5 + (grid == VILLAIN),
        "trees": grid == TREE,
        "health": view["tailor"]["health"] / options["health"],
        "pants": view["tailor"]["pants"] / options["pants"],
        "time": view["step"] / options["max_steps"],
    }


def _marks(grid: NDArray[Any], cells: Iterable[Any]) -> NDArray[np.bool_]:
    plane = np.zeros(grid.shape, np.bool_)
    for row, col in cells:
        plane[row, col] = True
    return plane
