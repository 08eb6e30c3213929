import functools
import operator


def move(turn):
    for action in turn.legal:
        heaps = turn.model().step(action).view()["heaps"]
        if functools.reduce(operator.xor, (stones % 4 for stones in heaps)) == 0:
            return action
    return turn.rng.choice(turn.legal)
