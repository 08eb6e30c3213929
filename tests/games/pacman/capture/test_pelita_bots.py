"""Bots that were written for Pelita, run as they are."""

import random
from pathlib import Path

import pelita.player
import pytest
from pelita import game as pelitas
from pelita.layout import parse_layout

from highwater import Turn, play_game
from highwater_games.botkit.adapting import adapted
from highwater_games.botkit.turn import notes_of
from tests.support.capture import GAME

TINY = "########\n#a.  .x#\n#b    y#\n########\n"
ENDINGS = ("food_eaten", "rounds_played")
FACTS = (
    *("position", "legal_positions", "walls", "shape", "homezone", "score", "kills", "deaths"),
    *("was_killed", "round", "turn", "char", "is_blue", "has_exact_position", "track"),
)
PLAYER_FILES = sorted(Path(pelita.player.__file__).parent.glob("[A-Z]*.py"))


def recorder(log):
    def move(bot, state):
        state["calls"] = state.get("calls", 0) + 1
        bots = [bot, bot.other, *bot.enemy]
        if all(each.has_exact_position for each in bots):  # noise differs
            facts = [[getattr(each, fact) for fact in FACTS] for each in bots]
            food = [sorted(each.food) for each in bots]
            log.append((type(bot), state["calls"], facts, food, sorted(bot.graph.edges)))
        dice = random.Random(f"{bot.char} {bot.round}")
        return dice.choice([pos for pos in bot.legal_positions if pos not in bot.enemy[0].food])

    return move


def test_a_bot_is_told_what_pelita_tells_it():
    ours, theirs = [], []
    options = {"board": TINY, "camping": True, "rounds": 80}
    played = play_game(*[recorder(ours)] * 2, game=GAME, options=options)
    pelitas.run_game(
        [recorder(theirs)] * 2,
        layout_dict=parse_layout(TINY),
        max_rounds=80,
        allow_camping=True,
        print_result=False,
    )
    assert ours == theirs
    assert len(ours) > 200
    assert min(played.result.scores) >= 5  # so that kills were compared too


def test_with_four_seats_a_bot_moves_one_character_and_keeps_its_track():
    tracks = []

    def move(bot, state):
        tracks.append((bot.char, len(bot.track)))
        return bot.position

    play_game(move, "random", move, "random", game=GAME, options={"seats": 4, "rounds": 3})
    assert tracks == [("a", 1), ("b", 1), ("a", 2), ("b", 2), ("a", 3), ("b", 3)]


@pytest.mark.parametrize("player", pelita.player.SANE_PLAYERS, ids=lambda move: move.__name__)
def test_pelitas_players_finish_as_functions(player):
    played = play_game(player, player, game=GAME, options={"rows": 8, "cols": 16, "rounds": 40})
    assert (played.faults, played.result.reason in ENDINGS) == ((None, None), True)


@pytest.mark.parametrize("file", PLAYER_FILES, ids=lambda file: file.stem)
def test_pelitas_players_finish_as_files(file):
    played = play_game("greedy", file, game=GAME, options={"rounds": 20})
    assert (played.faults, played.result.reason) == ((None, None), "rounds_played")


def test_teams_that_are_packages_keep_their_own_modules(tmp_path):
    for group, step in (("group0", "bot.position"), ("group1", "max(bot.legal_positions)")):
        (folder := tmp_path / group).mkdir()
        files = {
            "__init__.py": "from .chosen import move\nTEAM_NAME = 'Group'\n",
            "chosen.py": f"from {group}.steps import step\ndef move(bot, state): return step(bot)",
            "steps.py": f"def step(bot): return {step}\n",
            "unused.py": "def move(bot, state): raise SystemExit\n",
        }
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    teams = tmp_path / "group1", tmp_path / "group0"
    played = play_game(*teams, game=GAME, options={"board": TINY})
    assert (played.faults, played.result.scores) == ((None, None), (1, 0))


def test_the_name_and_what_is_said_and_painted_are_kept():
    def move(bot, state):
        bot.say(f"We are {bot.team_name}")
        bot.paint_background((2, 1))
        bot.paint_background((3, 1), color="#FF0000")
        return bot.position

    bot, turn = adapted(move, GAME, {"TEAM_NAME": "Otters"}), Turn.from_board(TINY, GAME)
    assert (bot.name, bot.move(turn)) == ("Otters", "stay")
    assert notes_of(turn) == {
        "note": "We are Otters",
        "marks": [{"cells": [[1, 2]], "label": "#96FF96"}, {"cells": [[1, 3]], "label": "#FF0000"}],
    }


@pytest.mark.parametrize("answer", [(0, 0), None, "up", [[1, 1]]])
def test_a_wrong_answer_is_explained_in_pelitas_terms(answer):
    bot = adapted(lambda bot, state: answer, GAME)
    with pytest.raises(ValueError, match=r"bot.legal_positions: \[\(1, 1\), \(1, 2\), \(2, 1\)\]"):
        bot.move(Turn.from_board(TINY, GAME))


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("highwater_games.pacman.capture.rules.find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"highwater\[pelita\]"):
        adapted(lambda bot, state: None, GAME)
