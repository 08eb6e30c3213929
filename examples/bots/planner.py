import functools

from highwater import Turn


def move(turn: Turn) -> str:
    neighbours = functools.cache(turn.neighbours)
    their_steps = turn.distances(turn.opponent)

    def best_walk(cell, taken, steps_left):
        """The worth of the best run of new cells that begins with this one."""
        if steps_left == 0 or cell not in turn.targets or cell in taken:
            return 0
        worth = 1 + 10 / (10 + their_steps[cell])  # what they could take first counts for more
        onward = neighbours(cell).values()
        return worth + 0.95 * max(best_walk(c, {*taken, cell}, steps_left - 1) for c in onward)

    walks = {way: best_walk(cell, set(), 8) for way, cell in turn.neighbours().items()}
    if any(walks.values()):
        return max(walks, key=walks.get)
    return turn.path_to(turn.targets)[0]
