"""A day in the life of a tailor."""

from highwater_games.milhouse.day import ENDINGS as ENDINGS
from highwater_games.milhouse.day import Milhouse as Milhouse
from highwater_games.milhouse.options import Options as Options
