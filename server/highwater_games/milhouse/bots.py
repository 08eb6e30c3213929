"""The expert at driving Milhouse: trade, and never stand beside a bully or a phantom."""

from highwater_games.botkit.ground import beside
from highwater_games.botkit.turn import Turn
from highwater_games.milhouse.town import BULLY, TREE, VILLAIN


def move(turn: Turn) -> str:
    town = turn.state["game"]["town"]
    lurking = [
        (row, col)
        for row, letters in enumerate(town)
        for col, letter in enumerate(letters)
        if letter in (BULLY, VILLAIN, TREE)
    ]
    deadly = {cell for phantom in turn.threats for cell in beside(phantom)}
    risky = deadly.union(*map(beside, lurking))
    if path := turn.path_to(turn.targets, avoid=risky):
        return path[0]
    # No safe trade is left, so he keeps what he has until night falls.
    ways = turn.neighbours() or dict.fromkeys(turn.legal, turn.pos)

    def safety(way: str) -> tuple[bool, bool, int]:
        row, col = cell = ways[way]
        gap = min((abs(row - r) + abs(col - c) for r, c in turn.threats), default=0)
        return cell not in deadly, cell not in risky, gap

    return max(turn.rng.sample(list(ways), len(ways)), key=safety)
