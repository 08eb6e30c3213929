import pytest

from highwater_games import SILENT, Report
from highwater_games.pacman.arcade import Arcade
from highwater_games.running import shown_options, start
from highwater_protocol.errors import Refusal
from tests.support.pacman import drawn, ghost, on_board, player, walk

FAR_GHOST = "*" * 90 + "G+"


def arcade(drawing, key, **options):
    game = on_board(Arcade, drawing, **{"wrap": False} | options)
    walk(game, key)
    return game


def run(game, ticks):
    report = Report()
    for _ in range(ticks):
        game.tick(report)
    return report


def modes(game, ticks):
    """The first ghost's mode after each tick, while it is held at a safe distance."""
    seen, far = [], game.ghosts[0].cell
    for _ in range(ticks):
        run(game, 1)
        game.ghosts[0].cell = far
        seen.append(ghost(game)["mode"])
    return seen


def test_the_maze_has_a_home_four_pellets_and_a_tunnel():
    game = start(Arcade, {}, 0)
    view = game.view()
    assert [each["name"] for each in view["ghosts"]] == ["blinky", "pinky", "inky", "clyde"]
    assert view["home"] == [each["pos"] for each in view["ghosts"]]
    assert sum(row.count(5) for row in view["board"]) == 4
    assert [row for row in view["board"] if 2 not in (row[0], row[-1])]
    assert game.warnings == ()
    assert shown_options(game) == {
        "rows": 21,
        "cols": 23,
        "wrap": True,
        "ticks_per_s": 8,
        "lives": 3,
    }


def test_play_waits_for_the_first_key():
    game = on_board(Arcade, "P++G")
    assert (game.tick_rate(), game.turn, run(game, 3).ops) == (None, None, [])
    walk(game, "u")
    assert (game.tick_rate(), game.view()["waiting"]) == (8, False)


def test_pac_man_keeps_going_until_a_wall_and_still_faces_it():
    game = arcade("P++/+XX", "r")
    run(game, 4)
    assert (drawn(game), player(game)["dir"]) == ("**P/+XX", "right")


def test_a_queued_turn_is_taken_at_the_first_cell_where_it_is_possible():
    game = arcade("P++++/XXX++", "r")
    run(game, 1)
    walk(game, "d")
    run(game, 2)
    assert (drawn(game), player(game)["queued"]) == ("***P+/XXX++", "down")
    run(game, 1)
    assert (drawn(game), player(game)["queued"]) == ("****+/XXXP+", None)


def test_a_newer_key_replaces_the_queued_one():
    game = arcade("XX+X/P+++/X+XX", "r")
    run(game, 1)
    walk(game, "du")
    run(game, 2)
    assert player(game)["pos"] == [0, 2]


def test_pac_man_goes_through_a_tunnel():
    game = arcade("P+++", "l", wrap=True)
    run(game, 1)
    assert drawn(game) == "*++P"


def test_ghosts_move_on_three_ticks_of_four():
    game, columns = arcade("P+G++++++++++++++", "l"), []
    for _ in range(8):
        run(game, 1)
        columns.append(ghost(game)["pos"][1])
    assert columns == [3, 4, 5, 5, 6, 7, 8, 8]


@pytest.mark.parametrize("rate", [8, 3])
def test_ghosts_scatter_for_seven_seconds_and_chase_for_twenty_over_and_over(rate):
    game = arcade("P" + FAR_GHOST, "l", ticks_per_s=rate)
    assert modes(game, 54 * rate) == (["scatter"] * 7 * rate + ["chase"] * 20 * rate) * 2


def test_a_pellet_frightens_for_six_seconds_and_then_the_cycle_goes_on():
    game = arcade("oP" + FAR_GHOST, "l")
    assert modes(game, 57) == ["frightened"] * 48 + ["scatter"] * 8 + ["chase"]


def test_a_pellet_frightens_a_chasing_ghost_which_then_chases_again():
    game = arcade("oP" + FAR_GHOST, "u")
    assert modes(game, 60)[-1] == "chase"
    walk(game, "l")
    assert modes(game, 49) == ["frightened"] * 48 + ["chase"]


