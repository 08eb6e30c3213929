"""The house bots. Like any bot, each is a function of a `Turn`."""

from collections.abc import Iterable

from highwater_games import Turn
from highwater_light_cycles.arena import STEPS, Cell, ahead, free_cells


def careful(turn: Turn) -> str:
    """Usually straight on, and never into a wall while there is another way."""
    cycles = turn.state["game"]["cycles"]
    free = free_cells(cycles, turn.options["rows"], turn.options["cols"])
    own = cycles[turn.seat]
    safe: list[str] = [way for way in turn.legal if ahead(own["trail"][-1], way) in free]
    if own["heading"] in safe and turn.rng.random() < 0.85:
        return str(own["heading"])
    return turn.rng.choice(safe or turn.legal)


def expert(turn: Turn) -> str:
    """The way that leaves it the most cells that it can reach before anyone else."""
    cycles = turn.state["game"]["cycles"]
    free = free_cells(cycles, turn.options["rows"], turn.options["cols"])
    heads = {s: cycle["trail"][-1] for s, cycle in enumerate(cycles) if cycle["out"] is None}
    own = heads.pop(turn.seat)
    contested = _around(heads.values()) & free

    def worth(way: str) -> tuple[float, float]:
        cell = ahead(own, way)
        if cell not in free:
            return -2, 0
        if cell in contested:
            return -1, 0
        # Along a wall, so as not to cut its own ground in two.
        hugging = -len(_around([cell]) & free) / 2
        return 2 + _territory(cell, contested, free) + hugging, turn.rng.random()

    best: str = max(turn.legal, key=worth)
    return best


def _around(cells: Iterable[Cell]) -> set[Cell]:
    return {(row + down, col + across) for row, col in cells for down, across in STEPS.values()}


def _territory(start: Cell, rivals: set[Cell], free: set[Cell]) -> int:
    ours, count, free = {start}, 0, free - rivals - {start}
    while ours:
        rivals = _around(rivals) & free
        free -= rivals
        ours = _around(ours) & free
        free -= ours
        count += len(ours)
    return count
