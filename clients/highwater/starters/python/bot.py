"""A bot for any game. It picks a legal action at random: make it choose better."""

from highwater import Turn


def move(turn: Turn) -> object:
    turn.note(f"{len(turn.legal)} to choose from")  # kept in the replay
    return turn.rng.choice(turn.legal) if turn.legal else None
