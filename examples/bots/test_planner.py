from planner import move

from highwater import Turn, play_game


def test_it_passes_over_a_dead_end():
    board = """
        XXXXXXXX
        X+P++++X
        XXXXXXQX
    """
    assert move(Turn.from_board(board)) == "right"


def test_it_beats_a_bot_that_wanders():
    played = play_game(move, "random", options={"rows": 10, "cols": 10}, seed=1)
    assert played.result.winner == 0, played.faults
