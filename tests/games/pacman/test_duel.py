import pytest

from highwater_games import IllegalAction
from highwater_games.pacman.duel import Duel
from tests.support.pacman import drawn, on_board, player, walk


def test_seats_alternate_from_seat_zero():
    game = on_board(Duel, "P++++Q")
    assert (game.turn, game.legal()) == (0, ["right"])
    walk(game, "r")
    assert (game.turn, game.legal()) == (1, ["left"])


def test_legal_moves_come_in_the_order_of_the_rules():
    assert on_board(Duel, "+++/+P+/++Q").legal() == ["up", "down", "left", "right"]


def test_a_new_cell_scores_once_and_a_starting_cell_never():
    game = on_board(Duel, "P++++Q")
    walk(game, "rllrrl")
    assert game.scores() == [100, 100]
    assert game.view()["owners"] == [[-1, 0, -1, -1, 1, -1]]


@pytest.mark.parametrize("key", "udl")
def test_an_obstacle_or_an_edge_refuses_the_move_and_costs_no_turn(key):
    game = on_board(Duel, "P+Q/X++")
    with pytest.raises(IllegalAction, match='go "right"'):
        walk(game, key)
    assert (game.turn, drawn(game)) == (0, "P+Q/X++")


def test_wrap_joins_opposite_edges_where_both_are_open():
    game = on_board(Duel, "P+++/++Q+/X+++", wrap=True)
    assert game.legal() == ["down", "left", "right"]
    walk(game, "l")
    assert player(game) == {"pos": [0, 3], "score": 100}


def test_a_side_of_one_cell_has_no_tunnel():
    assert on_board(Duel, "P+Q+", wrap=True).legal() == ["left", "right"]


def test_players_may_share_a_cell():
    game = on_board(Duel, "P+Q+")
    walk(game, "rl")
    assert player(game, 0)["pos"] == player(game, 1)["pos"]
    assert game.scores() == [100, 0]


@pytest.mark.parametrize(
    ("drawing", "keys", "outcomes"),
    [("P+Q", "r", ("win", "loss")), ("P*+Q", "rl", ("loss", "win")), ("P++Q", "rl", ("draw",) * 2)],
)
def test_on_a_covered_board_the_higher_score_wins(drawing, keys, outcomes):
    game = on_board(Duel, drawing)
    walk(game, keys)
    assert (game.result.reason, game.result.outcomes) == ("board_covered", outcomes)
    assert game.turn is None


def test_moves_of_both_seats_count_towards_a_stall():
    game = on_board(Duel, "P++*Q", stall_limit=3)
    walk(game, "rll")
    assert (game.result, game.view()["stall_in"]) == (None, 1)
    walk(game, "r")
    assert (game.result.reason, game.result.winner) == ("stalled", 0)


def test_a_new_cell_restarts_the_count_and_hides_it():
    game = on_board(Duel, "P*++*Q", stall_limit=52)
    walk(game, "rl")
    assert game.view()["stall_in"] == 50
    walk(game, "r")
    assert game.view()["stall_in"] is None


def test_a_revisit_reports_only_the_position():
    report = walk(on_board(Duel, "P*+Q"), "r")
    assert (report.ops, report.events) == ([(("game", "players", 0, "pos"), [0, 1])], [])
