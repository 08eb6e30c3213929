import subprocess
import sys

import psutil
import pytest

from highwater import play_game
from highwater.runner import launching
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater_protocol.rest import ClockSetting
from tests.support.bots import SMALL, doing, has_ended, write_bot

PATIENT = ClockSetting(move_s=30, bank_s=0)
LIMITS = ProcessLimits(memory_mib=150, output_mib=0.5)

FAILURES = {
    "syntax": ("def move(turn:\n", "import", "SyntaxError"),
    "missing module": ("import no_such_module\n", "import", "no_such_module"),
    "no move": ("x = 1\n", "import", "has no function move(turn)"),
    "input at import": ("input()\n", "input", "standard input"),
    "raises": (doing("1 / 0"), "crash", "ZeroDivisionError"),
    "recurses": (doing("move(turn)"), "crash", "RecursionError"),
    "exits": (doing("sys.exit()"), "exit", "called exit()"),
    "vanishes": (doing("os._exit(3)"), "exit", "status 3"),
    "reads": (doing("sys.stdin.read()"), "input", "standard input"),
    "floods": (doing("while True: print('x' * 999)"), "flood", "over 0.5 MiB"),
    "hoards": (doing("kept = b'x' * 200_000_000; time.sleep(25)"), "memory", "over 150 MiB"),
    "forgets to return": (doing("return"), "illegal", "is a return missing"),
    "returns an object": (doing("return turn"), "illegal", "no action"),
    "talks nonsense": (doing("return 'north'"), "illegal", '"north"'),
}


@pytest.mark.parametrize(("source", "kind", "words"), FAILURES.values(), ids=FAILURES)
def test_a_failing_bot_forfeits_and_its_reason_is_kept(tmp_path, source, kind, words):
    with ProcessPlayer(write_bot(tmp_path, source), LIMITS) as player:
        played = play_game("greedy", player, options=SMALL, clock=PATIENT)
    assert played.result.outcomes == ("win", "loss")
    assert played.faults[0] is None
    assert played.faults[1].kind == kind
    assert words in played.faults[1].message


@pytest.mark.parametrize("failure", ["raises", "vanishes", "reads", "floods"])
def test_so_does_one_that_is_started_as_on_systems_that_do_not_fork(tmp_path, monkeypatch, failure):
    monkeypatch.setattr(launching, "FORKS", False)
    test_a_failing_bot_forfeits_and_its_reason_is_kept(tmp_path, *FAILURES[failure])


def test_a_bot_that_hangs_loses_on_time_and_plays_its_next_game(tmp_path):
    path = write_bot(tmp_path, doing("while turn.seat == 0: print('hm', end=''); time.sleep(9)"))
    with ProcessPlayer(path) as player:
        hung = play_game(player, "greedy", options=SMALL, clock=ClockSetting(0.5, 1))
        later = play_game("greedy", player, options=SMALL, clock=PATIENT)
    assert (hung.result.reason, hung.result.winner) == ("timeout", 1)
    assert hung.faults[0].output == "hm"
    assert later.faults == (None, None)


def test_an_import_that_hangs_is_stopped(tmp_path):
    with ProcessPlayer(write_bot(tmp_path, "while True: pass"), ProcessLimits(load_s=0.5)) as bot:
        assert "0.5 s to import" in play_game(bot, "greedy").faults[0].message


def test_a_process_plays_as_the_same_file_does_in_here_whatever_it_prints(tmp_path):
    path = write_bot(tmp_path, doing(r"os.write(1, b'\x92\xa2up\xc0'); os.read(0, 0)"))
    heard = []
    with ProcessPlayer(path, on_output=heard.append) as player:
        apart = play_game(player, "random", options=SMALL, seed=4)
    assert b"up" in b"".join(heard)
    assert apart.actions == play_game(path, "random", options=SMALL, seed=4).actions


@pytest.mark.skipif(sys.platform == "win32", reason="there, only an idle bot notices")
@pytest.mark.parametrize("forks", sorted({False, launching.FORKS}))
def test_a_hanging_bot_does_not_outlive_a_killed_runner(tmp_path, forks):
    path = write_bot(tmp_path, doing("print(os.getpid()); time.sleep(100)"))
    script = (
        "import os, pathlib, sys, highwater, highwater.runner.process as p\n"
        f"highwater.runner.launching.FORKS = {forks}\n"
        "bot = p.ProcessPlayer(pathlib.Path(sys.argv[1]), on_output=lambda b: os.write(1, b))\n"
        "highwater.play_game(bot, 'greedy')"
    )
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as runner:
        bot = psutil.Process(int(runner.stdout.readline()))
        runner.kill()
    assert has_ended(bot)
