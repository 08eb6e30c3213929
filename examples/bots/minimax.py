import math

DEPTH = 6  # moves, counting both players'


def value(game, me, depth, alpha, beta):
    """The lead that `me` can be sure of. A point counts for more the sooner it comes."""
    lead = game.scores[me] - game.scores[1 - me]
    if depth == 0 or game.result:
        return lead * (depth + 1)
    alpha, beta = alpha - lead, beta - lead
    for way in game.legal:
        worth = value(game.copy().step(way), me, depth - 1, alpha, beta)
        alpha, beta = (max(alpha, worth), beta) if game.turn == me else (alpha, min(beta, worth))
        if alpha >= beta:
            break
    return lead + (alpha if game.turn == me else beta)


def move(turn):
    game, nearest = turn.model(), turn.path_to(turn.targets)[0]
    worth = {
        way: value(game.copy().step(way), turn.seat, DEPTH - 1, -math.inf, math.inf)
        for way in turn.legal
    }
    turn.note(worth)
    return max(worth, key=lambda way: (worth[way], way == nearest))
