"""Round robin, Swiss and knockout: who meets whom, and who leads.

A `Tournament` is a pure function of its format, entrants, seed and the matches finished so far,
so whatever runs one needs to store nothing else:

    tournament = Tournament("swiss", names, seed)
    while tournament.pending:
        tournament = tournament.after(Match(each, play_twice(each)) for each in tournament.pending)
"""

from highwater_games.tournaments.matches import GameResult, Match, Pairing
from highwater_games.tournaments.standings import Standing
from highwater_games.tournaments.tournament import BracketSlot, Tournament
from highwater_games.tournaments.wording import FORMATS, TITLES, Format, rules_of

__all__ = [
    "FORMATS",
    "TITLES",
    "BracketSlot",
    "Format",
    "GameResult",
    "Match",
    "Pairing",
    "Standing",
    "Tournament",
    "rules_of",
]
