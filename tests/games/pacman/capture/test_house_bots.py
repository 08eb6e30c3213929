"""The capture game's house bots. `tests.benchmarks.capture` plays many more games."""

import random

import pytest
from pelita.player import smart_eating_player

from highwater import Turn, house_bot, play_game
from highwater.runner.referee import Referee
from highwater_games.pacman.capture.tours import Tours
from highwater_games.pacman.capture.tracking import Tracker, links_of
from tests.support.capture import GAME, capture, positions

SMALL = {"rows": 10, "cols": 20}


def experts_move(*rows):
    wall = "#" * len(rows[0])
    return house_bot("expert", GAME)(Turn.from_board("\n".join([wall, *rows, wall]), GAME))


@pytest.mark.parametrize(
    ("better", "worse"),
    [("expert", smart_eating_player), ("expert", "greedy"), ("greedy", "random")],
)
def test_they_rank_in_order(better, worse):
    wins = 0
    for seed in range(4):
        seat = seed % 2
        played = play_game(*[better, worse][:: 1 - 2 * seat], game=GAME, seed=seed)
        assert played.faults == (None, None)
        wins += played.result.winner == seat
    assert wins >= 3


@pytest.mark.parametrize("seats", [2, 4])
def test_the_tracker_never_loses_an_opponent_and_knows_more_than_one_look_tells(seats):
    referee, tracked, from_one_look = Referee(GAME, SMALL | {"seats": seats}, 3), 0, 0
    game, tracker = referee.rules, Tracker(referee.rules.board)
    while not referee.is_over:
        turn = referee.turn(game.turn)
        if turn.seat == 0:
            for each in (tracker, fresh := Tracker(game.board)):
                each.update(turn.state["game"], turn.state["private"])
            for number, cells in tracker.possible.items():
                assert positions(game)[number] in cells
                tracked += len(cells)
                from_one_look += len(fresh.possible[number])
        referee.act(turn.seat, house_bot("greedy", GAME)(turn))
    assert tracked < from_one_look * 2 / 3


def test_the_expert_turns_back_for_an_invader():
    assert experts_move("#. x a  .. y#", "#b###########") == "left"


def test_the_expert_leaves_food_in_a_dead_end_while_a_ghost_is_near():
    def move(corridor):
        return experts_move(
            "#.#####.######", f"#      a{corridor}#", "##########.#y#", "#b############"
        )

    assert move(" x   ") == "left"
    assert move("    x") == "up"


def test_food_is_shared_and_ordered_to_finish_soon():
    game = capture("############\n#..  ab  ..#\n#x########y#\n############")
    tours = Tours(links_of(game.board))
    tours.update(positions(game)[::2], [(1, 10), (1, 1), (1, 9), (1, 2)], random.Random(0))
    assert tours.routes == [[(1, 5), (1, 2), (1, 1)], [(1, 6), (1, 9), (1, 10)]]


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_they_play_on_where_nothing_can_be_reached(bot):
    board = "##########\n#a#b.##.x#\n########y#\n##########"
    played = play_game(*[bot] * 4, game=GAME, options={"board": board, "seats": 4, "rounds": 5})
    assert (played.faults, played.result.reason) == ((None,) * 4, "rounds_played")
