"""Where each arcade ghost aims. `T` marks the expected target, and `B` is Blinky."""

import pytest

from highwater_games import Rng
from highwater_games.pacman.ghosts import Ghost
from highwater_games.pacman.reader import read_board
from highwater_games.pacman.routes import Routes


class Scene:
    def __init__(self, drawing, name, mode="chase", *, facing=None, wrap=False):
        self.flat = drawing.replace("/", "")
        floor = drawing.translate(str.maketrans("TB/", "++\n"))
        self.routes = Routes(read_board(floor)[0].maze(wrap))
        self.pac_man, self.facing = self.flat.find("P"), facing
        self.ghost = Ghost(name, self.flat.index("G"), self.flat.index("G"), mode)

    def target(self):
        self.ghost.aim(self.routes, self.pac_man, self.facing, self.flat.find("B"))
        return self.ghost.target

    def step(self, seed=0):
        self.target()
        self.ghost.step(self.routes, Rng(seed))
        return self.ghost.heading


def assert_aims_at_the_mark(drawing, name, mode="chase", **details):
    scene = Scene(drawing, name, mode, **details)
    assert scene.target() == scene.flat.index("T" if "T" in drawing else "P")


@pytest.mark.parametrize(
    ("name", "drawing"),
    [
        ("blinky", "++++T/+PG++/+++++"),
        ("pinky", "T++++/+PG++/+++++"),
        ("inky", "+++++/+PG++/++++T"),
        ("clyde", "+++++/+PG++/T++++"),
        ("blinky", "XXXXX/XPGTX/X+++X/XXXXX"),
    ],
)
def test_each_ghost_scatters_to_its_own_corner(name, drawing):
    assert_aims_at_the_mark(drawing, name, "scatter")


def test_blinky_heads_for_pac_man():
    assert_aims_at_the_mark("G++P++++", "blinky", facing="right")


@pytest.mark.parametrize(
    ("facing", "drawing"),
    [
        ("right", "G+P+++T+"),
        ("left", "+T+++P+G"),
        ("up", "++/+T/++/++/++/GP"),
        ("down", "GP/++/++/++/+T/++"),
        (None, "G+P+++++"),
    ],
)
def test_pinky_heads_for_four_cells_ahead_of_him(facing, drawing):
    assert_aims_at_the_mark(drawing, "pinky", facing=facing)


def test_a_target_in_a_wall_means_the_nearest_open_cell():
    assert_aims_at_the_mark("P+XXXXX/+XXXTXX/G++++++", "pinky", facing="right")


def test_a_target_off_the_board_means_the_nearest_open_cell():
    assert_aims_at_the_mark("G++++/++P+T/+++++", "pinky", facing="right", wrap=True)


def test_inky_doubles_the_line_from_blinky_to_two_cells_ahead_of_him():
    assert_aims_at_the_mark("+B++++++/+P++++++/+++++T++/G+++++++", "inky", facing="right")


def test_clyde_heads_for_him_from_further_than_eight_steps():
    assert_aims_at_the_mark("P++++++++G", "clyde")


def test_clyde_counts_steps_and_not_rows_and_columns():
    assert_aims_at_the_mark("P++++/XXXX+/G++++", "clyde")


def test_clyde_moves_at_random_within_eight_steps():
    scenes = [Scene("P+++++++G+", "clyde") for _ in range(20)]
    assert {scene.step(seed) for seed, scene in enumerate(scenes)} == {"left", "right"}
    assert {scene.ghost.target for scene in scenes} == {None}


@pytest.mark.parametrize("padding", [0, 95], ids=["remembered search", "search cut short"])
def test_a_ghost_takes_the_shortest_way_even_if_it_starts_away_from_him(padding):
    rows = ["PXG+", "+XX+", "++++", *["XXXX"] * 5]
    scene = Scene("/".join(row + "X" * padding for row in rows), "blinky")
    path = "".join(scene.step()[0] for _ in range(8))
    assert (path, scene.ghost.cell) == ("rddllluu", scene.pac_man)


@pytest.mark.parametrize(("wrap", "heading"), [(True, "right"), (False, "left")])
def test_a_ghost_uses_a_tunnel(wrap, heading):
    assert Scene("P+++++G+", "blinky", wrap=wrap).step() == heading


def test_of_equal_ways_a_ghost_takes_the_first_of_up_down_left_right():
    assert Scene("P++/+++/++G", "blinky").step() == "up"


def test_a_chasing_ghost_turns_back_when_that_is_shorter():
    scene = Scene("P+G++", "blinky")
    scene.ghost.heading = "right"
    assert scene.step() == "left"


def test_a_scattering_ghost_circles_the_block_at_its_corner():
    scene = Scene("P+G++/+X+X+/+++++", "blinky", "scatter")
    assert "".join(scene.step()[0] for _ in range(10)) == "rrddlluurr"


def test_a_wandering_ghost_turns_back_only_in_a_dead_end():
    scene = Scene("G++P", "blinky", "frightened")
    assert "".join(scene.step(seed)[0] for seed in range(7)) == "rrrlllr"
