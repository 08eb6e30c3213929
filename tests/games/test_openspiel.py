"""`examples/openspiel`, whose rules are another project's."""

import pytest

from highwater import Refusal, play_game
from highwater.tools.check.run import Checker, check_class
from highwater.tools.check.trial import Trial
from highwater_games.registry import find_game

pytestmark = pytest.mark.usefixtures("openspiel")


@pytest.mark.parametrize(
    "name", ["tic_tac_toe", "leduc_poker", "goofspiel", "euchre", "negotiation", "catch", "sheriff"]
)
def test_a_game_of_each_kind_passes_the_checks(name):
    check_class(kind := find_game("openspiel"), "openspiel")
    assert Checker(kind, {"game": name}, steps=20).every_game(1)


@pytest.mark.parametrize("name", ["leduc_poker", "hanabi", "bridge", "liars_dice"])
def test_the_public_view_of_a_game_with_secrets_is_the_same_for_every_deal(name):
    deals = [Trial(find_game("openspiel"), {"game": name}, seed).hooks for seed in range(6)]
    assert len({str(deal["private_view"]) for deal in deals}) > 1
    assert all(deal["view"] == {"game": name} for deal in deals)


def test_the_winner_is_the_one_that_openspiel_pays():
    bots = (lambda turn: "Paper"), (lambda turn: "Rock")
    result = play_game(*bots, game="openspiel", options={"game": "matrix_rps"}).result
    assert (result.winner, result.scores) == (0, (1, -1))


@pytest.mark.parametrize("name", ["efg_game(filename=game.efg)", "mfg_garnet"])
def test_parameters_and_games_without_seats_are_refused(name):
    with pytest.raises(Refusal, match=r"must be one of|has no seats"):
        play_game("random", game="openspiel", options={"game": name})
