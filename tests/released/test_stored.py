"""What users stored under each release opens whole, and plays on."""

import json
import shutil
from pathlib import Path

import asyncpg
import attrs
import pytest
from aiohttp.test_utils import make_mocked_request
from playwright.async_api import expect

from highwater.cli.serve.config import Config
from highwater.client.keyring import Keyring
from highwater_protocol.replay import read_replay
from highwater_protocol.rest import NewRoom
from highwater_server.http.idempotency import secret_of
from highwater_server.store.postgres.store import PostgresStore
from tests.released import making, stored_server
from tests.released.facts import losses
from tests.support.admin import run_admin
from tests.support.browser import chromium
from tests.support.terminal import run_command


@pytest.fixture(params=sorted(path.name for path in making.FIXTURES.iterdir()))
def stored(request, tmp_path, outside_games):
    """A copy of one release's files."""
    making.unpack(making.FIXTURES / request.param, tmp_path)
    return tmp_path


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_text("utf-8"))


def assert_kept(expected, prefix, found):
    then = {key.removeprefix(prefix): expected[key] for key in expected if key.startswith(prefix)}
    assert then
    if lost := list(losses(then, found)):
        pytest.fail("\n".join(f"{prefix}{each.removeprefix('.')}" for each in lost), pytrace=False)


async def assert_whole_and_playable(data, expected, **settings):
    held = expected["held"]
    async with stored_server.serving(data, **settings) as (server, wire):
        assert_kept(expected, "seen ", await stored_server.read_everything(wire, held))
        assert_kept(expected, "played ", await stored_server.play_on(server, wire, held))
        await stored_server.use_the_rest(server, wire, held)


async def test_a_data_folder(stored, expected):
    await assert_whole_and_playable(stored / "data", expected)


async def test_a_backup(stored, expected):
    done = await run_admin("restore", stored / "backup.sqlite3", "--data", stored / "restored")
    assert done.exit_code == 0, done.output
    await assert_whole_and_playable(stored / "restored", expected)


async def test_a_postgresql_database(stored, expected, database):
    connection = await asyncpg.connect(database)
    await connection.execute((stored / "postgres.sql").read_text("utf-8"))
    await connection.close()
    store = await PostgresStore.open(database)  # with no cluster around it, time can stand still
    await assert_whole_and_playable(stored / "unused", expected, store=lambda: store)


def test_a_kept_reply_is_found_by_a_release_that_takes_more_fields():
    later = attrs.make_class("Later", {"more": attrs.field(default=0)}, (NewRoom,), frozen=True)
    request = make_mocked_request("POST", "/v1/rooms", {"Idempotency-Key": "only once"})
    then = secret_of(request, NewRoom("pet", name="left"))
    assert secret_of(request, later("pet", name="left")) == then
    assert secret_of(request, later("pet", name="left", more=1)) != then


@pytest.mark.parametrize("name", making.SAVES)
async def test_a_save(stored, expected, wire, name):
    made, view = await making.load_save(wire, stored, name)
    assert list(losses(expected[f"loaded {name}"], view)) == []
    path, tokens = f"/v1/rooms/{made['id']}", [made["token"]]
    if name == "duel":
        tokens.append((await wire.post(f"{path}/seats", {"name": "right"}))["token"])
    state = await wire.state(made["id"])
    body = {"action": (state["legal"] or ["left"])[0]}
    assert (await wire.post(f"{path}/actions", body, token=tokens[state["turn"] or 0]))["seq"]


def test_a_replay(stored, expected):
    replay, ended = read_replay((stored / "replay.jsonl").read_bytes()), expected["seen finished"]
    assert replay.state_at(len(replay.steps)) == ended["state"]
    assert ended["state"]["ending"] in run_command(stored, "replay", stored / "replay.jsonl").stdout
    if "later" in expected["held"]:
        replay = read_replay((stored / "secrets.jsonl").read_bytes())
        assert replay.state_at(len(replay.steps)) == expected["seen revealed for all"]["state"]
        assert all(seat["hand"] for seat in replay.state_at(3)["revealed"])
        steps = read_replay((stored / "thoughts.jsonl").read_bytes()).steps
        assert "the first way" in {each.note for step in steps for each in step.thoughts}


def test_a_config_folder_with_a_pet_and_an_account(stored):
    config = stored / "config"
    assert Keyring(config).setting("name") == "keeper"
    assert "Pebble" in run_command(config, "pet").stdout
    assert len(Keyring(config).tickets("local")) == 1  # it was found, and not adopted again
    assert "as keeper" in run_command(config, "login").stdout


async def test_a_browsers_storage(stored, expected):
    kept = json.loads((stored / "local_storage.json").read_text("utf-8"))
    async with stored_server.serving(stored / "data") as (server, _), chromium() as open_page:
        page = await open_page(f"{server.url}/replay")
        await page.evaluate("kept => { Object.assign(localStorage, kept) }", kept)
        await page.goto(f"{server.url}/r/{expected['held']['rooms']['duel']['id']}")
        await expect(page.locator(".status")).to_have_text("Your turn")


def test_a_stopped_tournament_and_a_grading(stored, expected):
    standings = making.resume_tournament(stored)
    for row in expected["standings"]:
        del row["fault"]  # a sentence
    assert list(losses(expected["standings"], standings)) == []
    if "grades" in expected:
        assert list(losses(expected["grades"], making.grade_again(stored))) == []
        played = run_command(stored, "match", stored / "graded/program", *making.MATCH, "--json")
        assert json.loads(played.stdout)["faults"] == [{}, {}], played.stderr


def test_a_settings_file(stored):
    config = Config({"config": str(stored / "server.toml")}, {})
    settings = config.settings()
    assert (settings.data, settings.port) == (Path(stored, "rooms"), 9000)
    assert settings.public_url == "https://games.example.org/play"
    assert settings.allow_origins == ("https://example.org",)
    assert settings.trusted_proxies == ("10.0.0.0/8",)
    assert (settings.admin_token, settings.class_code) == ("the-admin-of-this-test", "spring")
    assert (settings.channel, settings.survive_power_loss) == (False, True)
    assert (settings.creators, settings.limits.chat_length) == (("The class",), 200)
    assert config.get("log_format") == "json"


@pytest.mark.parametrize("stored", ["v1"], indirect=True)
def test_a_stopped_tournament_with_folders_and_zips_that_did_not_play(stored, expected):
    (stored / "class/late").mkdir()
    (stored / "class/late/bot.py").write_text("def move(turn): return turn.legal[0]")
    shutil.make_archive(stored / "class/later", "zip", stored / "class/late")
    names = [row["name"] for row in making.resume_tournament(stored)]
    assert names == [row["name"] for row in expected["standings"]]
