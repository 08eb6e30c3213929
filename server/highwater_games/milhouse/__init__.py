"""A day in the life of a tailor."""

from highwater_games.milhouse.day import ENDINGS, Milhouse
from highwater_games.milhouse.options import Options

__all__ = ["ENDINGS", "Milhouse", "Options"]
