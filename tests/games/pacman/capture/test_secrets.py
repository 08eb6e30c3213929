"""What seats and spectators are shown, and what a bot can build from it."""

import pytest

from highwater import Turn
from highwater_games import IllegalAction, Report, Rng
from highwater_games.pacman.capture.board import apart
from highwater_games.pacman.capture.rules import Capture
from highwater_games.running import freeze
from tests.support.capture import GAME, capture, play, positions, seen_by

FIELD = """\
##########################
#a.                    .x#
#                        #
#b.                    .y#
##########################
"""
CLOSE = "############\n#a. . x. . #\n#b #### # y#\n############\n"


class FixedGuesses(Capture):
    """Has the luck that every guess falls on one cell, as it can for anyone near that cell."""

    def _near(self, pos):
        return (2, 3) if pos[1] < 13 else (2, 22)


def all_that_is_sent(red_moves, viewer):
    game, sent = FixedGuesses.start(Capture.options_type(board=FIELD), Rng(0)), []
    for action in [each for red in red_moves for each in ("stay", red)]:
        play(game, action, report=(report := Report()))
        own = game.private_view(viewer), game.turn == viewer and game.legal()
        sent.append((game.view(), report.ops, report.events, own))
    return sent


def test_nothing_but_the_guesses_depends_on_where_an_unseen_opponent_is():
    still, roaming = ["stay"] * 6, ["down", "up", "left", "left", "left", "right"]
    assert all_that_is_sent(still, 0) == all_that_is_sent(roaming, 0)
    assert all_that_is_sent(still, 1) != all_that_is_sent(roaming, 1)


def test_the_public_view_does_not_say_who_is_in_sight():
    game, guesses = capture(CLOSE, camping=True), set()
    for _ in range(30):
        assert game.private_view(0)["positions"][1] == [1, 6]
        guesses.add(tuple(game.view()["characters"][1]["guess"]))
        play(game, *["stay"] * 4)
    assert len(guesses) > 8


def test_looking_draws_no_chance():
    game = capture()
    before = freeze(game)
    assert seen_by(game, 0) == seen_by(game, 0)
    assert freeze(game) == before


def test_the_end_shows_everyone():
    game = play(capture(FIELD, rounds=1), *["stay"] * 4)
    assert [tuple(each["guess"]) for each in game.view()["characters"]] == positions(game)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_model_looks_the_same_to_its_seat_and_invents_the_rest(seats):
    game, invented = play(capture(FIELD, seats=seats), "down"), set()
    seen = seen_by(game, 1)
    for seed in range(30):
        model = Capture.from_seat_view(game.options, seen, Rng(seed))
        assert seen_by(model, 1) == seen
        assert apart(positions(model)[0], seen.view["characters"][0]["guess"]) <= 5
        invented.add(positions(model)[0])
    assert len(invented) > 8


def test_a_turn_has_the_grid_helpers_for_the_character_that_moves():
    turn = Turn.from_board(CLOSE, GAME)
    assert (turn.pos, turn.threats, turn.targets) == ((1, 1), [(1, 6)], {(1, 7), (1, 9)})
    assert turn.legal == ["down", "right", "stay"]
    assert turn.path_to(turn.targets) == ["right"] * 6
    assert turn.model().step("right").step("stay").positions[0] == (2, 1)
    red = Turn.from_board(CLOSE, GAME, seat=1)
    assert (red.pos, red.legal, red.threats) == ((1, 6), ["left", "right", "stay"], [(1, 1)])
    assert Turn.from_board(CLOSE, GAME, seat=3, seats=4).pos == (2, 10)


def test_a_blocked_move_is_refused_by_the_characters_name():
    with pytest.raises(IllegalAction, match="Blue 1 cannot go up: a wall is in the way"):
        play(capture(CLOSE), "up")
