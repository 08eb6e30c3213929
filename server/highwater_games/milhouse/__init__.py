"""A simulation of one day in which a tailor sells pants in a town with bullies."""

from highwater_games.milhouse.day import ENDINGS as ENDINGS
from highwater_games.milhouse.day import Milhouse as Milhouse
from highwater_games.milhouse.options import Options as Options
