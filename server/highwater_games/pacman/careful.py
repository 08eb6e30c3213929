"""A careful player, for any of the three games. It looks only at what the view shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from highwater_games.botkit.turn import Turn
from highwater_games.pacman.base import Danger, PacMan
from highwater_games.pacman.cells import POWER_TILE, UNVISITED

_FAR = 10**6
_ROOM_TO_RUN = 30
"""A direction is safe if Pac-Man can reach this many cells that way before any ghost does."""
_GHOST_IS_NEAR = 6


class _Way(NamedTuple):
    """What Pac-Man can reach before any ghost if he starts in one direction, and how soon."""

    direction: str
    room: int
    food: int
    tile: int
    prey: int
    clearance: int


def move(turn: Turn) -> str:
    game: Any = turn.model()._rules
    return careful_move(game)


def careful_move(game: PacMan[Any]) -> str:
    """Go to the nearest new cell that no ghost can reach first, saving power tiles for danger."""
    here, ghosts = game.at[game.turn or 0], game.danger()
    arrivals = _arrivals(game, ghosts)
    ways = [_explore(game, direction, here, arrivals, ghosts) for direction in game.maze.ways(here)]
    enough = min(max(way.room for way in ways), _ROOM_TO_RUN)
    ways = [way for way in ways if way.room >= enough or way.tile < _FAR]
    if min(way.prey for way in ways) <= ghosts.reach:
        return min(ways, key=lambda way: way.prey).direction
    if _is_hunted(here, arrivals) and min(way.tile for way in ways) < _FAR:
        return min(ways, key=lambda way: way.tile).direction
    return min(ways, key=lambda way: (way.food, way.tile, -way.room, -way.clearance)).direction


def _is_hunted(here: int, arrivals: Sequence[int]) -> bool:
    return arrivals[here] <= _GHOST_IS_NEAR


def _arrivals(game: PacMan[Any], ghosts: Danger) -> Sequence[int]:
    """For each cell, the first of his moves after which a ghost could catch him there."""
    if not ghosts.threats:
        return [_FAR] * len(game.cells)
    steps = game.maze.distances(*ghosts.threats)
    if ghosts.ghosts_rest:
        return [count + max(count - 1, 0) // 3 for count in steps]
    return [max(count, ghosts.safe_moves + 1) for count in steps]


def _explore(
    game: PacMan[Any], direction: str, here: int, arrivals: Sequence[int], ghosts: Danger
) -> _Way:
    first = here + game.maze.ways(here)[direction]
    steps = {here: 0, first: 1}
    reached = [first] if arrivals[first] > 1 else []
    nearest = {UNVISITED: _FAR, POWER_TILE: _FAR}
    wanted = POWER_TILE if _is_hunted(here, arrivals) else UNVISITED
    for cell in reached:
        if nearest.get(game.cells[cell]) == _FAR:
            nearest[game.cells[cell]] = steps[cell]
        if nearest[wanted] < _FAR and len(reached) >= _ROOM_TO_RUN and steps[cell] > ghosts.reach:
            break
        for near in game.maze.neighbours(cell):
            if near not in steps and steps[cell] + 1 < arrivals[near]:
                steps[near] = steps[cell] + 1
                reached.append(near)
    to_prey = min((steps[cell] for cell in ghosts.prey if cell in reached), default=_FAR)
    # With no ghost close behind, a dead end is no trap: he can come back out of it.
    escapes = reached and arrivals[here] > 2 * steps[reached[-1]] + 3
    room = _ROOM_TO_RUN if escapes else len(reached)
    return _Way(direction, room, nearest[UNVISITED], nearest[POWER_TILE], to_prey, arrivals[first])
