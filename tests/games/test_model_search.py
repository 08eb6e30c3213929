from collections import Counter

import pytest

from highwater import Turn

BOARD = """
    XXXXXXX
    XP++++X
    X+++++X
    X++G+GX
    XXXXXXX
"""


def test_equal_positions_have_equal_keys_however_they_were_reached():
    def after(*ways):
        game = Turn.from_board("XXXXXXX\nXP*+*QX\nX**X++X\nXXXXXXX").model()
        for way in ways:
            game.step(way)
        return game

    one, other = after("right", "left", "down"), after("down", "left", "right")
    assert len({one.key, other.key, one.copy(seed=5).key}) == 1
    assert len({one.key, after().key, after("right").key}) == 3


def test_the_ghosts_replies_have_the_chances_that_play_shows():
    game = Turn.from_board(BOARD, "pacman-solo").model()
    before, replies = game.key, game.replies("right")
    assert sorted(chance for chance, _ in replies) == [0.25] * 4
    seen = Counter(game.copy(seed=luck).step("right").key for luck in range(1000))
    assert {after.key: chance for chance, after in replies} == pytest.approx(
        {key: count / 1000 for key, count in seen.items()}, abs=0.05
    )
    assert game.key == before
