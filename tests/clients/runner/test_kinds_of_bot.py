import json
import os
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pytest

from highwater import Refusal, Turn, play_game
from highwater.cli.starter import STARTERS
from highwater.runner.archives import unzip
from highwater.runner.process import ProcessPlayer
from highwater_games.botkit.positions import save_at
from highwater_protocol.replay import read_replay
from highwater_protocol.rest import ClockSetting
from tests.support.bots import QUICK, SMALL, doing, write_bot


@pytest.fixture(params=["here", "apart"])
def play(request):
    def play(*paths, **how):
        if request.param == "here":
            return play_game(*paths, options=SMALL, **how)
        with ProcessPlayer(paths[0]) as left, ProcessPlayer(paths[1]) as right:
            return play_game(left, right, options=SMALL, **how)

    return play


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(("language", "needs"), [("javascript", "node"), ("c", "cc")])
@pytest.mark.parametrize("game", ["pacman-solo", "pet"])
def test_a_starter_plays_any_game(language, needs, game, monkeypatch):
    if not shutil.which(needs) and not os.environ.get("CI"):
        pytest.skip(f"needs {needs}")
    monkeypatch.setattr("highwater.runner.offline.MAX_LASTING_ROUNDS", 20)
    played = play_game(STARTERS / language, game=game, record=True)
    assert played.faults == (None,)
    assert "to choose from" in read_replay(played.replay).steps[0].thoughts[0].note


@pytest.mark.parametrize(
    ("manifest", "kind"),
    [
        ("run = 'sleep 0.6; read a; read b; echo hello; read c'", "illegal"),
        ("run = 'read a; read b; sleep 9'", "timeout"),
        ("run = 'exit 3'", "exit"),
        ("run = 'true'\nbuild = 'false'", "import"),
        ("run = 3", "import"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a first move is free")
def test_a_program_has_the_usual_faults_and_starts_for_free(tmp_path, manifest, kind):
    (tmp_path / "bot.toml").write_text(manifest)
    assert play_game(tmp_path, "greedy", clock=ClockSetting(0.5, 0)).faults[0].kind == kind


def test_zips_from_macos_and_windows_play(tmp_path, play):
    mac = zipped(tmp_path / "a.zip", {"é/x/mine.py": QUICK, "__MACOSX/é/._bot.py": "\0"})
    windows = zipped(tmp_path / "b.ZIP", {"x\\": "", "x\\Main.py": QUICK.encode("utf-16")})
    assert play(mac, windows).faults == (None, None)


@pytest.mark.parametrize(
    "files",
    [{"../x": ""}, {"..\\x": ""}, {"C:x": ""}, {"x": "0" * 2**21}, dict.fromkeys("abc", "")],
)
def test_a_zip_that_is_too_large_or_points_outside_writes_nothing(tmp_path, files):
    with pytest.raises(Refusal, match=r"outside|more than"):
        unzip(zipped(tmp_path / "a.zip", files), tmp_path / "out", max_files=2, max_mib=1)
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_each_bot_has_its_own_helpers_data_pickles_and_signals(tmp_path, play, monkeypatch):
    source = (
        "import brain, pickle, signal\nclass Table: pass\n"
        "assert pickle.loads(b'c__main__\\nTable\\n.') is Table\n"
        "def move(turn):\n    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))\n"
        "    assert brain.SEAT == int(open('seat').read()) == turn.seat\n"
        "    assert open('where_it_was_run').read()\n    return turn.rng.choice(turn.legal)\n"
    )
    monkeypatch.chdir(tmp_path)
    Path("where_it_was_run").write_text("found")
    for seat in "01":
        Path(seat).mkdir()
        Path(seat, "seat").write_text(seat)
        write_bot(Path(seat), f"SEAT = {seat}", "brain")
        write_bot(Path(seat), source)
    assert play(Path("0/bot.py"), Path("1/bot.py")).faults == (None, None)
    assert (Path.cwd(), "brain" in sys.modules) == (tmp_path, False)


def test_a_kept_turn_has_its_own_state_and_a_replay_has_the_thoughts(tmp_path, play):
    thinks = (
        "old = turn.memory.get(0); turn.memory[0] = turn; print('hm'); turn.note('x' * 9999); "
        "old and turn.mark(old.pos, 'was')"
    )
    path = write_bot(tmp_path, doing(thinks))
    (saved := tmp_path / "game.jsonl").write_bytes(play(path, path, record=True).replay)
    replay = read_replay(saved.read_bytes())
    (thought,) = replay.steps[4].thoughts
    assert (thought.seat, thought.printed, len(thought.note)) == (0, "hm\n", 2000)
    assert thought.marks[0].cells == [list(Turn.from_replay(saved, 2).pos)]
    resumed = Turn.from_board(save_at(replay, 4))
    assert resumed.state["game"] == Turn.from_replay(saved, 4).state["game"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux pauses")
def test_a_thread_left_running_waits_while_the_opponent_thinks(tmp_path):
    source = (
        "import threading, time\ndef ponder():\n    while True: pass\n"
        "threading.Thread(target=ponder, daemon=True).start()\n"
        "def move(turn):\n    turn.note(time.process_time())\n    return turn.legal[0]\n"
    )

    def slow(turn):
        time.sleep(0.5)
        return None if turn.memory.setdefault(0, turn) is not turn else turn.legal[0]

    with ProcessPlayer(write_bot(tmp_path, source)) as ponderer:
        played = play_game(ponderer, slow, options=SMALL, record=True)
    lines = [json.loads(line) for line in played.replay.splitlines()]
    before, after = (float(lines[seq]["thoughts"][0]["note"]) for seq in (1, 3))
    assert after - before < 0.1
    assert played.legal_moves == (2, 1)
