import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games import SILENT
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.reader import read_board
from highwater_games.pacman.solo import Solo
from highwater_games.running import shown_options, start
from highwater_protocol.codec import decode_text
from highwater_protocol.errors import Refusal
from tests.support.pacman import drawn, on_board, play_carefully

PLAIN = "XXXXXXX\nXP+++oX\nX*X*XGX\nXXXXXXX\n"
CODES = "2 2 2 2 2 2 2\n2 3 -1 -1 -1 5 2\n2 0 2 0 2 8 2\n2 2 2 2 2 2 2\n"
BERKELEY = "%%%%%%%\n%P...o%\n% % %G%\n%%%%%%%\n"
PELITA = "#######\n#a...x#\n# # # #\n#######\n"
PELITA_PLAIN = "XXXXXXX\nXP+++QX\nX*X*X*X\nXXXXXXX\n"
FILES = {"plain": PLAIN, "codes": CODES, "berkeley": BERKELEY, "pelita": PELITA}


def display(text):
    return read_board(text)[0].display()


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def cells_of(line):
    return line.split() if "2" in line else list(line)


def in_cells(separator, cell="{}"):
    return each_line(lambda line: separator.join(cell.format(c.strip()) for c in cells_of(line)))


def saved_as(encoding):
    return lambda text: decode_text(f"Café maze\n{text}".encode(encoding))


WAYS_OF_SAVING = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "byte-order mark": lambda text: "\ufeff" + text,
    "utf-16": saved_as("utf-16"),
    "utf-16 with no mark": saved_as("utf-16-le"),
    "windows-1252": saved_as("cp1252"),
    "trailing spaces": each_line(lambda line: line + "  "),
    "trailing separators": each_line(lambda line: line + ",,\t"),
    "indented": each_line(lambda line: "    " + line),
    "indented by tabs": each_line(lambda line: "\t" + line),
    "indented but for the first line": lambda text: text.replace("\n", "\n  "),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + ",,,\n",
    "title": lambda text: "Level 2: my maze\n=====\n" + text,
    "comments": lambda text: "# drawn on 2 May\n#\n# for a lesson\n" + text,
    "banner": lambda text: "##########\n# The maze\n##########\n# second try\n" + text,
    "commas": in_cells(","),
    "semicolons": in_cells(";"),
    "tabs": in_cells("\t"),
    "quoted cells": in_cells(",", '"{}"'),
    "quoted lines": each_line(lambda line: f'"{line}"'),
    "word processor": lambda text: (
        text.replace("-", "\u2013").replace("...", "…").replace(" ", "\u00a0")
    ),
    "code fence": lambda text: f"```text\n{text}```\n",
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize("form", FILES)
def test_every_form_reads_the_same_however_it_was_saved(form, way):
    layout, _ = read_board(WAYS_OF_SAVING[way](FILES[form]))
    assert layout.display() == (PELITA_PLAIN if form == "pelita" else PLAIN)
    assert layout.warnings == []


@pytest.mark.parametrize(
    "text",
    [
        in_cells(",", "{}.00")(CODES),
        in_cells(";", "{},0")(CODES),
        in_cells(" ", "{}.000e+00")(CODES),
        "sep=;\nA;B;C;D;E;F;G\n" + in_cells(";")(CODES),
        "4 7\n" + CODES,
        str([list(map(int, line.split())) for line in CODES.splitlines()]).replace("],", "],\n"),
        in_cells(" ")(PLAIN),
        BERKELEY.replace("G", "3"),
    ],
)
def test_other_spellings_of_the_same_board(text):
    assert display(text) == PLAIN


def test_a_capital_or_a_bullet_at_the_start_of_a_line_is_undone():
    assert display("O + P\n\u2022\t+ +") == "o+P\n*++\n"


@pytest.mark.parametrize("separator", [" ", ",", "\n"])
def test_600_codes_in_a_row_are_30_by_20(separator):
    text = separator.join(["-1"] * 20 + ["3"] + ["0"] * 579)
    assert display(text).splitlines() == ["+" * 20, "P" + "*" * 19, *["*" * 20] * 28]


def test_ragged_layout_rows_are_padded_with_wall():
    layout, _ = read_board("%%%%%\n%P.\n%...%")
    assert layout.display() == "XXXXX\nXP+XX\nX+++X\n"
    assert layout.warnings == ["Padded short rows with wall, starting at line 2."]


def test_spaces_at_a_layouts_edges_are_tunnel_mouths():
    assert display("  %%%%%\n   .P.   \n  %%%%%") == "XXXXX\n*+P+*\nXXXXX\n"


def test_p_is_the_first_seat_wherever_q_stands():
    layout, _ = read_board("Q++\n++P")
    assert (layout.players, layout.display()) == ([5, 0], "Q++\n++P\n")


