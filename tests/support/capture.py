"""Setting up and playing capture games."""

from textwrap import dedent

from highwater_games import SILENT, SeatView
from highwater_games.pacman.capture.rules import Capture
from highwater_games.running import shown_options, start

GAME = Capture.name


def capture(board=None, seed=0, **options):
    return start(Capture, options | ({"board": dedent(board)} if board else {}), seed)


def play(game, *actions, report=SILENT):
    for action in actions:
        game.act(game.turn, action, report)
    return game


def positions(game):
    return [character.pos for character in game.characters]


def seen_by(game, seat):
    options = shown_options(game)
    return SeatView(seat, game.view(), options, game.private_view(seat), game.waiting_for())
