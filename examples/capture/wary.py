def is_home(turn, pos):
    middle = turn.options["cols"] // 2
    return (pos[1] >= middle) == (turn.seat % 2 == 1)


def danger(turn):
    """The cells abroad that a ghost in sight is on, or can step to."""
    beside = [pos for ghost in turn.threats for pos in turn.neighbours(ghost).values()]
    return {pos for pos in turn.threats + beside if not is_home(turn, pos)}


def move(turn):
    avoid = danger(turn)
    if path := turn.path_to(turn.targets, avoid=avoid):
        return path[0]
    safe = [way for way, pos in turn.neighbours().items() if pos not in avoid]
    return turn.rng.choice(safe or ["stay"])
