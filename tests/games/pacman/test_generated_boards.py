"""Generated boards, checked with a search that shares no code with the game's."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games.pacman.duel import Duel
from highwater_games.pacman.solo import Solo
from highwater_games.running import shown_options, start
from highwater_protocol.errors import Refusal


def open_cells(view):
    return {(r, c) for r, row in enumerate(view["board"]) for c, v in enumerate(row) if v != 2}


def steps_from(pos, cells):
    steps, queue = {tuple(pos): 0}, [tuple(pos)]
    for r, c in queue:
        for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if near in cells and near not in steps:
                steps[near] = steps[r, c] + 1
                queue.append(near)
    return steps


def lead(first, second):
    return abs(sum((first[at] < second[at]) - (first[at] > second[at]) for at in first))


def lead_in(view):
    return lead(*(steps_from(each["pos"], open_cells(view)) for each in view["players"]))


@settings(max_examples=60)
@given(rows=st.integers(5, 14), cols=st.integers(5, 14), share=st.floats(0, 1), seed=st.integers())
def test_any_number_of_obstacles_is_exact_and_walls_off_nothing(rows, cols, share, seed):
    obstacles = int(share * (rows * cols - 3))
    view = start(Duel, {"rows": rows, "cols": cols, "obstacles": obstacles}, seed).view()
    cells = open_cells(view)
    assert len(cells) == rows * cols - obstacles
    assert steps_from(view["players"][0]["pos"], cells).keys() == cells


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, (30, 20, 150)), ({"rows": 7, "cols": 9}, (7, 9, 15)), ({"rows": 100}, (100, 20, 500))],
)
def test_a_quarter_of_the_cells_are_obstacles_unless_told_otherwise(options, expected):
    resolved = shown_options(start(Duel, options, 1))
    assert (resolved["rows"], resolved["cols"], resolved["obstacles"]) == expected


def test_default_starts_are_far_apart_and_fair():
    for seed in range(40):
        view = start(Duel, {}, seed).view()
        first, second = (each["pos"] for each in view["players"])
        assert steps_from(first, open_cells(view))[tuple(second)] >= 25
        assert lead_in(view) <= 450 * 0.02


def test_on_a_small_board_no_starts_are_fairer():
    for seed in range(40):
        view = start(Duel, {"rows": 5, "cols": 5, "obstacles": 6 + seed % 14}, seed).view()
        searches = [steps_from(pos, open_cells(view)) for pos in open_cells(view)]
        assert lead_in(view) == min(lead(*pair) for pair in combinations(searches, 2))


def test_a_files_missing_second_player_is_as_fair_as_the_board_allows():
    for seed in range(20):
        drawing = start(Solo, {"rows": 6, "cols": 7}, seed).layout().display()
        view = start(Duel, {"board": drawing}, seed).view()
        first, cells = view["players"][0]["pos"], open_cells(view)
        others = [steps_from(pos, cells) for pos in cells - {tuple(first)}]
        assert lead_in(view) == min(lead(steps_from(first, cells), other) for other in others)


def test_solo_has_three_distant_ghosts_and_four_tiles():
    for seed in range(20):
        view = start(Solo, {}, seed).view()
        steps = steps_from(view["players"][0]["pos"], open_cells(view))
        ghosts = {tuple(each["pos"]) for each in view["ghosts"]}
        assert len(ghosts) == 3
        assert min(steps[pos] for pos in ghosts) >= 10
        assert sum(row.count(5) for row in view["board"]) == 4


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (Duel, {"rows": 4}, "rows must be from 5 to 100, not 4"),
        (Duel, {"cols": 101}, "cols must be from 5 to 100, not 101"),
        (Solo, {"rows": 0}, "options.rows must be from 5 to 100, not 0"),
        (Duel, {"rows": 5, "cols": 5, "obstacles": 23}, "at most 22"),
        (Solo, {"obstacles": 599}, "at most 592"),
        (Solo, {"rows": 5, "cols": 5, "ghosts": 20}, "come to 24.*room for 18"),
    ],
)
def test_options_that_do_not_fit_are_refused_with_what_would(kind, options, message):
    with pytest.raises(Refusal, match=message):
        start(kind, options, 1)
