"""`highwater pet`, as a program."""

import re
import subprocess
import sys

from highwater.client.keyring import Keyring
from tests.support.servers import server_process
from tests.support.terminal import environment, run_command


def come_back(folder, typed=""):
    """With no server named. Having a pet, the command asks only the servers that hold one."""
    variables = environment(folder)
    del variables["HIGHWATER_SERVER"]
    command = [sys.executable, "-m", "highwater", "pet"]
    return subprocess.run(
        command, input=typed, env=variables, capture_output=True, encoding="utf-8", timeout=90
    )


def test_a_pet_kept_without_a_server_survives_and_is_woken_on_quitting(tmp_path):
    first = run_command(tmp_path, "pet", "--set", "name=1999", typed="1\n1\n2\n2\n1\n")
    assert first.returncode == 0, first.stderr
    for line in ("needs 30 cash; you have 0", "1. Cancel", "your pet dies", "2. Wake up"):
        assert line in first.stdout
    (before,) = Keyring(tmp_path).tickets("local")
    assert run_command(tmp_path, "pet", "--replace-tokens").returncode == 0
    assert Keyring(tmp_path).tickets("local")[0].token != before.token
    second = come_back(tmp_path, "diary\nbye\n1\n")
    assert "1999 is happy. Life 100, fullness 80" in second.stdout
    assert "1999 woke up" in second.stdout
    assert "Biscuit" not in second.stdout  # the unknown line left, before the 1 was read


def test_a_pet_moves_by_link_and_is_found_again_with_nothing_to_remember(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    with server_process(tmp_path / "data") as server:
        adopted = run_command(old, "pet", "--server", server.url, typed="move\n")
        link = re.search(r"\S+#move=\S+", adopted.stdout)[0]
        assert "1. Buy food" in run_command(new, "pet", link).stdout
        again = run_command(old, "pet", link)
        assert (again.returncode, "used" in again.stderr) == (1, True)
        assert "Pip is happy" in come_back(new).stdout
    down = come_back(new)
    assert (down.returncode, down.stdout) == (1, "")
    assert "Your pet lives there" in down.stderr
