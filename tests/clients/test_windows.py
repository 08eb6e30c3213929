"""What differs on Windows, as far as another system can act it out."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from highwater.files import write_whole
from highwater.terminal.plain import console
from tests.support.terminal import environment

WITHOUT_POSIX = """
import asyncio, os, signal, sys, types

import highwater.terminal.hangup
from highwater.cli import main


def missing(*_):
    raise NotImplementedError


highwater.terminal.hangup.sys = types.SimpleNamespace(platform="win32")
asyncio.SelectorEventLoop.add_signal_handler = missing
sys.modules.update(dict.fromkeys(["fcntl", "resource", "uvloop", "termios", "pwd", "grp"]))
for name in "SIGHUP", "SIGPIPE", "SIGKILL", "pthread_sigmask":
    delattr(signal, name)
for name in "fork", "fchmod", "sched_getaffinity":
    vars(os).pop(name, None)
main(sys.argv[1:])
"""


async def test_a_game_is_played_with_no_posix_calls_and_a_narrow_console(live_server, tmp_path):
    arguments = ["play", "solo", "--name", "世界", "--server", live_server.url]
    played = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, "-c", WITHOUT_POSIX, *arguments, "--save", tmp_path / "save.txt"],
        input="/say Zoë 世界\r\n/resign\r\n".encode(),
        env=environment(tmp_path) | {"PYTHONIOENCODING": "cp437"},
        capture_output=True,
        timeout=90,
    )
    assert played.returncode == 0, played.stderr
    assert "Zoë ??" in played.stdout.decode("cp437")
    assert (tmp_path / "save.txt").stat().st_size > 0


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
