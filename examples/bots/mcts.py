import math
from collections import Counter

PLAYOUTS, HORIZON = 60, 8


def move(turn):
    """Monte Carlo tree search for one player. A node is the moves that lead to it."""
    root, visits, rewards = turn.model(), Counter(), Counter()

    def promise(node):  # UCB1
        if not visits[node]:
            return math.inf
        return rewards[node] / visits[node] + math.sqrt(math.log(visits[node[:-1]]) / visits[node])

    for _ in range(PLAYOUTS):
        game, node = root.copy(seed=turn.rng.getrandbits(32)), ()
        while visits[node] and not game.result:  # select, down to a new node
            node = max(((*node, way) for way in game.legal), key=promise)
            game.step(node[-1])
        moves = len(node)
        while moves < HORIZON and not game.result:  # play out at random
            game.step(turn.rng.choice(game.legal))
            moves += 1
        is_caught = game.result and game.result.outcomes[0] != "win"
        for length in range(len(node) + 1):  # back up
            visits[node[:length]] += 1
            rewards[node[:length]] += moves / HORIZON / 2 if is_caught else 1

    safety = {way: rewards[(way,)] / visits[(way,)] for way in turn.legal}
    path = turn.path_to(turn.targets, avoid=turn.threats) or turn.legal
    return max(safety, key=lambda way: safety[way] + 0.15 * (way == path[0]))
