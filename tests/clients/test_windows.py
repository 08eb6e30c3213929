"""What differs on Windows and macOS, as far as another system can act it out."""

import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from highwater import Client
from highwater.files import write_whole
from highwater.terminal import console
from highwater_server.store.sqlite.file import file_uri
from tests.support.servers import server_process
from tests.support.terminal import RING, environment

LIKE_WINDOWS = """
import asyncio, os, signal, sys, types

import platformdirs, psutil  # which have code of their own for each system

import highwater.cli.common.runtime, highwater.terminal.hangup


def missing(*_):
    raise NotImplementedError


def keep_open_files(event, arguments):
    if event in ("os.remove", "os.rename"):
        named = {os.path.basename(path) for path in arguments[: 1 + (event == "os.rename")]}
        if named & {os.path.basename(file.path) for file in psutil.Process().open_files()}:
            raise PermissionError(13, "it is being used by another process")


windows = types.SimpleNamespace(platform="win32")
highwater.cli.common.runtime.sys = highwater.terminal.hangup.sys = windows
asyncio.SelectorEventLoop.add_signal_handler = missing
sys.modules.update(dict.fromkeys(["fcntl", "resource", "uvloop", "termios", "pwd", "grp"]))
for name in "SIGHUP", "SIGPIPE", "SIGUSR1", "pthread_sigmask":
    delattr(signal, name)
for name in "fork", "fchmod", "getuid", "geteuid", "killpg", "sched_getaffinity":
    vars(os).pop(name, None)
sys.addaudithook(keep_open_files)
"""


@pytest.fixture
def windows(tmp_path):
    """Variables under which every Python lacks POSIX, keeps open files and has a narrow pipe.

    A file that is opened in the system's own encoding is an error too.
    """
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(LIKE_WINDOWS)
    return environment(tmp_path) | {
        "PYTHONPATH": str(site),
        "PYTHONIOENCODING": "cp1252",
        "PYTHONWARNDEFAULTENCODING": "1",
        "PYTHONWARNINGS": "error::EncodingWarning",
    }


def run(variables, *arguments, typed=""):
    command = [sys.executable, "-m", "highwater", *map(str, arguments)]
    ran = subprocess.run(
        command, input=typed.encode(), env=variables, capture_output=True, timeout=90
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
    return ran.stdout.decode("cp1252")


def test_a_game_is_played_on_the_server_inside_the_client(windows, tmp_path):
    arguments = ["play", "solo", "--name", "世界", "--save", tmp_path / "save.txt"]
    assert "Zoë ??" in run(windows, *arguments, typed="/say Zoë 世界\r\n/resign\r\n")
    assert (tmp_path / "save.txt").stat().st_size > 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_a_server_seats_house_bots_is_backed_up_and_stops_at_ctrl_c(windows, tmp_path):
    data, backup = tmp_path / "世界 #1 100%", tmp_path / "世界.sqlite3"
    del windows["HIGHWATER_SERVER"]
    with server_process(data, "--lan", env=windows, stderr=subprocess.PIPE) as process:
        assert "???" not in process.banner, "a QR code that cannot be drawn is left out"
        async with Client(process.url) as client:
            made = await client.create_room("pacman-duel", options={"board": RING})
            for _ in range(2):
                await client.seat_house_bot(made.id, made.host_token, "greedy")
            async with client.connect(made.id) as room:
                await room.wait_for(lambda state: state["result"])
        assert room.state["result"]["reason"] == "board_covered"
        assert "??.sqlite3" in run(windows, "admin", "backup", backup, "--data", data)
        process.send_signal(signal.SIGINT)
        said, logged = process.communicate(timeout=30)
    assert (process.returncode, said) == (0, "Stopped. Every room is saved.\n")
    assert [line for line in logged.splitlines() if " INFO " not in line] == []
    assert "Restored" in run(windows, "admin", "restore", backup, "--data", tmp_path / "new")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of a pure path's URI, from 3.14
def test_sqlite_takes_the_address_of_a_file_on_a_network_share():
    uri = file_uri(PureWindowsPath(r"\\school\home\a backup"))
    assert uri == "file:////school/home/a%20backup"
    sqlite3.connect(f"{uri}?mode=memory", uri=True).close()


def test_a_file_that_somebody_has_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def replace_unless_open(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(sys, "platform", "win32")
    write_whole(tmp_path / "file", b"new")
    refusals += [PermissionError()] * 9
    monkeypatch.setattr("highwater.files._PAUSES_S", [0])
    with pytest.raises(PermissionError):
        write_whole(tmp_path / "file", b"newer")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_console_is_read_in_its_own_code_page(monkeypatch):
    typed = [b"", "Zoë\r\n".encode("cp850")]
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "device_encoding", lambda _: "cp850")
        windows.setattr(os, "read", lambda *_: typed.pop())
        lines = list(console._input_lines())
    assert lines == ["Zoë"]
