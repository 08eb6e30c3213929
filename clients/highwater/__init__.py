"""Highwater's client library: play, watch and script rooms from Python.

Public: the names in `__all__`, here and in `highwater.envs`. Every other module is private, and
may change in any release.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highwater.arena import ArenaClient as ArenaClient
    from highwater.bots.offline import play_game as play_game
    from highwater.client import Client as Client
    from highwater.live_room import Connection as Connection
    from highwater.live_room import LiveRoom as LiveRoom
    from highwater.network import Patience as Patience
    from highwater.network import Unreachable as Unreachable
    from highwater_games.bots.house import house_bot as house_bot
    from highwater_games.bots.model import Model as Model
    from highwater_games.bots.turn import Turn as Turn
    from highwater_protocol.errors import Refusal as Refusal

# Imported on first use: the command line lives in this package too, and must start quickly.
_EXPORTS = {
    "ArenaClient": "highwater.arena",
    "Client": "highwater.client",
    "Connection": "highwater.live_room",
    "LiveRoom": "highwater.live_room",
    "Model": "highwater_games.bots.model",
    "Patience": "highwater.network",
    "Refusal": "highwater_protocol.errors",
    "Turn": "highwater_games.bots.turn",
    "Unreachable": "highwater.network",
    "house_bot": "highwater_games.bots.house",
    "play_game": "highwater.bots.offline",
}
__all__ = [
    "ArenaClient",
    "Client",
    "Connection",
    "LiveRoom",
    "Model",
    "Patience",
    "Refusal",
    "Turn",
    "Unreachable",
    "house_bot",
    "play_game",
]


def __dir__() -> list[str]:
    return list(__all__)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_EXPORTS[name]), name)
