import pytest

from highwater_games.pacman.solo import Solo
from tests.support.pacman import drawn, ghost, on_board, player, walk


def ghost_places(drawing, keys):
    """Everywhere that the first ghost may be after those moves."""
    games = [on_board(Solo, drawing, seed) for seed in range(30)]
    for game in games:
        walk(game, keys)
    return {tuple(ghost(game)["pos"]) for game in games}


def test_a_ghost_takes_either_of_two_nearer_steps():
    assert ghost_places("P++++/+++++/+++G+/+++++", "r") == {(1, 3), (2, 2)}


def test_a_ghost_with_no_nearer_step_takes_any_free_one():
    assert ghost_places("+++++/P+XG+/+++++", "r") == {(0, 3), (2, 3), (1, 4)}


def test_ghosts_do_not_share_a_cell_and_a_boxed_in_one_stays():
    game = on_board(Solo, "GG++++P")
    walk(game, "l")
    assert drawn(game) == "G*G++P*"


def test_a_ghost_leaves_the_cells_that_it_crosses_unvisited():
    game = on_board(Solo, "P++++oG")
    walk(game, "rl")
    assert drawn(game) == "P*++Go*"


@pytest.mark.parametrize("drawing", ["PG++", "P+G+"], ids=["he moved", "it moved"])
def test_meeting_a_ghost_is_being_caught(drawing):
    game = on_board(Solo, drawing)
    [event] = walk(game, "r").events
    assert (event["kind"], event["pos"]) == ("caught", [0, 1])
    assert (game.result.reason, game.result.outcomes, game.turn) == ("caught", ("loss",), None)


def test_a_tile_scores_and_its_own_move_is_the_first_immune_one():
    game = on_board(Solo, "Po++")
    [event] = walk(game, "r").events
    assert player(game) == {"pos": [0, 1], "score": 100, "power": 19}
    assert (event["kind"], event["points"]) == ("power", 100)


@pytest.mark.parametrize("drawing", ["Po*+G+", "PoG+++"], ids=["it moved second", "at once"])
def test_meeting_a_ghost_while_immune_scores_and_makes_it_harmless(drawing):
    game = on_board(Solo, drawing)
    events = walk(game, "rr").events
    assert [(each["kind"], each["points"]) for each in events[1:]] == [("ghost_eaten", 500)]
    assert (ghost(game)["mode"], game.scores(), game.result) == ("harmless", [600], None)


def test_walking_into_a_ghost_while_immune_scores_too():
    game = on_board(Solo, "Po*G+")
    walk(game, "rr")
    assert (ghost(game)["mode"], game.scores()) == ("harmless", [600])


@pytest.mark.parametrize(("moves", "mode"), [(2, "harmless"), (1, "chase")])
def test_immunity_lasts_through_the_ghosts_answer_to_its_last_move(moves, mode):
    game = on_board(Solo, "Po**G+", power_moves=moves)
    walk(game, "rr")
    assert (ghost(game)["mode"], bool(game.result)) == (mode, mode == "chase")


def test_a_second_tile_restarts_immunity_and_does_not_add_to_it():
    game = on_board(Solo, "Poo+")
    walk(game, "rr")
    assert player(game)["power"] == 19


def test_a_harmless_ghost_wanders_and_never_catches_or_pays_again():
    game, met, seen = on_board(Solo, "PoG+", power_moves=1), 0, set()
    for key in "r" + "lr" * 20:
        before = ghost(game)["pos"]
        walk(game, key)
        met += player(game)["pos"] in (before, ghost(game)["pos"])
        seen.add(ghost(game)["pos"][1])
    assert (game.result, game.scores(), seen) == (None, [600], {0, 1, 2, 3})
    assert met > 2


def test_a_harmless_ghost_blocks_no_other():
    game = on_board(Solo, "P++++GG")
    game.ghosts.reverse()
    game.chasing[1] = False
    walk(game, "r")
    assert ghost(game)["pos"] == [0, 5]


def test_covering_the_board_wins_before_the_ghosts_move():
    game = on_board(Solo, "P+G")
    walk(game, "r")
    assert (game.result.reason, game.result.winner) == ("board_covered", 0)


def test_walking_into_a_ghost_on_the_last_cell_is_still_being_caught():
    game = on_board(Solo, "P*+G")
    walk(game, "rr")
    assert (game.result.reason, game.left) == ("caught", 0)


def test_stalling_loses():
    game = on_board(Solo, "P*+", stall_limit=4)
    walk(game, "rlrl")
    assert (game.result.reason, game.result.outcomes) == ("stalled", ("loss",))
