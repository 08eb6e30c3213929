"""What a game's author is given beside the checks: the fixture, and a server to embed."""

import subprocess
import sys

import pytest

from highwater import Client, Refusal, run_server
from tests.support.bots import highwater


@pytest.mark.parametrize(
    ("name", "status", "complaint"),
    [
        ("../up", 2, "NAME must be"),
        ("Tug Of War", 2, "NAME must be"),
        ("games", 1, "is taken"),
        ("mine", 1, "cannot make mine: File exists"),
    ],
)
def test_a_name_that_cannot_work_is_refused_and_nothing_is_written(
    name, status, complaint, tmp_path
):
    (tmp_path / "mine").mkdir()
    said = highwater("new-game", name, cwd=tmp_path)
    assert (said.returncode, complaint in said.stderr) == (status, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["mine"]


def test_the_plugin_imports_nothing_that_other_projects_would_wait_for():
    script = (
        "import sys, pytest; before = set(sys.modules); import highwater.testing.plugin;"
        "print(*sorted(set(sys.modules) - before))"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert imported == ["highwater", "highwater.testing", "highwater.testing.plugin"]


async def test_the_fixtures_time_stands_still_until_it_is_moved_and_outlasts_a_restart(
    highwater_server,
):
    async with Client(highwater_server.url) as client:
        room = await client.create_room("milhouse", pace={"steps_per_s": 10})
        async with client.connect(room.id) as live:
            assert live.state["game"]["step"] == 0
            highwater_server.advance(550)
            assert (await client.room(room.id)).state["game"]["step"] == 5
    highwater_server.restart()
    async with Client(highwater_server.url) as client:
        assert (await client.room(room.id)).state["game"]["step"] == 5


async def test_a_server_runs_inside_a_program_and_keeps_its_rooms_in_a_folder(tmp_path):
    async with run_server(str(tmp_path)) as url, Client(url) as client:
        room = await client.create_room("pacman-duel", name="Ann")
        with pytest.raises(Refusal, match="already in use"):
            async with run_server(port=int(url.rpartition(":")[2])):
                pass
    async with run_server(tmp_path) as url, Client(url) as client:
        assert (await client.room(room.id)).state["seats"][0]["name"] == "Ann"
