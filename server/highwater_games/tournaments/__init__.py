"""Round robin, Swiss and knockout: who meets whom, and who leads.

A `Tournament` is a pure function of its format, lineup, entrants, seed and finished matches,
so whatever runs one needs to store nothing else:

    tournament = Tournament("swiss", names, seed)
    while tournament.pending:
        tournament = tournament.after(Match(each, play(each)) for each in tournament.pending)
"""

from highwater_games.tournaments.knockouts import BracketSlot as BracketSlot
from highwater_games.tournaments.lineup import HEAD_TO_HEAD as HEAD_TO_HEAD
from highwater_games.tournaments.lineup import Lineup as Lineup
from highwater_games.tournaments.matches import GameResult as GameResult
from highwater_games.tournaments.matches import Match as Match
from highwater_games.tournaments.matches import Pairing as Pairing
from highwater_games.tournaments.standings import Standing as Standing
from highwater_games.tournaments.tournament import Tournament as Tournament
from highwater_games.tournaments.wording import FORMATS as FORMATS
from highwater_games.tournaments.wording import TITLES as TITLES
from highwater_games.tournaments.wording import Format as Format
from highwater_games.tournaments.wording import rules_of as rules_of
