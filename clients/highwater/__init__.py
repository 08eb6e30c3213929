"""Highwater's client library: play, watch and script rooms from Python.

Public: the names in `__all__`, here and in `highwater.envs`. Every other module is private, and
may change in any release.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highwater.client.arena import ArenaClient as ArenaClient
    from highwater.client.live_room import Connection as Connection
    from highwater.client.live_room import LiveRoom as LiveRoom
    from highwater.client.network import Patience as Patience
    from highwater.client.network import Unreachable as Unreachable
    from highwater.client.rest import Client as Client
    from highwater.hosting import run_server as run_server
    from highwater.runner.offline import play_game as play_game
    from highwater_games.botkit.house import house_bot as house_bot
    from highwater_games.botkit.model import Model as Model
    from highwater_games.botkit.turn import Turn as Turn
    from highwater_protocol.errors import Refusal as Refusal

# Imported on first use: the command line lives in this package too, and must start quickly.
_EXPORTS = {
    "ArenaClient": "highwater.client.arena",
    "Client": "highwater.client.rest",
    "Connection": "highwater.client.live_room",
    "LiveRoom": "highwater.client.live_room",
    "Model": "highwater_games.botkit.model",
    "Patience": "highwater.client.network",
    "Refusal": "highwater_protocol.errors",
    "Turn": "highwater_games.botkit.turn",
    "Unreachable": "highwater.client.network",
    "house_bot": "highwater_games.botkit.house",
    "play_game": "highwater.runner.offline",
    "run_server": "highwater.hosting",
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
    "run_server",
]


def __dir__() -> list[str]:
    return list(__all__)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_EXPORTS[name]), name)
