"""Each guard is tried by a bot that succeeds without the sandbox, on what the test has made."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import pytest

from highwater import play_game
from highwater.runner import runtimes
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.sandbox import MAX_PROCESSES, SCRATCH_MIB, Sandbox
from highwater.runner.workspace import Workspace
from highwater_protocol.rest import ClockSetting
from tests.support.bots import QUICK, SMALL, doing, has_ended, write_bot
from tests.support.sandbox import ROOT, as_ordinary_user, made, need_sandbox, play, trying, worked

SANDBOX = Sandbox()


@pytest.fixture(autouse=True)
def _sandbox():
    need_sandbox()


@pytest.fixture
def open_folder():
    """Any user may read and write here, so it is not permissions that stop a bot."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def reading(path):
    return f"assert Path({str(path)!r}).read_text()"


def assert_stopped(folder, *attempts, allowed=(), sandbox=SANDBOX):
    bot = trying(folder, *allowed, *attempts).parent
    assert worked(bot, sandbox) == [*allowed]
    assert worked(bot, None) == [*allowed, *attempts]


def test_a_bot_reads_its_own_files_and_writes_only_to_its_scratch_folder(open_folder):
    secret, own = made(open_folder / "rival/bot.py"), made(open_folder / "mine/data/weights")
    (open_folder / "mine/link").symlink_to(secret)
    assert_stopped(
        open_folder / "mine",
        reading(secret),
        reading("../rival/bot.py"),
        reading("link"),
        reading(ROOT / "pyproject.toml"),
        "Path('data/weights').write_text('changed')",
        "Path('new').touch()",
        "os.chmod('data', 0o777)",
        f"Path({str(open_folder / 'planted')!r}).touch()",
        allowed=[
            reading(own.relative_to(open_folder / "mine")),
            "import tempfile; tempfile.TemporaryFile().write(b'x')",
        ],
    )


def test_a_file_named_by_itself_sees_only_shared_helpers_beside_it(open_folder):
    files = {"_shared.py": "x = 1", "_solution.py": QUICK, "rival.py": "x = 1", "marks.csv": "1"}
    attempts = [reading(made(open_folder / name, text).name) for name, text in files.items()]
    bot = trying(open_folder, *attempts)
    assert (worked(bot, SANDBOX), worked(bot, None)) == (attempts[:1], attempts)


