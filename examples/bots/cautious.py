def survives(game, moves):
    """Whether some line of play lasts that many more moves."""
    if game.result:
        return game.result.outcomes[0] == "win"
    return moves == 0 or any(survives(game.copy().step(way), moves - 1) for way in game.legal)


def move(turn):
    game = turn.model()
    path = turn.path_to(turn.targets, avoid=turn.threats) or []
    for way in path[:1] + turn.legal:
        if all(survives(game.copy(seed=luck).step(way), 6) for luck in range(3)):
            return way
    return turn.legal[0]
