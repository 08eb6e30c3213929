import json
import stat
import subprocess
import sys

import pytest

from highwater.client.keyring import Keyring, Ticket
from highwater_protocol.errors import Refusal

SERVER = "http://127.0.0.1:1"
TICKET = Ticket(SERVER, "ABCDEF", "pet", 0, "seat-secret", "host-secret")


@pytest.fixture
def keyring(tmp_path):
    return Keyring(tmp_path / "config")


def test_tickets_are_told_apart_by_server_room_holder_and_seat(keyring):
    others = [
        Ticket("local", "ABCDEF", "pet", 0, "a"),
        Ticket(SERVER, "ABCDEF", "pet", 0, "b", holder="bot"),
        Ticket(SERVER, "ABCDEF", "pet", 1, "c"),
        Ticket(SERVER, "../../x", "pacman-duel", 0, "d"),
    ]
    for ticket in [TICKET, *others, TICKET]:
        keyring.keep(ticket)
    assert set(keyring.tickets(SERVER, room="abcdef")) == {TICKET, others[2]}
    assert keyring.tickets(SERVER, holder="bot") == [others[1]]
    assert keyring.tickets(SERVER, game="pacman-duel") == [others[3]]
    keyring.forget(TICKET)
    keyring.forget(TICKET)
    assert set(keyring.tickets(SERVER)) == set(others[2:])
    assert "secret" not in repr(TICKET)


@pytest.mark.skipif(sys.platform == "win32", reason="the profile folder is private instead")
def test_nobody_else_can_read_it(keyring):
    keyring.keep(TICKET)
    keyring.remember("name", "left")
    paths = [keyring.folder, *keyring.folder.rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o700, 0o600}


@pytest.mark.parametrize("content", ["", "{", "[]", '{"version": 1}', '{"version": 2, "room": 1}'])
def test_a_damaged_or_newer_file_is_skipped_and_left_alone(keyring, content):
    keyring.keep(TICKET)
    [path] = keyring.folder.rglob("*.json")
    assert json.loads(path.read_text())["version"] == 1
    path.write_text(content)
    other = Ticket(SERVER, "OTHER", "pet", 0, "a")
    keyring.keep(other)
    assert keyring.tickets(SERVER) == [other]
    assert path.read_text() == content


def test_settings_fall_back_to_their_default(keyring):
    assert keyring.setting("name", "nobody") == "nobody"
    keyring.remember("name", 7)
    assert keyring.setting("name", "nobody") == "nobody"
    keyring.remember("name", "左")
    assert keyring.setting("name", "nobody") == "左"


def test_two_processes_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HIGHWATER_CONFIG_DIR", str(tmp_path))
    program = (
        "import sys; from highwater.client.keyring import Keyring, Ticket\n"
        "for n in range(25):\n"
        "    Keyring().keep(Ticket('local', f'{sys.argv[1]}{n}', 'pet'))\n"
        "    Keyring().remember('name', sys.argv[1])\n"
        "    assert Keyring().setting('name') in 'ab'"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(Keyring().tickets("local")) == 50


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    keyring = Keyring(tmp_path / "file" / "config")
    assert keyring.tickets(SERVER) == []
    with pytest.raises(Refusal, match="HIGHWATER_CONFIG_DIR"):
        keyring.keep(TICKET)
