"""Every kind of bot plays in the sandbox, and a machine without one is told what to do."""

import re
import shutil
from pathlib import Path

import pelita.player
import pytest

from highwater import play_game
from highwater.cli.common.classes import say_hidden_by_sandbox
from highwater.cli.starter import STARTERS
from highwater.league.packing import packed
from highwater.runner import runtimes
from highwater.runner.process import ProcessPlayer
from highwater.runner.sandbox import Sandbox, why_no_sandbox
from highwater.runner.workspace import Workspace
from highwater.tools.submissions.reading import read_submissions
from tests.support import capture
from tests.support.bots import QUICK, SMALL, doing, highwater, write_bot
from tests.support.programs import program
from tests.support.sandbox import made, need_sandbox, play


@pytest.fixture(autouse=True)
def _sandbox():
    need_sandbox()


def moves(path, sandbox, **how):
    with ProcessPlayer(path, sandbox=sandbox) as player:
        played = play_game(player, "random", seed=3, **how)
    assert played.faults == (None, None)
    return played.actions


def test_a_zipped_python_bot_plays_the_same_game_as_outside(tmp_path):
    made(tmp_path / "mine/deep/helper.py", QUICK.replace("move", "choose"))
    made(tmp_path / "mine/deep/bot.py", "from helper import choose as move")
    path = Path(shutil.make_archive(tmp_path / "bot", "zip", tmp_path / "mine"))
    assert moves(path, Sandbox(), options=SMALL) == moves(path, None, options=SMALL)


@pytest.mark.parametrize(("language", "needs"), [("javascript", "node"), ("c", "cc")])
def test_a_starter_is_built_and_plays(language, needs):
    program(needs)
    assert moves(STARTERS / language, Sandbox(), options=SMALL)


def test_a_pelita_bot_plays():
    path = Path(pelita.player.__file__).parent / "RandomPlayers.py"
    assert moves(path, Sandbox(), game=capture.GAME, options={"rounds": 3})


def test_a_package_that_imports_itself_by_name_plays_when_submitted(tmp_path):
    made(tmp_path / "group1/__init__.py", "from group1.play import move")
    made(tmp_path / "group1/play.py", QUICK)
    name, data = packed(tmp_path / "group1", 10_000)
    (tmp_path / name).write_bytes(data)
    assert moves(tmp_path / name, Sandbox(), options=SMALL)


def test_a_teacher_is_told_of_the_loose_files_that_a_bot_will_miss(tmp_path, capsys):
    write_bot(tmp_path, "import paths, _shared\nopen('weights.json')\n" + QUICK)
    for name in ("paths.py", "_shared.py", "weights.json", "notes.md"):
        made(tmp_path / name, "")
    with read_submissions(tmp_path, tmp_path / "out") as entries:
        say_hidden_by_sandbox(tmp_path, entries)
    assert re.findall(r"cannot see (\S+)\.", capsys.readouterr().err) == [
        "paths.py",
        "weights.json",
    ]


@pytest.mark.usefixtures("outside_games")
def test_a_game_from_another_package_is_there(tmp_path):
    bot = write_bot(tmp_path, doing("import highwater_games.registry as r; r.find_game('auction')"))
    runtimes.find_runtimes.cache_clear()
    try:
        assert play(bot, Sandbox())[0] is None
    finally:
        runtimes.find_runtimes.cache_clear()


@pytest.mark.parametrize("command", ["tournament run", "grade --games 1"])
@pytest.mark.parametrize("flags", [["--sandbox"], []])
def test_a_command_confines_its_bots_or_says_that_it_does_not(tmp_path, command, flags):
    write_bot(tmp_path, doing(f"open({str(tmp_path / 'planted')!r}, 'w')"), "nosy")
    write_bot(tmp_path, name="good")
    run = highwater(*command.split(), tmp_path, "--jobs=1", "--set=rows=6", "--set=cols=6", *flags)
    assert run.returncode == 0, run.stderr
    assert ("No sandbox" in run.stderr) == (tmp_path / "planted").exists() == (not flags)
    assert ("nosy raised FileNotFoundError" in run.stderr) == bool(flags)


def test_a_traceback_names_no_folder_of_the_machine(tmp_path):
    fault, _ = play(write_bot(tmp_path, doing("1 / 0")), Sandbox())
    assert 'File "/bot/bot.py", line 3' in fault.traceback


@pytest.mark.parametrize("fault", [["timeout", 5], ["made up", "text"]])
def test_a_bot_that_forges_its_fault_only_forfeits(tmp_path, fault):
    server = "next(each for each in gc.get_objects() if hasattr(each, '_answers'))"
    forged = f"{server}._send((0, {fault}, {{}}, 0))"
    found, _ = play(write_bot(tmp_path, doing(f"import gc; {forged}; time.sleep(9)")), None)
    assert (found.kind, found.message) == ("crash", "broke its connection to the runner")


def test_a_bot_prepared_without_the_sandbox_is_not_passed_off_as_sandboxed(tmp_path):
    with Workspace() as workspace, pytest.raises(ValueError, match="Workspace"):
        ProcessPlayer(workspace.prepare(write_bot(tmp_path)), sandbox=Sandbox())


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        (None, "apt install bubblewrap"),
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
        ("bwrap: Unknown option --size", "0.7 or later"),
    ],
)
def test_without_a_working_bubblewrap_the_user_is_told_what_to_do_and_no_bot_runs(
    tmp_path, monkeypatch, complaint, advice
):
    if complaint:
        made(tmp_path / "bwrap", f"#!/bin/sh\necho '{complaint}' >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    reason = why_no_sandbox()
    assert advice in reason
    assert (complaint or "") in reason
    bot = write_bot(tmp_path, doing(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    assert play(bot, Sandbox())[0] is not None
    assert not (tmp_path / "ran").exists()
