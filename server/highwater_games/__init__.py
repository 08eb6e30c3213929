"""The rules of the games, and the interface that a new game fills. No I/O and no clock.

Public: the names in `__all__`. Every module is private, and may change in any release.
"""

from highwater_games.botkit.turn import Turn
from highwater_games.encoder import Encoder
from highwater_games.errors import IllegalAction
from highwater_games.game import AdaptedBot, DailyScore, Game, GameTypes, Traits
from highwater_games.grid import Grid
from highwater_games.preset import Preset
from highwater_games.report import SILENT, Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import ClockSetting, Pace
from highwater_protocol.shapes import spec

__all__ = [
    "SILENT",
    "AdaptedBot",
    "ClockSetting",
    "DailyScore",
    "Encoder",
    "Game",
    "GameTypes",
    "Grid",
    "IllegalAction",
    "Pace",
    "Preset",
    "Report",
    "Result",
    "Rng",
    "SeatView",
    "Traits",
    "Turn",
    "bad_request",
    "spec",
]
