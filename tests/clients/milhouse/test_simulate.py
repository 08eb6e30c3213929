import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
from click.testing import CliRunner

from highwater.cli import main

COMMAND = [sys.executable, "-m", "highwater", "simulate"]


def simulate(*arguments, exit_code=0):
    result = CliRunner().invoke(main, ["simulate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.stderr if exit_code else result.stdout


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_transcript_has_the_first_35_steps_and_the_end_of_the_day():
    heading, *steps, end = simulate("--seed", 3).strip().split("\n\n")
    assert "seed 3" in heading
    assert [step.splitlines()[0] for step in steps] == [f"Step {n}" for n in range(1, 36)]
    for step in steps:
        _, *lines, status = step.splitlines()
        found = re.fullmatch(
            r"Milhouse is alive at \((\d+), (\d+)\) with \$\d+ and health \d+", status
        )
        assert lines[int(found[1])][int(found[2]) * 2] == "M"
    assert end.splitlines()[-2:] == [
        "Milhouse was murdered by a pair of phantom pants.",
        "Money: $61, pants: 9, health: 0",
    ]


def test_a_short_day_shows_him_dead():
    assert "is dead at" in simulate("--seed", 1, "--set", "bullies=100", "--set", "health=1")


def test_a_day_without_a_seed_names_the_one_that_repeats_it():
    first = simulate()
    assert simulate("--seed", re.search(r"seed (\d+)", first)[1]) == first


def test_names_and_taunts_come_from_files_and_stay_as_typed(tmp_path):
    (tmp_path / "bullies.dat").write_bytes(b"[/] <b>x</b>\r\n")
    (tmp_path / "message.dat").write_text('"{0} a\\"', encoding="utf-16")
    files = ["--bullies", tmp_path / "bullies.dat", "--messages", tmp_path / "message.dat"]
    told = simulate("--seed", 1, "--set", "punch_chance=0", "--set", "bullies=90", *files)
    assert '[/] <b>x</b> lets him go: "{0} a\\"' in told


def test_an_output_that_cannot_hold_a_name_or_a_histogram_still_gets_the_rest():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments, expected in ((["--set", "name=Zo陳"], b"Zo? is"), (["--runs", "9"], b"####")):
        done = subprocess.run(COMMAND + arguments, env=environment, capture_output=True, check=True)
        assert expected in done.stdout


def test_the_distribution_agrees_with_a_separate_implementation():
    # Its figures came from 4,000 days; the bounds are three standard errors of the difference.
    figures = json.loads(simulate("--runs", 4000, "--seed", 1, "--json", "--jobs", 1))
    shares = {reason: count / 40 for reason, count in figures["endings"].items()}
    assert shares == {
        "murdered": pytest.approx(91, abs=1.9),
        "beaten": pytest.approx(5.5, abs=1.5),
        "out_of_pants": pytest.approx(2, abs=0.9),
        "out_of_steps": pytest.approx(1.6, abs=0.8),
    }
    assert figures["mean"]["steps"] == pytest.approx(115, abs=10)
    assert figures["mean"]["money"] == pytest.approx(52, abs=2)


def test_any_number_of_cores_gives_the_same_figures_and_rows(tmp_path):
    outputs = [
        simulate("--runs", 600, "--seed", "x", "--json", "--jobs", n, "--csv", tmp_path / f"{n}")
        for n in (1, 3)
    ]
    assert outputs[0] == outputs[1]
    assert (tmp_path / "1").read_text() == (tmp_path / "3").read_text()
    figures, rows = json.loads(outputs[0]), rows_of((tmp_path / "1").read_text())
    assert Counter(row["ending"] for row in rows) == +Counter(figures["endings"])
    low, high = figures["ci95"]["mean"]["money"]
    assert low < figures["mean"]["money"] == sum(int(row["money"]) for row in rows) / 600 < high


def test_a_row_s_seed_replays_its_day():
    row = rows_of(simulate("--runs", 5, "--seed", 1, "--csv", "-"))[3]
    told = simulate("--seed", row["seed"])
    assert f"after {row['steps']} steps" in told
    assert f"Money: ${row['money']}, pants: {row['pants']}, health: {row['health']}" in told


def test_the_table_shows_what_the_json_holds():
    arguments = ["--runs", 100, "--seed", "[/]"]
    table, figures = simulate(*arguments), json.loads(simulate(*arguments, "--json"))
    assert "100 days, seed [/]" in table
    assert re.search(rf"murdered +{figures['endings']['murdered']} .*% to .*█", table)
    assert re.search(rf"money +{figures['mean']['money']:.1f} .* to .*█", table)


def test_one_day_has_no_interval_for_its_means():
    assert json.loads(simulate("--runs", 1, "--json"))["ci95"]["mean"]["steps"] is None
    assert "unknown" in simulate("--runs", 1)


def test_each_value_of_a_sweep_gives_what_setting_it_gives():
    common = ["--runs", 30, "--seed", 2, "--jobs", 1]
    sweep = json.loads(simulate(*common, "--json", "--sweep", "pants=1..21:10"))["sweep"]
    alone = json.loads(simulate(*common, "--json", "--set", "pants=11"))
    assert [point["value"] for point in sweep] == [1, 11, 21]
    assert (sweep[1]["endings"], sweep[1]["mean"]) == (alone["endings"], alone["mean"])
    rows = rows_of(simulate(*common, "--csv", "-", "--sweep", "villains=false,true"))
    assert Counter(row["set_villains"] for row in rows) == {"false": 30, "true": 30}
    assert "eaten %" in simulate(*common, "--sweep", "trees=0..2")


@pytest.mark.parametrize(
    ("name", "more", "mark"),
    [("days.PNG", [], b"\x89PNG"), ("sweep.svg", ["--sweep", "bullies=0,5"], b"Mean money")],
)
def test_a_plot_is_drawn(tmp_path, name, more, mark):
    simulate("--runs", 20, "--seed", "$\\x$", "--jobs", 1, "--plot", tmp_path / name, *more)
    assert mark in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        ("--set size=5", 2, "the town is too small"),
        ("--set bulies=5", 2, 'did you mean "bullies"?'),
        ("--set driven=true", 2, "needs a player"),
        ("--json", 2, "add --runs"),
        ("--runs 0", 2, "--runs"),
        ("--sweep bullies=9..1", 2, "upwards"),
        ("--sweep bullies", 2, "such as bullies=0..20"),
        ("--sweep max_steps=1..99999", 2, "add a step"),
        ("--sweep size=5..25", 2, "the town is too small"),
        ("--runs 9 --plot days.doc", 2, ".png, .svg, .pdf"),
        ("--runs 9 --plot nowhere/days.png", 2, "no folder nowhere"),
        ("--runs 9 --csv nowhere/days.csv", 1, "cannot write"),
    ],
)
def test_a_mistake_is_named(arguments, exit_code, message):
    assert message in simulate(*arguments.split(), exit_code=exit_code)