@pytest.mark.parametrize("marks", ["xyab", "1302"])
def test_pelitas_first_player_of_each_team_is_used_in_reading_order(marks):
    layout, _ = read_board("#######\n#{}{}.{}{}#\n#######".format(*marks))
    assert layout.display().splitlines()[1] == "XP*+Q*X"
    assert layout.warnings == ["Dropped the second player of each Pelita team."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n3 -1 0\n0  7 0", r'line 4, column 4 \(cell 2 of its row\): "7" is unknown'),
        ("1 1 1\n3 -1 0\n0 0 0", 'line 1, column 1: "1" is unknown'),
        ("#N/A,0,0\n3,-1,0\n0,0,0", 'line 1, column 1: "#N/A" is unknown'),
        ("whatever 0 0 0\n3 -1 0 0\n0 0 0 0", 'line 1, column 1: "whatever" is unknown'),
        ("3 -1 2.5", '"2.5" is unknown'),
        ("3,(1)\n0,(1)", r'"\(1\)" is unknown. The file reads as a matrix'),
        ("P++\n+?+", r'line 2, column 2: "\?" is unknown'),
        ("%%%%%\n%…P@%", 'line 2, column 4 .* "@" is unknown. The file reads as a UC Berkeley'),
        ("####\n#a\x1b#\n####", r'line 2, column 3: "\\u001b" is unknown'),
        ("P++\n+++\nthe end", 'line 3, column 1: "t" is unknown'),
        ("3 -1\n0 0 0\n0 0 0", "line 1 has 2 cells, but other rows have 3"),
        ("P" + "+" * 100, "1 by 101, but a side may be at most 100"),
        ("%.\n" * 101, "101 by 2"),
        ("+\n" * 5000, "5000 lines"),
        ("0 " * 20_000, "line 1 has over 20000 characters"),
        ("+" * 200_001, "board must have 0 to 200000 characters"),
        ("", "there is no grid"),
        ("Dear reader", "there is no grid"),
        ("P**G", "nothing left to visit"),
        ("P*X+", "nothing left to visit that Pac-Man can reach"),
        ("X+X", "nothing left to visit once Pac-Man is placed"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(Refusal, match=message):
        start(Solo, {"board": text}, 0)


@pytest.mark.parametrize(
    ("kind", "drawing", "adapted", "warnings"),
    [
        (Solo, "P+X+G", "P+XXX", ["2 unreachable cells", "1 ghost that nobody"]),
        (Arcade, "P+X+G", "P+X+G", []),
        (Solo, "+X+++G", "XXP++G", ["1 unreachable cell", "Placed Pac-Man at [0, 2]"]),
        (Solo, "P+Q", "P+*", ["Dropped 1 Pac-Man"]),
        (Duel, "PoG+Q", "P+*+Q", ["Dropped 1 ghost", "Turned 1 power tile"]),
        (Duel, "P++++XQ", "P+++QXX", ["unreachable", "1 Pac-Man that", "Placed the second"]),
        (Arcade, "P+" + "G" * 9, "P+" + "G" * 8 + "*", ["this game has at most 8"]),
    ],
)
def test_each_adaptation_is_a_warning(kind, drawing, adapted, warnings):
    game = on_board(kind, drawing)
    assert drawn(game) == adapted
    for warning, part in zip(game.warnings, warnings, strict=True):
        assert part in warning


def test_the_file_decides_size_ghosts_and_tiles():
    game = start(Solo, {"board": PLAIN, "ghosts": 5}, 0)
    shown = shown_options(game)
    assert [shown[key] for key in ("rows", "cols", "ghosts", "power_tiles")] == [4, 7, 1, 1]
    assert game.warnings == ("Ignored the option ghosts: the board has 1.",)


SAVES = [on_board(kind, "P+oG/+X+Q").save_file() for kind in (Duel, Solo, Arcade)]
PIECES = [*"#%.+*XPQGoOax0123458-,;\"'\t\n =:_…\x00é", "-1", "none", "true", "99", "eaten", "1:1"]


@st.composite
def damaged_files(draw):
    text = draw(st.sampled_from([*FILES.values(), *SAVES, ""]))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(text)))
        added = "".join(draw(st.lists(st.sampled_from(PIECES), max_size=4)))
        text = text[:at] + added + text[at + draw(st.integers(0, 4)) :]
    return text


@settings(max_examples=120)
@given(text=damaged_files() | st.text(max_size=30))
def test_any_text_is_refused_or_gives_a_game_that_can_be_played(text):
    for kind in (Duel, Solo, Arcade):
        try:
            game = start(kind, {"board": text}, 0)
        except Refusal:
            continue
        assert game.left > 0
        assert len(game.view()["players"]) == kind.traits(game.options).seats
        play_carefully(game, SILENT, steps=5)


@pytest.mark.parametrize("title", ["Lab 3", "30 x 20", "# 30 20", "#1", "2026-12-25", "v1.0", "P1"])
@pytest.mark.parametrize("grid", ["######\n#a..x#\n######", "%%%%%%\n%P..P%\n%%%%%%"])
def test_a_title_in_a_layouts_own_alphabet_is_not_a_row(title, grid):
    layout, _ = read_board(f"{title}\n{grid}")
    assert (layout.display(), layout.warnings) == ("XXXXXX\nXP++QX\nXXXXXX\n", [])


def test_a_ragged_row_above_a_full_wall_is_still_a_row():
    assert read_board("%P.%\n%%%%%\n%...%\n%%%%%")[0].rows == 4


@pytest.mark.parametrize("text", ["[[3, -1, 5], [2, -1, 0]]", "{{3,-1,5},{2,-1,0}};"])
def test_nested_lists_on_one_line_keep_their_rows(text):
    assert read_board(text)[0].display() == "P+o\nX+*\n"


@pytest.mark.parametrize("text", ["3 -1 -1 # the top row\n-1 2 -1", "P++ # the top row\n+X+"])
def test_a_first_row_with_a_remark_is_not_dropped_as_a_title(text):
    with pytest.raises(Refusal, match=r'line 1, column .*"#" is unknown'):
        read_board(text)
