import math

import pytest

from highwater import Turn, house_bot, play_game
from highwater.runner.referee import Referee
from highwater_games import IllegalAction
from highwater_games.botkit.house import HOUSE_BOTS
from highwater_games.registry import game_names

RING = """
    XXXXXX
    XP*++X
    X*XX*X
    X***QX
    XXXXXX
"""


def test_a_drawn_board_gives_a_turn():
    turn = Turn.from_board(RING)
    assert (turn.pos, turn.opponent, turn.legal) == ((1, 1), (3, 4), ["down", "right"])
    assert turn.targets == {(1, 3), (1, 4)}
    assert str(turn).split() == RING.split()
    assert turn.time_left == math.inf
    other = Turn.from_board(RING, seat=1)
    assert (other.pos, other.legal, other.model().turn) == ((3, 4), ["up", "left"], 1)


def test_neighbours_distances_and_paths():
    turn = Turn.from_board(RING)
    assert turn.neighbours() == {"down": (2, 1), "right": (1, 2)}
    assert turn.neighbours([1, 4]) == {"down": (2, 4), "left": (1, 3)}
    assert list(turn.distances().values()) == [0, 1, 1, 2, 2, 3, 3, 4, 4, 5]
    assert turn.path_to(turn.targets) == turn.path_to([1, 3]) == ["right", "right"]
    assert turn.path_to([[1, 3], [1, 4]], start=turn.opponent) == ["up", "up"]
    assert len(turn.path_to((1, 3), avoid=[[1, 2]])) == 8
    assert turn.path_to(turn.pos) == []
    assert turn.path_to((0, 0)) is turn.path_to([]) is None
    with pytest.raises(ValueError, match="off the board"):
        turn.neighbours((-1, 0))


def test_paths_use_tunnels():
    turn = Turn.from_board("XXXXX\nP***+\nXXXXX", "pacman-solo", wrap=True)
    assert turn.path_to(turn.targets) == ["left"]


def test_a_model_plays_on_without_touching_its_twin_or_the_turn():
    turn = Turn.from_board(RING)
    model = turn.model()
    twin = model.copy().step("right").step("up").step("right").step("up")
    assert (twin.result.reason, twin.scores, twin.legal) == ("board_covered", [100, 100], [])
    assert twin.positions == [(1, 3), (1, 4)]
    assert model.view() == turn.state["game"] == Turn.from_board(RING).state["game"]
    for game, action in ((model, "up"), (twin, "left")):
        with pytest.raises(IllegalAction):
            game.step(action)


@pytest.mark.parametrize("game", game_names())
def test_a_model_agrees_with_its_turn_in_every_game(game):
    referee = Referee(game, {}, 1)
    for _ in range(3):
        turn = referee.turn(referee.rules.turn or 0)
        model = turn.model()
        assert model.legal == turn.legal != []
        assert model.step(turn.legal[0]).view() != turn.state["game"]
        referee.act(turn.seat, turn.legal[0])


def test_a_model_does_not_know_the_number_to_guess():
    hits = 0
    for seed in range(20):
        referee = Referee("pet", {}, seed)
        referee.act(0, {"do": "guessing"})
        hits += referee.turn(0).model()._rules.guessing.secret == referee.rules.guessing.secret
    assert hits <= 2


@pytest.mark.parametrize("bot", HOUSE_BOTS)
@pytest.mark.parametrize("game", ["pacman-solo", "pacman-arcade", "milhouse", "pet"])
def test_house_bots_only_make_legal_moves(game, bot, monkeypatch):
    monkeypatch.setattr("highwater.runner.offline.MAX_ROUNDS", 300)
    played = play_game(bot, game=game, seed=2)
    assert played.faults == (None,)
    assert played.moves[0] > 1


def test_the_expert_keeps_a_pet_alive_past_the_ten_days_of_a_neglected_one():
    referee, move = Referee("pet", {"speed": 100}, 0), house_bot("expert", "pet")
    while (turn := referee.turn(0)).state["game"]["age_h"] < 300:
        assert turn.state["game"]["cause"] is None
        referee.act(0, action := move(turn))
        referee.pass_time(waiting=action is None)


@pytest.mark.parametrize(("better", "worse"), [("expert", "greedy"), ("greedy", "random")])
def test_the_house_bots_rank_in_order_from_either_seat(better, worse):
    first, second = (play_game(*bots, seed=1) for bots in ((better, worse), (worse, better)))
    assert (first.result.winner, second.result.winner) == (0, 1)
