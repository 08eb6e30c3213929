"""The rules of the games, and the interface that a new game fills. No I/O and no clock."""

from highwater_games.game import Game, IllegalAction, Traits
from highwater_games.report import SILENT, Report
from highwater_games.result import Result
from highwater_games.rng import Rng

__all__ = ["SILENT", "Game", "IllegalAction", "Report", "Result", "Rng", "Traits"]