def test_an_empty_list_file_is_a_failure_and_not_misuse(tmp_path):
    (tmp_path / "bullies.dat").touch()
    assert "no entries" in simulate("--bullies", tmp_path / "bullies.dat", exit_code=1)


@pytest.mark.parametrize("name", ["123", "true", "null", "[1]", "NaN", "a=b"])
def test_an_option_that_holds_a_string_takes_any_text(name):
    day = simulate("--set", f"name={name}", "--set", "symbol=7", "--set", "max_steps=1")
    assert f"\n{name} is " in day
    assert " 7 " in day


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_ends_every_process_and_keeps_the_days_so_far(tmp_path):
    rows = tmp_path / "days.csv"
    job = subprocess.Popen(
        [*COMMAND, "--runs", "200000", "--jobs", "2", "--json", "--csv", rows],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        while job.poll() is None and not (rows.exists() and rows.stat().st_size):
            time.sleep(0.02)
        os.killpg(job.pid, signal.SIGINT)
        output, errors = job.communicate(timeout=30)  # the workers hold these pipes too
    finally:
        job.kill()
    figures = json.loads(output)
    assert (job.returncode, figures["complete"]) == (130, False)
    assert errors == f"Stopped after {figures['runs']:,} of 200,000 days.\n"
    assert len(rows_of(rows.read_text())) == figures["runs"]
