import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games import SILENT, Rng
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.solo import Solo
from highwater_games.running import shown_options, start
from highwater_protocol.errors import Refusal
from tests.support.pacman import drawn, on_board, play_carefully, player, walk

VERSION_1 = """\
# highwater-save version=1
# game name=pacman-solo
# options wrap=false stall_limit=300 power_moves=9
# state idle=0
# player pos=0:1 score=100 power=8
# ghost pos=0:4 mode=chase under=5
 0  3 -1 -1  8  0
"""
GAMES = [
    (Duel, {"rows": 9, "cols": 8, "wrap": True, "stall_limit": 60}),
    (Solo, {"rows": 12, "cols": 12, "power_tiles": 12, "power_moves": 6}),
    (Arcade, {"ticks_per_s": 4, "lives": 9}),
]


def load(kind, text, **options):
    return start(kind, {"board": text, **options}, "another seed")


def position(game):
    return {key: value for key, value in game.dump().items() if key != "waiting"}


def rules(game):
    return {key: value for key, value in shown_options(game).items() if key != "power_tiles"}


@pytest.mark.parametrize(("kind", "options"), GAMES, ids=[kind.name for kind, _ in GAMES])
@settings(max_examples=25)
@given(seed=st.integers(), careful=st.integers(0, 120), careless=st.integers(0, 6))
def test_a_save_loads_as_the_same_position_with_the_same_future(
    kind, options, seed, careful, careless
):
    game, dice = start(kind, options, seed), Rng(seed, "test")
    play_carefully(game, SILENT, careful)
    for _ in range(careless):
        if not game.result:
            game.act(
                game.turn or 0, dice.choice(list(game.maze.ways(game.at[game.turn or 0]))), SILENT
            )
    if game.result:
        return
    loaded = load(kind, game.save_file())
    assert (position(loaded), loaded.turn, loaded.warnings) == (position(game), game.turn, ())
    assert rules(loaded) == rules(game)
    loaded.rng = game.rng.copy()
    assert play_carefully(loaded, SILENT, 20) == play_carefully(game, SILENT, 20)
    assert position(loaded) == position(game)


def test_the_format_of_version_1_is_written_and_read():
    game = on_board(Solo, "Po++oG", power_moves=9)
    walk(game, "r")
    assert game.save_file() == VERSION_1
    assert load(Solo, VERSION_1).view() == game.view()


def test_a_save_does_not_depend_on_the_seed():
    assert on_board(Solo, "P+G", seed=1).save_file() == on_board(Solo, "P+G", seed=2).save_file()


def test_seats_keep_their_places_when_seat_one_comes_first_or_they_share_a_cell():
    game = on_board(Duel, "+P+Q+")
    for key in "rlrl":
        walk(game, key)
        assert load(Duel, game.save_file()).view() == game.view()


def test_a_loaded_arcade_game_waits_for_a_key():
    game = start(Arcade, {}, 0)
    play_carefully(game, SILENT, 5)
    assert (game.tick_rate(), load(Arcade, game.save_file()).tick_rate()) == (8, None)


@pytest.mark.parametrize(
    "text",
    [
        "".join(",".join(line.split()) + ",,\r\n" for line in VERSION_1.splitlines()),
        "".join(f'"{line}"\n' for line in VERSION_1.splitlines()),
        VERSION_1.replace("-", "\u2013").replace("# h", "# H").replace("false", "FALSE"),
        "My best game\n# player one was lucky\n" + VERSION_1,
    ],
)
def test_a_save_survives_spreadsheets_word_processors_and_notes(text):
    assert load(Solo, text).save_file() == VERSION_1


def test_an_option_that_the_creator_changed_wins_over_the_saves():
    assert load(Solo, VERSION_1, power_moves=3).options.power_moves == 3


def test_another_games_save_gives_its_board_with_what_was_under_the_ghosts():
    game = load(Duel, VERSION_1)
    assert (drawn(game), game.scores()) == ("*P++Q*", [0, 0])
    assert 'save of "pacman-solo"' in game.warnings[0]
    assert "Turned 1 power tile" in game.warnings[2]


def test_an_edited_matrix_wins_over_the_lines_above_it():
    game = load(Solo, VERSION_1.replace(" 0  3", " 3  0"))
    assert player(game) == {"pos": [0, 0], "score": 0, "power": 0}
    assert "do not match" in game.warnings[0]


def test_a_lost_games_save_starts_a_new_game():
    lost = on_board(Solo, "P+G+")
    walk(lost, "r")
    game = load(Solo, lost.save_file())
    assert (drawn(game), game.scores()) == ("*P*+", [0])
    assert "was over" in game.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version=1", "version=2", "has version 2, but this release of Highwater reads version 1"),
        ("score=100", "score=-5", "damaged: players.0..score must be from 0"),
        ("mode=chase", "mode=angry", "damaged: ghosts.0..mode must be one of"),
        ("under=5", "under=2", "under must be -1, 0 or 5"),
        ("pos=0:1", "pos=1", "damaged: players.0..pos must be a list"),
        ("# state idle=0\n", "", "needs one `# state` line"),
        ("power_moves=9", "power_moves=0", "board.options.power_moves must be from 1"),
    ],
)
def test_a_damaged_save_is_refused_with_the_cause(old, new, message):
    with pytest.raises(Refusal, match=message):
        load(Solo, VERSION_1.replace(old, new))
