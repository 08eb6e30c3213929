import csv
import os
import shutil
import sys

import pytest

from tests.support.bots import doing, write_bot

ACCIDENTS = {
    "typo": ("def move(turn)\n", "SyntaxError"),
    "empty": ("", "no function move"),
    "stuck": ("import time\ntime.sleep(600)\n", "to import", "--load-s=2"),
    "crashes": (doing("1 / 0"), "ZeroDivisionError"),
    "hangs": (doing("time.sleep(600)"), "out of time", "--move-s=1", "--bank-s=0"),
    "hoards": (doing("hoard = b'x' * 2**27; time.sleep(9)"), "of memory", "--memory-mib=100"),
    "exits": (doing("sys.exit()"), "exit()"),
    "vanishes": (doing("os._exit(3)"), "status 3"),
    "asks": (doing("input()"), "standard input"),
    "floods": (doing("while True: print('x' * 99_999)"), "printed over"),
    "forgets": (doing("return None"), "returned None"),
}

PROGRAM = """
import json, random, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "turn":
        print(json.dumps({"action": random.choice(message["legal"])}), flush=True)
"""


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_only_its_own_games_and_is_explained(folder, run, accident):
    source, reason, *limits = ACCIDENTS[accident]
    write_bot(folder, source, "one")
    done = run(*limits)
    table = done.json["standings"]
    assert [(row["name"], row["wins"], row["forfeits"]) for row in table] == [
        ("two", 2, 0),
        ("one", 0, 2),
    ]
    [kept] = (folder / "results/faults").iterdir()
    assert kept.name == "one.txt"
    for text in (kept.read_text("utf-8"), table[1]["fault"], done.stderr):
        assert reason in text


def test_a_bot_that_cannot_be_imported_is_tried_in_one_match_only(folder, run):
    write_bot(folder, "with open(__file__ + '.log', 'a') as log: log.write('x')", "broken")
    last = run().json["standings"][-1]
    assert (last["name"], last["forfeits"], last["points"]) == ("broken", 4, 0)
    assert (folder / "broken.py.log").read_text() == "xx"


@pytest.mark.parametrize(("kind", "games"), [("round-robin", 12), ("swiss", 8), ("knockout", 6)])
def test_the_strongest_bot_wins_in_each_format(folder, run, kind, games):
    write_bot(folder, name="random")
    write_bot(folder, doing("return turn.path_to(turn.targets)[0]"), "nearest")
    result = run("--format", kind, "--seed=1", "--set=rows=9", "--set=stall_limit=20").json
    assert (result["standings"][0]["name"], result["games"]) == ("nearest", games)
    assert len(rows(folder / "results/games.csv")) == games
    assert [row["name"] for row in rows(folder / "results/standings.csv")] == [
        row["name"] for row in result["standings"]
    ]


def test_a_bot_that_never_moves_is_placed_below_those_that_do(folder, run):
    write_bot(folder, doing("return 5"), "one")
    write_bot(
        folder, doing("if turn.state['game']['players'][turn.seat]['score']: return 5"), "two"
    )
    for name in ("broken", "wrecked"):
        (folder / f"{name}.py").write_text("import nothing_of_the_kind")
    for seed in (1, 2):
        standings = run(f"--seed={seed}", "--format=knockout").json["standings"]
        assert standings[0]["name"] == "two"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux pins processes")
def test_with_a_worker_for_each_core_a_match_keeps_to_one(folder, run):
    allowed = os.sched_getaffinity(0)
    for name in ("one", "two", "three", "four"):
        write_bot(folder, doing("assert len(os.sched_getaffinity(0)) == 1"), name)
    os.sched_setaffinity(0, sorted(allowed)[:2])
    try:
        table = run("--jobs=2", "--rounds=1").json["standings"]
    finally:
        os.sched_setaffinity(0, allowed)
    assert [row["fault"] for row in table] == [None] * 4


def test_helpers_are_importable_and_do_not_play(folder, run):
    write_bot(folder, "def pick(turn): return turn.legal[0]", "_shared")
    write_bot(folder, "from _shared import pick as move", "two")
    (folder / "._one.py").write_bytes(b"\0\5")
    (folder / "late.py.txt").touch()
    (folder / "nested").mkdir()
    write_bot(folder / "nested")
    done = run()
    forfeits = {row["name"]: row["forfeits"] for row in done.json["standings"]}
    assert forfeits == {"one": 0, "two": 0, "nested": 0}
    assert "Passed over late.py.txt" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these file names")
def test_names_stay_text_in_spreadsheets_and_terminals(folder, run):
    for name in ("=1+1", " @x", "a;=2", 'Zoë, "Z"', "\x1b[2J\n", "\udcff"):
        write_bot(folder, "", name)
    done = run("--rounds=1")
    expected = {"one", "two", "'=1+1", "' @x", "a;'=2", 'Zoë, "Z"', "\ufffd[2J\ufffd", "\ufffd"}
    assert {row["name"] for row in rows(folder / "results/standings.csv")} == expected
    assert {row["seat_0"] for row in rows(folder / "results/games.csv")} == expected
    assert "=1+1" in [row["name"] for row in done.json["standings"]]
    assert "\x1b" not in done.output


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["--set=colour=red"], 2, "colour"),
        (["--set=rows=1000"], 2, "rows"),
        (["--format=knockout", "--rounds=3"], 2, "--rounds is for a Swiss"),
        (["--move-s=0", "--bank-s=0"], 2, "no bot could move"),
        (["--move-s=nan"], 2, "move_s"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(folder, run, arguments, status, complaint):
    assert complaint in run(*arguments, status=status).stderr
    assert not (folder / "results").exists()


def test_one_bot_is_no_tournament(folder, run):
    (folder / "two.py").unlink()
    assert "has 1. A bot is a .py file" in run(status=1).stderr


def test_results_that_cannot_be_written_are_refused(folder, run):
    assert "cannot write" in run("--out", folder / "one.py/results", status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="runs a script by its first line")
def test_zips_and_programs_play_and_a_bot_that_only_spins_is_last(folder, run):
    shutil.make_archive(folder / "zipped", "zip", folder, "one.py")
    (folder / "program").write_text(f"#!{sys.executable}\n{PROGRAM}")
    (folder / "program").chmod(0o755)
    write_bot(folder, doing("assert not turn.memory; turn.memory[0] = 1"), "two")
    write_bot(folder, doing("while True: pass"), "spins")
    (folder / "one.py").rename(folder / "late.cpp")
    table = run("--move-s=0.5", "--bank-s=0.5", "--seed=1").json["standings"]
    assert [row["name"] for row in table[2:]] == ["two", "spins"]
    assert {row["name"]: row["fault"] for row in table[:2]} == {"zipped": None, "program": None}
    assert "needs a bot.toml" in rows(folder / "results/standings.csv")[-1]["fault"]
    assert "late.cpp: a .cpp file" in (folder / "results/report.html").read_text("utf-8")
