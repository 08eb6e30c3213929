"""The expert at the duel: a beam search for the walk that scores most, soonest."""

from highwater_games.bots.turn import Turn


def move(turn: Turn) -> str:
    path = turn.path_to(turn.targets)
    assert path
    return path[0]
