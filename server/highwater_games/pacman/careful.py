"""A careful player, for any of the three games. It looks only at what the view shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.base import PacMan
from highwater_games.pacman.cells import POWER_TILE, UNVISITED
from highwater_games.pacman.solo import Solo

_FAR = 10**6
_ROOM_TO_RUN = 30
"""A way counts as no trap if he can reach this many cells through it before any ghost."""
_GHOST_IS_NEAR = 6
_LAST_TICKS = 8
"""A ghost whose fright ends this soon is a threat again."""
_DETOUR = 4
"""How far he goes out of his way for a frightened ghost."""


class _Ghosts(NamedTuple):
    threats: list[int]
    prey: list[int]
    safe_moves: int = 0
    """How long the prey stays harmless."""
    reach: int = 0
    """How far it is worth going for prey."""


class _Way(NamedTuple):
    """What he can reach before any ghost by starting in one direction, as steps to each."""

    direction: str
    room: int
    food: int
    tile: int
    prey: int
    clearance: int


def careful_move(game: PacMan[Any]) -> str:
    """Go for the nearest new cell that no ghost can reach first, and keep tiles for need."""
    here, ghosts = game.at[game.turn or 0], _ghosts_of(game)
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


def _ghosts_of(game: PacMan[Any]) -> _Ghosts:
    if isinstance(game, Solo):
        chasers = game.chasers()
        return _Ghosts(chasers, chasers if game.power else [], game.power, game.power)
    if isinstance(game, Arcade):
        left = (game.fright_ends or game.ticks) - game.ticks
        prey = [
            ghost.cell for ghost in game.ghosts if ghost.mode == "frightened" and left > _LAST_TICKS
        ]
        threats = [
            ghost.home if ghost.mode == "eaten" else ghost.cell
            for ghost in game.ghosts
            if ghost.mode != "frightened" or left <= _LAST_TICKS
        ]
        return _Ghosts(threats, prey, reach=_DETOUR)
    return _Ghosts([], [])


def _arrivals(game: PacMan[Any], ghosts: _Ghosts) -> Sequence[int]:
    """For each cell, the first of his moves after which a ghost could catch him there."""
    if not ghosts.threats:
        return [_FAR] * len(game.cells)
    steps = game.maze.distances(*ghosts.threats)
    if isinstance(game, Arcade):  # they rest on one tick of four
        return [count + max(count - 1, 0) // 3 for count in steps]
    return [max(count, ghosts.safe_moves + 1) for count in steps]


def _explore(
    game: PacMan[Any], direction: str, here: int, arrivals: Sequence[int], ghosts: _Ghosts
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
