"""Two ways to look after a pet. Returning None waits until something changes."""

from highwater_games.botkit.turn import Turn
from highwater_protocol.values import Map

_HUNGRY = 50
_TIRED = 20
_RESTED = 60
_SAVINGS = 200


def feed(turn: Turn) -> Map | None:
    """Buy the best food within reach when it is hungry, and leave whatever else it is doing."""
    pet = turn.state["game"]
    if pet["activity"] != "awake":
        return turn.legal[-1] if turn.legal else None
    meals: list[Map] = [action for action in turn.legal if action["do"] == "buy"]
    return meals[-1] if pet["fullness"] < _HUNGRY else None


def move(turn: Turn) -> Map | None:
    """Feed it, rest it, and play for enough cash to feed it well."""
    pet = turn.state["game"]
    match pet["activity"]:
        case "guessing":
            return {"do": "guess", "number": (pet["guess"]["low"] + pet["guess"]["high"]) // 2}
        case "fetch" if path := turn.path_to(turn.targets):
            return {"do": "step", "to": path[0]}
        case "asleep" if pet["stamina"] < _RESTED and not pet["sleep"]["warning"]:
            return None
        case "awake" if pet["fullness"] >= _HUNGRY:
            if pet["stamina"] < _TIRED and turn.seat == 0:
                return {"do": "sleep"}
            if pet["cash"] < _SAVINGS:
                game = turn.rng.choice(({"do": "fetch"}, {"do": "guessing"}))
                return game if game in turn.legal else None
    return feed(turn)
