"""What a bot may send in the games whose state has no `legal`, because nobody is waited for."""

from typing import Any

from highwater_games.botkit.ground import Ground
from highwater_protocol.values import Map


def choices(game: str, view: Map, seat: int, ground: Ground | None) -> list[Any]:
    ways = list(ground.neighbours(ground.players[0])) if ground else []
    return _BEYOND_WALKING[game](view, seat, ways) if game in _BEYOND_WALKING else ways


def _pet_actions(pet: Map, seat: int, ways: list[str]) -> list[Map]:
    """Self-destruction is left out, so that a bot that picks at random cannot stumble on it."""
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


_BEYOND_WALKING = {"pet": _pet_actions}
"""The games whose actions are more than the open directions."""
