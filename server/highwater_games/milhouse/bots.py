"""The town as a bot's grid, and the expert at driving Milhouse."""

from collections.abc import Sequence

from highwater_games.botkit.turn import Turn
from highwater_games.directions import Pos
from highwater_games.grid import Grid
from highwater_games.milhouse.town import BULLY, EMPTY, LETTERS, TREE, VILLAIN
from highwater_games.seat_view import SeatView


def grid_of(seen: SeatView) -> Grid:
    view, rows = seen.view, seen.view["town"]

    def doorsteps() -> list[Pos]:
        stocked = [house["pos"] for house in view["houses"] if house["has_pants"]]
        near = {step for house in stocked for step in _beside(house)}
        return sorted((row, col) for row, col in near if rows[row][col] == EMPTY)

    return Grid(
        bytes(letter not in LETTERS for row in rows for letter in row),
        len(rows),
        [view["tailor"]["pos"]],
        threats=[phantom["pos"] for phantom in view["phantoms"] if phantom["pos"]],
        targets=doorsteps,
        drawing=lambda: "\n".join(map("".join, rows)),
    )


def expert(turn: Turn) -> str:
    """Trade, and never stand beside a bully or a phantom."""
    town = turn.state["game"]["town"]
    lurking = [
        (row, col)
        for row, letters in enumerate(town)
        for col, letter in enumerate(letters)
        if letter in (BULLY, VILLAIN, TREE)
    ]
    deadly = {cell for phantom in turn.threats for cell in _beside(phantom)}
    risky = deadly.union(*map(_beside, lurking))
    if path := turn.path_to(turn.targets, avoid=risky):
        return path[0]
    # No safe trade is left, so he keeps what he has until night falls.
    ways = turn.neighbours() or dict.fromkeys(turn.legal, turn.pos)

    def safety(way: str) -> tuple[bool, bool, int]:
        row, col = cell = ways[way]
        gap = min((abs(row - r) + abs(col - c) for r, c in turn.threats), default=0)
        return cell not in deadly, cell not in risky, gap

    return max(turn.rng.sample(list(ways), len(ways)), key=safety)


def _beside(pos: Sequence[int]) -> list[Pos]:
    row, col = pos
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