def test_a_second_pellet_restarts_the_fright():
    game = arcade("o***oP" + FAR_GHOST, "l")
    assert modes(game, 53).count("frightened") == 52


def test_frightened_ghosts_blink_for_the_last_two_seconds():
    game, blinking = arcade("oP" + FAR_GHOST, "l"), []
    for _ in range(49):
        run(game, 1)
        blinking.append(game.view()["blinking"])
    assert blinking == [False] * 32 + [True] * 16 + [False]


def test_frightened_ghosts_are_slower_and_move_at_random():
    ends = set()
    for seed in range(20):
        game = on_board(Arcade, "oP" + "+" * 20 + "G" + "+" * 20, seed, wrap=False)
        walk(game, "l")
        run(game, 8)
        assert ghost(game)["target"] is None
        ends.add(ghost(game)["pos"][1] - 22)
    assert ends == {-4, 4}


def test_an_eaten_ghost_scores_and_is_back_at_home_three_seconds_later_unafraid():
    game = arcade("+Po*G", "r")
    power, eaten = run(game, 2).events
    assert (power["kind"], eaten["kind"], eaten["points"]) == ("power", "ghost_eaten", 500)
    assert (ghost(game)["mode"], game.scores()) == ("eaten", [600])
    game.heading = None
    game.at[0] = 1
    run(game, 23)
    assert ghost(game)["mode"] == "eaten"
    run(game, 1)
    assert (ghost(game)["mode"], ghost(game)["pos"]) == ("scatter", ghost(game)["home"])


def test_an_eaten_ghost_neither_catches_nor_pays_nor_takes_fright():
    game = arcade("+Po*G/XXXXo", "r")
    run(game, 2)
    walk(game, "d")
    run(game, 3)
    assert (ghost(game)["mode"], game.scores(), game.lives) == ("eaten", [700], 3)


@pytest.mark.parametrize("drawing", ["+G*P", "+GP*"], ids=["on one cell", "passing through"])
def test_meeting_a_ghost_costs_a_life(drawing):
    game = arcade(drawing, "l")
    assert [each["kind"] for each in run(game, 1).events] == ["caught"]
    assert game.view()["lives"] == 2


def test_after_a_death_everyone_is_back_at_the_start_and_play_waits():
    game = arcade("+G++++P", "l")
    run(game, 3)
    assert (drawn(game), game.scores(), game.tick_rate()) == ("+G+***P", [300], None)
    assert (player(game)["dir"], ghost(game)["dir"], game.view()["waiting"]) == (None, None, True)


def test_a_death_restarts_the_cycle():
    game = arcade("P" + FAR_GHOST, "l")
    while game.tick_rate():
        game.tick(SILENT)
    walk(game, "l")
    assert modes(game, 57) == ["scatter"] * 56 + ["chase"]


def test_losing_the_last_life_ends_the_game():
    game = arcade("+GP*", "l", lives=1)
    run(game, 1)
    assert (game.result.reason, game.result.outcomes) == ("caught", ("loss",))
    assert game.tick_rate() is None


def test_covering_the_board_wins():
    game = arcade("P+o", "r")
    run(game, 2)
    assert (game.result.reason, game.result.winner, game.scores()) == ("board_covered", 0, [200])


@pytest.mark.parametrize(("lives", "reason"), [(1, "caught"), (2, "board_covered")])
def test_being_caught_on_the_last_cell_wins_only_with_a_life_to_spare(lives, reason):
    game = arcade("G+*P", "l", lives=lives)
    run(game, 2)
    assert (game.result.reason, game.lives) == (reason, lives - 1)


def test_a_large_board_limits_the_tick_rate():
    board = "P" + "+" * 99 + ("/" + "+" * 100) * 99
    with pytest.raises(Refusal, match="at most 20 on a 100 by 100 board"):
        on_board(Arcade, board, ticks_per_s=21)
