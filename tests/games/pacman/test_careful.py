import pytest

from highwater_games import SILENT, Report
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.careful import careful_move
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.solo import Solo
from highwater_games.running import freeze, start
from highwater_protocol.ops import apply_ops
from tests.support.pacman import on_board, play_carefully


@pytest.mark.parametrize("kind", [Solo, Arcade])
def test_the_default_game_can_be_won_and_lost_and_its_ops_hold_to_the_end(kind):
    outcomes = set()
    for seed in range(30):
        game, report = start(kind, {}, seed), Report()
        mirror = {"game": game.view()}
        outcomes.add(play_carefully(game, report).outcomes[0])
        apply_ops(mirror, report.ops)
        assert mirror["game"] == game.view()
        if len(outcomes) == 2:
            break
    assert outcomes == {"win", "loss"}


def test_two_careful_players_cover_a_duels_board():
    result = play_carefully(start(Duel, {}, 0), SILENT)
    assert (result.reason, sum(result.scores)) == ("board_covered", 448 * 100)


def test_it_leaves_food_that_a_ghost_would_reach_first():
    assert careful_move(on_board(Solo, "+****P+G")) == "left"


def test_it_takes_a_tile_only_when_hunted():
    assert careful_move(on_board(Solo, "oP*+**G")) == "left"
    assert careful_move(on_board(Solo, "oP+")) == "right"


@pytest.mark.parametrize("kind", [Duel, Solo, Arcade])
def test_choosing_changes_nothing(kind):
    game = start(kind, {}, 0)
    before = freeze(game)
    careful_move(game)
    assert freeze(game) == before
