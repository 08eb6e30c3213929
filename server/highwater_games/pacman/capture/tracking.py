"""Working out where unseen opponents can be, from all that a seat has been shown."""

import functools
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from highwater_games.pacman.capture.board import Board, Map, Pos, pos_of
from highwater_games.pacman.capture.options import KILL_POINTS
from highwater_games.pacman.capture.seen import moves_made, unseen_cells

Links: TypeAlias = Mapping[Pos, tuple[Pos, ...]]

FAR = 10_000
"""Stands for the steps to a cell that cannot be reached."""


@functools.lru_cache(maxsize=16)
def links_of(board: Board) -> Links:
    """Where one move leads from each cell. Staying is a move."""
    return {pos: tuple(board.moves(pos).values()) for pos in board.cells()}


def steps_from(links: Links, starts: Iterable[Pos]) -> dict[Pos, int]:
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for pos in queue:
        for near in links[pos]:
            if near not in steps:
                steps[near] = steps[pos] + 1
                queue.append(near)
    return steps


class Tracker:
    """An opponent's cells spread by a step with each of its moves, and each look narrows them."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._before: Map | None = None
        self.possible: dict[int, set[Pos]] = {}
        """By opponent. Its true cell is always among them."""

    def update(self, view: Map, private: Map) -> None:
        """Call on each of the seat's turns."""
        for number in (1 - view["mover"] % 2, 3 - view["mover"] % 2):
            if exact := private["positions"][number]:
                cells = {pos_of(exact)}
            else:
                cells = set(unseen_cells(self._board, view, private, number))
                if self._before is not None:
                    cells = cells & self._reachable(number, self._before, view) or cells
            self.possible[number] = cells
        self._before = view

    def _reachable(self, number: int, before: Map, view: Map) -> set[Pos]:
        then, now = before["characters"][number], view["characters"][number]
        died = now["deaths"] > then["deaths"]
        cells = {pos_of(now["respawn"])} if died else self.possible[number]
        links = links_of(self._board)
        for move in range(moves_made(before), moves_made(view)):
            if move % 4 == number:
                cells = {near for pos in cells for near in links[pos]}
        if not died and _eaten_by(now) > _eaten_by(then):
            half = 1 - number % 2
            gone = set(map(pos_of, before["food"][half])) - set(map(pos_of, view["food"][half]))
            return cells & gone or cells
        return cells


def _eaten_by(character: Map) -> int:
    eaten: int = character["points"] - KILL_POINTS * character["kills"]
    return eaten
