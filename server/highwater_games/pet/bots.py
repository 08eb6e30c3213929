"""What bots can do with a pet, and two that look after it. To return None is to wait."""

from highwater_games.botkit.turn import Turn
from highwater_games.grid import Grid, find_cells
from highwater_games.pet.fetch import BUSH, POINTS
from highwater_games.seat_view import SeatView
from highwater_protocol.values import Map

_HUNGRY = 50
_TIRED = 20
_RESTED = 60
_SAVINGS = 200


def grid_of(seen: SeatView) -> Grid | None:
    if (fetch := seen.view["fetch"]) is None:
        return None
    rows, (row, col) = fetch["yard"], fetch["pos"]
    drawn = [*rows[:row], f"{rows[row][:col]}P{rows[row][col + 1 :]}", *rows[row + 1 :]]
    return Grid(
        bytes(letter != BUSH for line in rows for letter in line),
        len(rows[0]),
        [fetch["pos"]],
        targets=lambda: find_cells(rows, tuple(POINTS)),
        drawing=lambda: "\n".join(drawn),
    )


def possible_actions(seen: SeatView, ways: list[str]) -> list[Map]:
    """Self-destruction is left out, so that a bot that picks at random cannot stumble on it."""
    pet, seat = seen.view, seen.seat
    match pet["activity"]:
        case "awake":
            foods = [number for number, food in enumerate(pet["foods"], 1) if food["enabled"]]
            pastimes = [
                {"do": entry["do"]}
                for entry in pet["menu"]
                if entry["do"] in ("sleep", "fetch", "guessing")
                and not entry["refusal"]
                and (seat == 0 or not entry["owner_only"])
            ]
            return [*({"do": "buy", "food": food} for food in foods), *pastimes]
        case "asleep":
            return [{"do": "wake"}]
        case "fetch":
            return [*({"do": "step", "to": way} for way in ways), {"do": "stop"}]
        case "guessing":
            numbers = range(pet["guess"]["low"], pet["guess"]["high"] + 1)
            return [*({"do": "guess", "number": number} for number in numbers), {"do": "stop"}]
        case "confirming":
            return [{"do": "stop"}]
    return []


def feed(turn: Turn) -> Map | None:
    """Buy the best food within reach when it is hungry, and leave whatever else it is doing."""
    pet = turn.state["game"]
    if pet["activity"] != "awake":
        return turn.legal[-1] if turn.legal else None
    meals: list[Map] = [action for action in turn.legal if action["do"] == "buy"]
    return meals[-1] if pet["fullness"] < _HUNGRY else None


def expert(turn: Turn) -> Map | None:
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
