def move(turn):
    path = turn.path_to(turn.targets)
    return path[0] if path else "stay"
