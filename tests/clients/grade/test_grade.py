import base64
import csv
import gzip
import json
import re

import pytest
from click.testing import CliRunner

from highwater.cli import main
from highwater_protocol.replay import read_replay
from tests.support.bots import doing, write_bot

SMALL = ("--set=rows=6", "--set=cols=6", "--jobs=1")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    write_bot(tmp_path / "class", doing("turn.note('mine')"), "one")
    return tmp_path / "class"


@pytest.fixture
def grade(folder):
    def invoke(*arguments, status=0):
        command = ["grade", str(folder), "--json", "--games=2", *SMALL, *map(str, arguments)]
        done = CliRunner().invoke(main, command, catch_exceptions=False)
        assert done.exit_code == status, done.output
        done.bots = status or {bot["name"]: bot for bot in json.loads(done.stdout)["bots"]}
        return done

    return invoke


def replays_in(page):
    games = json.loads(re.search(r'id="games">(.*?)</script>', page.read_text("utf-8"))[1])
    texts = (json.loads(gzip.decompress(base64.b64decode(game["replay"]))) for game in games)
    return [read_replay(text.encode()) for text in texts]


def test_everyone_plays_the_games_of_a_match_and_every_entry_is_reported(folder, grade):
    write_bot(folder, doing("1 / 0"), "=two")
    (folder / "three.cpp").touch()
    (folder / "notes.md").touch()
    done = grade("--seed=7")
    command = ["match", str(folder / "one.py"), "--json", "--games=2", "--seed=7", *SMALL]
    rows = json.loads(CliRunner().invoke(main, command).stdout)["rows"]
    assert [
        (g["seed"], g["seat"], g["score"], g["outcome"]) for g in done.bots["one"]["games"]
    ] == [(row["seed"], row["seats"][0], row["scores"][0], row["outcomes"][0]) for row in rows]
    failed = done.bots["=two"]
    assert (failed["faults"], failed["losses"], failed["moves"]) == (2, 2, 0)
    with (folder / "grades/grades.csv").open(encoding="utf-8-sig") as file:
        problems = {row["name"]: row["problem"] for row in csv.DictReader(file)}
    assert list(problems) == ["'=two", "one", "three.cpp", "notes.md"]
    for shown in (done.stderr, (folder / "grades/report.html").read_text("utf-8"), str(problems)):
        for reason in ("ZeroDivisionError", "needs a bot.toml", "it is not a bot"):
            assert reason in shown
    assert "needs a bot.toml" in (folder / "grades/feedback/three.cpp.html").read_text("utf-8")


def test_feedback_holds_the_students_thoughts_and_not_the_opponents(folder, grade):
    rival = write_bot(folder.parent, doing("turn.note('the answer')"), "rival")
    assert len(grade("--against", rival, "--against=random").bots["one"]["games"]) == 4
    replays = replays_in(folder / "grades/feedback/one.html")
    notes = {t.note for replay in replays for step in replay.steps for t in step.thoughts}
    assert (len(replays), notes) == (4, {"mine"})


def test_only_new_and_changed_submissions_are_played_again(folder, grade):
    first = grade().bots["one"]
    write_bot(folder, name="two")
    later = grade()
    assert (later.bots["one"], "Resuming after 2 of 4" in later.stderr) == (first, True)
    write_bot(folder, doing("return 5"), "two")
    assert grade().bots["two"]["faults"] == 2
    assert "Nothing is new" in grade().stderr
    assert "Nothing is new" not in grade("--restart").stderr


def test_a_game_for_one_is_played_alone_on_each_board(folder, grade):
    boards = [folder.parent / name for name in ("a.lay", "b.lay")]
    for board, row in zip(boards, ("%P.%", "%P..%"), strict=True):
        board.write_text(f"{'%' * len(row)}\n{row}\n{'%' * len(row)}\n")
    command = ["grade", str(folder), "--game=solo", "--games=1", "--json", "--jobs=1"]
    done = CliRunner().invoke(main, [*command, *(f"--board={board}" for board in boards)])
    [bot] = json.loads(done.stdout)["bots"]
    assert [(g["board"], g["opponent"]) for g in bot["games"]] == [("a.lay", None), ("b.lay", None)]
    assert "played alone" in grade("--game=solo", "--against=greedy", status=2).stderr


def test_an_opponent_that_cannot_start_stops_the_grading(folder, grade):
    rival = write_bot(folder.parent, "import nothing_of_the_kind", "rival")
    assert "the opponent rival could not be imported" in grade("--against", rival, status=1).stderr
