def move(turn):
    return turn.rng.choice(turn.legal)
