import functools

DEPTH = 2  # moves, each with the ghosts' reply
ROOM = 12


def move(turn):
    steps_from, known = functools.cache(turn.distances), {}

    def safety(game):
        """From 0 to 1: how many cells Pac-Man can reach before any ghost does."""
        view = game.view()
        ghosts = [steps_from(tuple(g["pos"])) for g in view["ghosts"] if g["mode"] == "chase"]
        mine = list(steps_from(tuple(view["players"][0]["pos"])).items())[: 4 * ROOM]
        free = sum(all(steps < theirs[cell] for theirs in ghosts) for cell, steps in mine)
        return min(free / ROOM, 1)

    def value(game, depth):
        if game.result:
            return game.result.outcomes[0] == "win"
        if (key := (game.key, depth)) not in known:
            known[key] = (
                max(expected(game, w, depth) for w in game.legal) if depth else safety(game)
            )
        return known[key]

    def expected(game, way, depth):
        return sum(chance * value(after, depth - 1) for chance, after in game.replies(way))

    path = turn.path_to(turn.targets, avoid=turn.threats) or turn.legal
    if all(steps_from(turn.pos)[ghost] > 3 * DEPTH for ghost in turn.threats):
        return path[0]
    worth = {way: round(expected(turn.model(), way, DEPTH), 2) for way in turn.legal}
    turn.note(worth)
    turn.mark([cell for way, cell in turn.neighbours().items() if worth[way] < 1], "risky")
    return max(worth, key=lambda way: (worth[way], way == path[0]))
