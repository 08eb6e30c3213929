"""Pac-Man games on boards that are drawn in the tests."""

from highwater_games import Report
from highwater_games.pacman.careful import careful_move
from highwater_games.running import start

KEYS = {"u": "up", "d": "down", "l": "left", "r": "right"}


def on_board(kind, drawing, seed=0, **options):
    """A game on a plain display, whose rows may be separated by `/`."""
    return start(kind, {"board": drawing.replace("/", "\n"), **options}, seed)


def walk(game, keys):
    """Make the moves whose initials are given, and return one report of them all."""
    report = Report()
    for key in keys:
        game.act(game.turn or 0, KEYS[key], report)
    return report


def play_carefully(game, report, steps=10_000):
    """Let the careful bot play. The limit is for the arcade game, which cannot stall."""
    for _ in range(steps):
        if game.result:
            break
        game.act(game.turn or 0, careful_move(game), report)
        if game.tick_rate():
            game.tick(report)
    return game.result


def drawn(game):
    return game.layout().display().strip().replace("\n", "/")


def player(game, seat=0):
    return game.view()["players"][seat]


def ghost(game, index=0):
    return game.view()["ghosts"][index]
