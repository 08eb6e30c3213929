"""A file from a later release is refused in plain words, and left as it is.

The databases, saves, replays and tournaments have this test beside their readers' other tests.
"""

import json

import pytest

from highwater import Refusal
from highwater.cli.serve.admin_file import AdminAccess, keeping_admin_file, read_admin_file
from highwater.cli.serve.config import Config, ConfigErrors
from highwater.client.keyring import Keyring, Ticket
from highwater.runner.sources import _read_manifest
from highwater_protocol.codec import unpack


def make_newer(path):
    fields = json.loads(path.read_text())
    assert fields["version"] == 1
    path.write_text(json.dumps(fields | {"version": 2}))
    return path.read_bytes()


@pytest.mark.parametrize(
    "write",
    [
        lambda keyring: keyring.remember("key", "secret"),
        lambda keyring: keyring.keep(Ticket("local", "BCD234", "pet", 0, "secret")),
    ],
    ids=["setting", "ticket"],
)
def test_a_newer_file_in_the_config_folder_is_not_written_over(tmp_path, write):
    write(Keyring(tmp_path))
    (path,) = tmp_path.rglob("*.json")
    newer = make_newer(path)
    with pytest.raises(Refusal, match="newer Highwater"):
        write(Keyring(tmp_path))
    assert path.read_bytes() == newer


def test_a_newer_servers_pass_is_refused(tmp_path):
    with keeping_admin_file(tmp_path, AdminAccess("http://127.0.0.1:8717", "secret")):
        assert read_admin_file(tmp_path).token == "secret"
        make_newer(tmp_path / "admin.json")
        with pytest.raises(Refusal, match="newer Highwater"):
            read_admin_file(tmp_path)


def test_a_newer_settings_file_is_refused_for_its_version_alone(tmp_path):
    (path := tmp_path / "server.toml").write_text("version = 2\nlater = true\n")
    with pytest.raises(ConfigErrors, match=r"line 1: this file has version 2, .* reads version 1$"):
        Config({"config": str(path)}, {})


def test_a_newer_bot_toml_is_refused_for_its_version_alone(tmp_path):
    (path := tmp_path / "bot.toml").write_text('version = 1\nrun = "./bot"\n')
    assert _read_manifest(path).command[-1] == "./bot"
    path.write_text("version = 2\nlater = true\n")
    with pytest.raises(Refusal, match="version 2, and this Highwater reads 1"):
        _read_manifest(path)


async def test_a_newer_record_of_the_arena_stops_the_server(server, wire, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("highwater_server.arena.documents._VERSION", 2)
        assert (await wire.post("/v1/accounts", {"name": "north"})).status == 201
        await server.stop()
    with pytest.raises(Refusal, match="newer Highwater"):
        await server.start()


async def test_an_ordinary_room_has_no_field_that_a_node_of_the_first_release_refuses(server, wire):
    for made in (await wire.create(), await wire.create("pet")):
        stored = await server.hub.store.room(made["id"])
        text = repr([unpack(stored.origin)["setup"], unpack(stored.snapshot)["progress"]])
        later = ("owned", "per_seat", "teams", "open_viewing", "organiser", "left", "carried_ms")
        assert [field for field in later if f"'{field}'" in text] == []
