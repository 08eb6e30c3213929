"""Three machines, as network namespaces of the test's own with no way out of them."""

import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import lacking, program
from tests.support.servers import server_process

PLAYER = [sys.executable, str(Path(__file__).with_name("lan_player.py"))]
SERVER_ADDRESS = "10.87.17.1"


@pytest.fixture
def machines():
    """A command prefix for each of a server and two players, who share a bridge."""
    ip = program("ip")
    hub, *players = names = [f"highwater-{os.getpid()}-{number}" for number in range(3)]

    def run(words):
        subprocess.run([ip, *words.split()], check=True, capture_output=True)

    with contextlib.ExitStack() as undo:
        for name in names:
            try:
                run(f"netns add {name}")
            except subprocess.CalledProcessError:
                lacking("making network namespaces needs root")
            undo.callback(run, f"netns delete {name}")
            run(f"-n {name} link set lo up")
        run(f"-n {hub} link add lan up type bridge")
        run(f"-n {hub} address add {SERVER_ADDRESS}/24 dev lan")
        for number, name in enumerate(players, 2):
            run(f"-n {hub} link add port{number} type veth peer name eth0 netns {name}")
            run(f"-n {hub} link set port{number} master lan up")
            run(f"-n {name} address add 10.87.17.{number}/24 dev eth0")
            run(f"-n {name} link set eth0 up")
        yield [[ip, "netns", "exec", name] for name in names]


def test_two_machines_play_a_duel_on_a_third(machines, tmp_path):
    on_server, on_first, on_second = machines
    with server_process(tmp_path, "--lan", prefix=on_server) as server:
        address = re.search(r"From other machines: (\S+)", server.banner)[1]
        assert address.startswith(f"http://{SERVER_ADDRESS}:")
        assert "▄" in server.banner  # the QR code
        with subprocess.Popen([*on_first, *PLAYER, address], stdout=subprocess.PIPE) as host:
            link = host.stdout.readline().decode().strip()
            assert link.startswith(f"{address}/r/")
            seen_by_guest = json.loads(subprocess.check_output([*on_second, *PLAYER, link]))
            seen_by_host = json.loads(host.stdout.read())
    assert seen_by_host == seen_by_guest
    assert seen_by_host["result"]["reason"] in ("board_covered", "stalled")
    assert min(seen_by_host["result"]["scores"]) > 0
