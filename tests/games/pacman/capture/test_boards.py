"""Generated mazes, and board files as the capture game reads them."""

import pytest
from click.testing import CliRunner

from highwater.cli.games.pacman.board import board
from highwater_games.pacman.capture.tracking import links_of, steps_from
from highwater_games.registry import find_game
from highwater_games.running import start
from highwater_protocol.errors import Refusal
from tests.support.capture import capture, positions

THREE_A_SIDE = "%%%%%%%%%%\n%2 .%% .5%\n%4. o  .3%\n%6 .%%. 1%\n%%%%%%%%%%\n"


@pytest.mark.parametrize(("rows", "cols"), [(6, 8), (7, 10), (16, 32), (21, 14)])
def test_a_generated_maze_is_joined_and_the_same_for_both_teams(rows, cols):
    def opposite(cells):
        return [(rows - 1 - row, cols - 1 - col) for row, col in cells]

    for seed in range(15):
        game = capture(seed=seed, rows=rows, cols=cols)
        cells, starts = set(game.board.cells()), positions(game)
        assert steps_from(links_of(game.board), starts[:1]).keys() == cells == set(opposite(cells))
        assert opposite(starts[::2]) == starts[1::2]
        assert sorted(opposite(game.food[0])) == game.food[1]
        assert len(game.food[0]) == rows * cols // 17


@pytest.mark.parametrize("letters", ["axby", "0123"])
def test_pelitas_starts_keep_their_names_wherever_they_stand(letters):
    game = capture("########\n#{3}.{0} .{2}#\n#{1}     #\n########".format(*letters))
    assert (positions(game), game.warnings) == ([(1, 3), (2, 1), (1, 6), (1, 1)], ())
    assert (game.options.rows, game.options.cols) == (4, 8)


def test_berkeleys_starts_belong_to_the_half_that_they_are_in():
    game = capture(THREE_A_SIDE)
    assert positions(game) == [(1, 1), (3, 8), (2, 1), (2, 8)]
    assert (2, 4) in game.food[0]
    assert game.warnings[1:] == ("Dropped 2 starts: each team has two, in its own half.",)


@pytest.mark.parametrize("name", ["pacman-duel", "pacman-solo", "pacman-arcade"])
def test_the_other_games_drop_a_third_pair_of_starts(name):
    warnings = start(find_game(name), {"board": THREE_A_SIDE}, 0).warnings
    assert "Dropped starts 5 and 6: no game here has three a side." in warnings


def test_a_board_for_another_game_is_adapted_with_warnings():
    game = capture("P+X++\n++X+G\n")
    assert game.view()["walls"] == ["#######", "#  #  #", "#  #  #", "#######"]
    assert game.warnings == (
        "Put a wall round the board: this game has no tunnels.",
        "The board's width is odd, so Red's half has one column more.",
        "Dropped 2 starts: each team has two, in its own half.",
        "Placed Blue 1 at [1, 1].",
        "Placed Red 1 at [2, 5].",
        "Placed Blue 2 at [2, 1].",
        "Placed Red 2 at [1, 5].",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cols": 31}, "options.cols must be even and at least 8, not 31"),
        ({"rows": 5}, "options.rows must be at least 6, not 5"),
        ({"seats": 3}, "options.seats"),
        ({"board": "########\n#ab. xy#\n########"}, "the right half has no food"),
        ({"board": "########\n###.. x#\n########"}, "the left half has no room"),
    ],
)
def test_what_cannot_be_played_is_refused(options, message):
    with pytest.raises(Refusal, match=message):
        capture(**options)


def test_the_board_command_prints_a_layout_that_reads_as_the_same_game(tmp_path):
    (file := tmp_path / "six.lay").write_text(THREE_A_SIDE, encoding="utf-8")
    done = CliRunner().invoke(board, [str(file), "--game", "capture"])
    assert "Warning: Dropped 2 starts" in done.stderr
    assert capture(done.stdout).dump() == capture(THREE_A_SIDE).dump()
