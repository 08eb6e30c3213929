"""Which games exist: the built-in ones, and those that other packages register."""

import functools
import logging
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import cast

from highwater_games.game import Game
from highwater_games.running import AnyGame
from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted
from highwater_protocol.wire_types import unsupported_in, wire_type

_log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "highwater.games"

CHANNEL_GAME = "milhouse"
"""The simulation that a server shows in its lobby."""

_BUILT_IN = {
    "pacman-duel": "highwater_games.pacman.duel:Duel",
    "pacman-solo": "highwater_games.pacman.solo:Solo",
    "pacman-arcade": "highwater_games.pacman.arcade:Arcade",
    "pacman-capture": "highwater_games.pacman.capture.rules:Capture",
    "milhouse": "highwater_games.milhouse:Milhouse",
    "pet": "highwater_games.pet.pet:Pet",
}


def game_names() -> list[str]:
    return list(_entry_points())


def is_built_in(name: str) -> bool:
    """Property tests show that these games give only wire values, so rooms need not check."""
    return name in _BUILT_IN


@functools.cache
def find_game(name: str) -> type[AnyGame]:
    """The game of that name. Its module is imported only now."""
    if name not in _entry_points():
        raise bad_request(f"game must be one of {', '.join(game_names())}, not {quoted(name)}")
    kind: type[AnyGame] = _entry_points()[name].load()
    for fault in unsupported_in(wire_type(kind.options_type)):
        _log.warning("in the game %s, options%s, so its values are not checked", name, fault)
    return kind


def loadable_games() -> Iterator[type[AnyGame]]:
    """For a search of all games, which one broken package must not stop."""
    for name in game_names():
        try:
            yield find_game(name)
        except Exception:
            _log.debug("the game %s cannot be loaded", name, exc_info=True)


def rules_of(name: str) -> type[AnyGame]:
    """For calling a game's optional hooks. If only its server has the game, they do nothing."""
    return find_game(name) if name in _entry_points() else cast(type[AnyGame], Game)


@functools.cache
def _entry_points() -> dict[str, EntryPoint]:
    found = {name: EntryPoint(name, path, ENTRY_POINT_GROUP) for name, path in _BUILT_IN.items()}
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        found.setdefault(point.name, point)
    return found
