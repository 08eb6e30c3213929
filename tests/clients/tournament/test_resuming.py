import contextlib
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from highwater.tools.tournament.state_file import open_state_file
from tests.support.bots import QUICK, has_ended, write_bot

# The second time that it is imported, it says who it is and waits to be stopped.
WAITS_ONCE = f"""
import os, pathlib, time
here = pathlib.Path(__file__)
if not here.with_suffix(".played").exists():
    here.with_suffix(".played").touch()
elif not here.with_suffix(".pid").exists():
    here.with_suffix(".draft").write_text(str(os.getpid()))
    here.with_suffix(".draft").rename(here.with_suffix(".pid"))
    time.sleep(600)
{QUICK}"""


def tamper(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / "results/tournament.db")) as state, state:
        state.execute(statement)


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_tournament_resumes_to_the_same_results(folder, run, stop):
    write_bot(folder, name="signal")
    write_bot(folder, WAITS_ONCE, "waits")
    command = [sys.executable, "-P", "-m", "highwater", "tournament", "run", ".", "--jobs=2"]
    command += ["--set=rows=6", "--set=cols=6", "--load-s=100"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as first:
        while not (folder / "waits.pid").exists():
            assert first.poll() is None, first.stderr.read()
            time.sleep(0.05)
        bot = psutil.Process(int((folder / "waits.pid").read_text()))
        first.send_signal(getattr(signal, stop))
        said = first.stderr.read()
    assert has_ended(bot)
    if stop == "SIGINT":
        assert (first.returncode, "Stopped after" in said) == (130, True)
        assert "Traceback" not in said
    resumed = run("--load-s=100")
    assert "Resuming after" in resumed.stderr
    unbroken = run("--load-s=100", "--seed", resumed.json["seed"], "--out", folder / "again")
    assert resumed.json == unbroken.json
    for name in ("games.csv", "report.html"):
        assert (folder / "results" / name).read_bytes() == (folder / "again" / name).read_bytes()


def test_a_finished_tournament_is_shown_again_and_not_replayed(folder, run):
    first = run()
    (folder / "results/report.html").unlink()
    second = run()
    assert second.json == first.json
    assert "played already" in second.stderr
    assert (folder / "results/report.html").exists()


def test_a_new_tournament_keeps_the_results_of_the_last(folder, run):
    write_bot(folder, "", "two")
    first = run()
    write_bot(folder, name="two")
    assert "earlier-1" in run().stderr
    assert not (folder / "results/faults").exists()
    assert (folder / "results/earlier-1/faults/two.txt").exists()
    assert run("--restart").json["seed"] != first.json["seed"]
    with open_state_file(folder / "results/earlier-2") as state_file:
        assert len(state_file.matches()) == 1


def test_an_unfinished_tournament_does_not_resume_with_other_bots_or_settings(folder, run):
    write_bot(folder, name="three")
    run()
    tamper(folder, "DELETE FROM matches WHERE rowid = 3")
    write_bot(folder, f"{QUICK}# better", "two")
    assert "--move-s (it was 1.0), two.py. Undo" in run("--move-s=2", status=1).stderr
    assert run("--move-s=2", "--restart").json["games"] == 6


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("PRAGMA user_version = 3", "version 3"),
        ("UPDATE matches SET json = '{'", "cannot use"),
        ("UPDATE matches SET json = '{}'", "pairing"),
        ("INSERT INTO matches SELECT * FROM matches", "repeated"),
    ],
)
def test_a_newer_or_damaged_state_file_is_refused(folder, run, statement, complaint):
    run()
    tamper(folder, statement)
    assert complaint in run(status=1).stderr


def test_a_file_that_is_no_state_file_is_left_alone(folder, run):
    (folder / "results").mkdir()
    (folder / "results/tournament.db").write_text("marks " * 100)
    assert "not a database" in run(status=1).stderr
    assert (folder / "results/tournament.db").read_text() == "marks " * 100


def test_two_runs_cannot_share_a_results_folder(folder, run):
    (folder / "results").mkdir()
    with open_state_file(folder / "results"):
        assert "another tournament is being played" in run(status=1).stderr
