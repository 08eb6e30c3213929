import wary


def move(turn):
    avoid = wary.danger(turn)

    opponents = turn.state["private"]["positions"][1 - turn.seat % 2 :: 2]
    invaders = [pos for pos in opponents if pos and wary.is_home(turn, pos)]
    path = turn.path_to(invaders, avoid=avoid)
    if path and len(path) <= 4:
        turn.note("Chasing")
        return path[0]

    food = sorted(turn.targets)
    half = len(food) // 2
    share = food[:half] if turn.state["game"]["mover"] < 2 else food[half:]
    turn.mark(share, "mine")
    path = turn.path_to(share, avoid=avoid)
    return path[0] if path else wary.move(turn)
