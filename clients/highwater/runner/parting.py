"""What a runner sends before it leaves a seat, in the games where just leaving would do harm."""

from collections.abc import Callable

from highwater_protocol.values import Map


def _wake(pet: Map) -> Map | None:
    """A pet that is left asleep dies of it."""
    return {"do": "wake"} if pet["sleep"] else None


_PARTINGS: dict[str, Callable[[Map], Map | None]] = {"pet": _wake}


def parting_action(game: str, view: Map) -> Map | None:
    return _PARTINGS[game](view) if game in _PARTINGS else None
