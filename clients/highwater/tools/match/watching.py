"""A match's games as one page, which a browser opens from the disk."""

from highwater.tools.match.run import MatchSettings, NumberedGame
from highwater.tools.packed_replays import zipped_replay
from highwater.tools.pages import ListedGame, games_page
from highwater_games.registry import find_game

MAX_GAMES = 200


class WatchPage:
    def __init__(self, match: MatchSettings) -> None:
        self._match = match
        self.games: list[ListedGame] = []
        self._left_out = 0

    def add(self, game: NumberedGame) -> None:
        if len(self.games) == MAX_GAMES:
            self._left_out += 1
            return
        played, seat = game.played, game.seats[0]
        result = played.result
        cells = {
            "Score": " : ".join(f"{result.scores[each]:,}" for each in game.seats),
            "Moves": f"{played.legal_moves[seat]:,}",
            "Time": f"{played.thinking_s[seat]:.2f} s",
        }
        outcome = "fault" if played.faults[seat] else result.outcomes[seat]
        replay = zipped_replay(played.replay or b"")
        again = f"To debug it, add: --seed {self._match.seed} --only {game.number} --debug"
        self.games.append(ListedGame(game.number, outcome, cells, replay, again))

    def html(self) -> str:
        match = self._match
        about = f"{find_game(match.game).title}, --seed {match.seed}"
        if self._left_out:
            about += f" · the first {MAX_GAMES} games, and not the other {self._left_out:,}"
        title = " against ".join(match.names)
        return games_page(match.game, "Highwater match", title, about, "", self.games)
