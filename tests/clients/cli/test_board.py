import pytest
from click.testing import CliRunner

from highwater.cli import main
from highwater_games.pacman.arcade import Arcade
from tests.support.pacman import on_board


@pytest.fixture
def board(tmp_path):
    def run(text, *arguments, encoding="utf-8"):
        (tmp_path / "maze.txt").write_bytes(text.encode(encoding))
        return CliRunner().invoke(main, ["board", str(tmp_path / "maze.txt"), *arguments])

    return run


def test_prints_the_plain_display_of_a_file_from_windows(board):
    result = board("3;-1;5\r\n2;8;3\r\n", encoding="utf-16")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "P+o\nXGQ\n", "")


def test_adapts_to_a_game_and_warns_on_standard_error(board):
    result = board("P+oG+", "--game", "duel")
    assert (result.exit_code, result.stdout) == (0, "P++*Q\n")
    assert result.stderr.count("Warning: ") == 3


def test_cells_beyond_a_tunnel_are_kept_only_with_wrap(board):
    assert board("P+X+").stdout == "P+XX\n"
    assert board("P+X+", "--set", "wrap=true").stdout == "P+X+\n"
    assert board(on_board(Arcade, "P+X+").save_file()).stdout == "P+X+\n"


def test_a_bad_file_fails_with_its_name_line_and_column(board):
    result = board("P++\n+?+")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "maze.txt: line 2, column 2" in result.stderr


def test_a_game_without_boards_or_a_missing_file_is_misuse(board, tmp_path):
    assert board("P+", "--game", "pet").exit_code == 2
    assert CliRunner().invoke(main, ["board", str(tmp_path / "none")]).exit_code == 2


def test_a_bad_option_is_not_blamed_on_the_file(board):
    result = board("P+", "--set", "wrap=1")
    assert result.exit_code == 2
    assert result.stderr == "Error: options.wrap must be true or false, not 1\n"