def test_private_folders_are_hidden_inside_a_runtime_and_inside_the_bot(open_folder, monkeypatch):
    runtime, usual = open_folder / "runtime", runtimes.find_runtimes()
    needed = made(runtime / "data/venv/module.py")
    shown = usual._replace(paths=(*usual.paths, runtime, needed.parent))
    monkeypatch.setattr(runtimes, "find_runtimes", lambda: shown)
    monkeypatch.setenv("HIGHWATER_CONFIG_DIR", str(runtime / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(runtime / "share"))
    (open_folder / "alias").symlink_to(runtime / "data")
    secrets = ("config/tokens", "share/highwater/server/db", "data/db", "rival.py")
    made(open_folder / "mine/results/marks")
    hidden = (open_folder / "alias", runtime / "rival.py", open_folder / "mine/results")
    assert_stopped(
        open_folder / "mine",
        *(reading(made(runtime / name)) for name in secrets),
        reading("results/marks"),
        f"Path({str(runtime / 'data/planted')!r}).touch()",
        f"Path({str(runtime / 'planted')!r}).touch()",
        allowed=[reading(made(runtime / "library.py")), reading(needed)],
        sandbox=Sandbox(hidden),
    )


def test_a_bot_reaches_no_listener(open_folder):
    addresses = (("127.0.0.1", 0), str(open_folder / "socket"), f"\0{uuid.uuid4()}")
    with contextlib.ExitStack() as stack:
        attempts = []
        for address in addresses:
            family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
            listener = stack.enter_context(socket.create_server(address, family=family))
            attempts.append(f"socket.socket({family:d}).connect({listener.getsockname()!r})")
        (open_folder / "socket").chmod(0o777)
        assert_stopped(open_folder / "mine", *attempts)


RUNNER = """
import sys
from pathlib import Path
from highwater import play_game
from highwater.runner.process import ProcessPlayer
from highwater.runner.sandbox import Sandbox
for sandbox in (Sandbox(), None):
    say = lambda chunk: print(chunk.decode(), end="", flush=True)
    with ProcessPlayer(Path(sys.argv[1]), on_output=say, sandbox=sandbox) as player:
        play_game(player, "greedy")
    print("--")
"""


def test_a_bot_learns_nothing_of_the_runners_environment(tmp_path):
    # The bot's parent is bubblewrap in the sandbox, and a fork of the runner's helper outside it.
    made(tmp_path / "bot.toml", """run = '{ env; cat /proc/$PPID/environ; echo; } >&2'""")
    command = [sys.executable, "-c", RUNNER, tmp_path]
    said = subprocess.check_output(command, env=os.environ | {"MADE_UP": "s3cret"}, text=True)
    inside, outside, _ = said.split("\n--\n")
    assert (inside.count("s3cret"), outside.count("s3cret")) == (0, 2)
    assert "USER=bot" in inside


def test_a_bot_has_no_way_to_other_processes_or_out_of_its_limits(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert_stopped(
            tmp_path,
            f"os.kill({other.pid}, 0)",
            reading(f"/proc/{other.pid}/cmdline"),
            "subprocess.run('true', start_new_session=True)",
            "subprocess.run('true', process_group=0)",
            "subprocess.run(['unshare', '--user', 'true'], check=True)",
            "os.memfd_create('uncounted')",
            "[open(os.devnull) for _ in range(300)]",
            allowed=["import multiprocessing; multiprocessing.Lock()"],
        )


def starting(count):
    return (
        "started = []\n"
        "try:\n"
        f"    for _ in range({count}): started.append(subprocess.Popen(['sleep', '20']))\n"
        "finally:\n"
        "    for each in started: each.kill(); each.wait()"
    )


def writing(mib):
    return f"import tempfile\nwith tempfile.TemporaryFile() as f: f.write(bytes({mib} << 20))"


def test_processes_and_scratch_space_are_limited(tmp_path):
    assert_stopped(
        tmp_path,
        starting(MAX_PROCESSES + 1),
        writing(SCRATCH_MIB + 1),
        "import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)",  # reserved, and never touched
        allowed=[starting(MAX_PROCESSES - 4), writing(SCRATCH_MIB - 1)],
    )


def test_one_bots_processes_do_not_count_against_anothers(tmp_path):
    many = f"for i in $(seq {MAX_PROCESSES - 10}); do sleep 20 & done"
    made(tmp_path / "bot.toml", f"run = '{many}; cat >/dev/null'")
    with (
        ProcessPlayer(tmp_path, sandbox=SANDBOX) as left,
        ProcessPlayer(tmp_path, sandbox=SANDBOX) as right,
    ):
        played = play_game(left, right, clock=ClockSetting(0.05, 0))
    assert [fault and fault.kind for fault in played.faults] == ["timeout", None]


def test_the_memory_of_all_its_processes_counts(tmp_path):
    hog = "import time; x = b'x' * (80 << 20); print(flush=True); time.sleep(20)"
    start = f"subprocess.Popen([sys.executable, '-Sc', {hog!r}], stdout=-1).stdout.readline()"
    limits, source = ProcessLimits(memory_mib=70), f"import subprocess, sys, time\n{start}\n"
    bot = write_bot(tmp_path, f"{source}time.sleep(1)\n{QUICK}")
    assert play(bot, None, limits)[0] is None
    assert play(write_bot(tmp_path, f"{source}time.sleep(20)"), SANDBOX, limits)[0].kind == "memory"


@pytest.mark.parametrize(
    ("run", "kind", "message"),
    [
        ("head -c 5000000 /dev/zero >/dev/stderr; sleep 9", "flood", "printed over 4 MiB"),
        ("read a; read b; sleep 9", "timeout", "ran out of time"),
        ("kill -SEGV $$", "crash", "was ended by a signal: Segmentation fault"),
        ("exit 3", "exit", "exited with status 3"),
    ],
)
def test_faults_are_the_same_as_outside(tmp_path, run, kind, message):
    made(tmp_path / "bot.toml", f"run = '{run}'")
    for sandbox in (SANDBOX, None):
        fault, _ = play(tmp_path, sandbox, clock=ClockSetting(0.2, 0))
        assert (fault.kind, fault.message) == (kind, message)


def marked(mark):
    """This test's own processes, known by a word on their command lines."""
    family = psutil.Process().children(recursive=True)
    return [each for each in family if mark in (each.as_dict(["cmdline"])["cmdline"] or ())]


def test_a_bot_and_all_that_it_started_are_paused_and_charged_only_for_their_turns(tmp_path):
    mark, seen = "20.01", []
    start = f"import subprocess, time\nsubprocess.Popen(['sleep', '{mark}'])\ntime.sleep(0.3)\n"

    def slow(turn):
        if len(seen) < 3:
            time.sleep(0.15)
            seen.append(marked(mark)[0].status())
        return turn.legal[0]

    with ProcessPlayer(write_bot(tmp_path, start + QUICK), sandbox=SANDBOX) as player:
        played = play_game(player, slow, options=SMALL, clock=ClockSetting(5, 0))
    assert played.faults == (None, None)
    assert seen[1:] == [psutil.STATUS_STOPPED] * 2
    assert played.thinking_s[0] < played.thinking_s[1]


def test_nothing_is_left_for_the_next_game(tmp_path):
    note = f"/tmp/{uuid.uuid4()}"
    bot = write_bot(tmp_path, doing(f"print(os.path.exists({note!r})); open({note!r}, 'w')"))
    try:
        for sandbox, forgetful in ((SANDBOX, 2), (None, 1)):
            printed = []
            with ProcessPlayer(bot, on_output=printed.append, sandbox=sandbox) as player:
                for _ in range(2):
                    play_game(player, "greedy", options=SMALL)
            assert b"".join(printed).count(b"False") == forgetful
    finally:
        Path(note).unlink(missing_ok=True)


LEAVING = """
import signal, subprocess
signal.signal(signal.SIGHUP, signal.SIG_IGN)
try:
    subprocess.Popen({command}, start_new_session=True)
except OSError:
    subprocess.Popen({command})
"""
WAITING_RUNNER = """
import sys
from pathlib import Path
from highwater import play_game
from highwater.runner.process import ProcessPlayer
from highwater.runner.sandbox import Sandbox
def wait(turn):
    print(flush=True)
    sys.stdin.read()
with ProcessPlayer(Path(sys.argv[1]), sandbox=Sandbox() if sys.argv[2] else None) as player:
    play_game(wait, player)
"""


@pytest.mark.parametrize("killed", ["runner", "runner and its helpers"])
def test_nothing_outlives_a_killed_runner(tmp_path, killed):
    mark = "20.02"
    bot = write_bot(tmp_path, LEAVING.format(command=["sleep", mark]) + QUICK)
    for sandboxed in ("yes", ""):
        command = [sys.executable, "-c", WAITING_RUNNER, bot, sandboxed]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            command, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes
        ) as runner:
            runner.stdout.readline()
            (left,), top = marked(mark), psutil.Process(runner.pid)
            family = top.children(recursive=True)
            helpers = [each for each in family if "highwater.runner.template" in each.cmdline()]
            doomed = [top, *helpers] if "helpers" in killed else [top]
            for act in (psutil.Process.suspend, psutil.Process.kill):
                for each in doomed:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        act(each)
        if sandboxed:
            assert all(map(has_ended, family))
        else:
            assert not has_ended(left, 0.2)
            for each in family:
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()


def built(folder, line, sandbox):
    """Why it could not be built, or None."""
    made(folder / "bot.toml", f"run = 'true'\nbuild = '''{line}'''")
    with Workspace(sandbox) as workspace:
        return getattr(workspace.prepare(folder).found, "message", None)


def test_a_build_is_confined_too(open_folder, monkeypatch):
    monkeypatch.setattr("highwater.runner.sandbox.MAX_MIB", 2)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for line in (
            f"cat {made(open_folder / 'secret')}",
            f"touch {open_folder}/planted",
            f"bash -c ': >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}'",
            "head -c 3000000 /dev/zero >big",
            f"for i in $(seq {MAX_PROCESSES + 1}); do sleep 20 & done",
        ):
            assert "exited with status" in built(open_folder / "mine", line, SANDBOX), line
            assert built(open_folder / "mine", line, None) is None, line


def test_a_build_has_limits_of_time_memory_and_output(tmp_path, monkeypatch):
    hog = f"{sys.executable} -Sc 'import time; x = b\"x\" * (60 << 20); time.sleep({{}})' #"
    assert built(tmp_path, hog.format(0), None) is None
    monkeypatch.setattr("highwater.runner.workspace._BUILD_LIMITS", ProcessLimits(30, 40, 1))
    assert built(tmp_path, hog.format(20), SANDBOX).endswith("used over 40 MiB of memory")
    assert built(tmp_path, "head -c 2000000 /dev/zero", SANDBOX).endswith("printed over 1 MiB")
    monkeypatch.setattr("highwater.runner.workspace.BUILD_S", 0.3)
    assert built(tmp_path, "sleep 20", SANDBOX).endswith("took more than 0.3 s")


def test_what_a_build_leaves_is_copied_without_trusting_it(open_folder):
    secret, folder = made(open_folder / "secret"), open_folder / "mine"
    line = f"ln -s {secret} link; mkfifo pipe; cp /bin/true program; chmod 6700 program"
    made(folder / "bot.toml", f"run = 'true'\nbuild = '{line}'")
    with Workspace(SANDBOX) as workspace:
        copy = workspace.prepare(folder).source().folder
        assert sorted(each.name for each in copy.iterdir()) == ["bot.toml", "link", "program"]
        assert (copy / "link").is_symlink()
        assert (copy / "program").stat().st_mode & 0o7777 == 0o755
    assert built(folder, "truncate -s 1T sparse", SANDBOX).endswith("more than 256 MiB")
    assert built(folder, f"mkdir -p {'d/' * 70}", SANDBOX).endswith("more than 64 deep")


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root changes user")
@pytest.mark.timeout(300)
def test_the_guards_hold_for_an_ordinary_user(open_folder):
    tests = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--noconftest")
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(open_folder), "TMPDIR": str(open_folder)}
    run = subprocess.run(
        as_ordinary_user(*tests, __file__),
        env=environment | {"CI": "true"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert " passed, 1 skipped" in run.stdout
