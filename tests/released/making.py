"""Making a set of the files that users keep, with the product itself."""

import asyncio
import gzip
import json
import re
import shutil
import socket
import sys
import tempfile
from pathlib import Path
from unittest import mock

from click.testing import CliRunner

from highwater.cli import main
from highwater.client.keyring import Keyring
from highwater.tools.grade.state_file import StateFile
from highwater.tools.tournament import run as tournament_run
from highwater_games import registry
from tests.released import stored_server
from tests.support.admin import run_admin
from tests.support.browser import chromium
from tests.support.services import Postgres
from tests.support.terminal import run_command

FIXTURES = Path(__file__).with_name("fixtures")
SAVES = {"duel": "pacman-duel", "solo": "pacman-solo", "arcade": "pacman-arcade"}
TOURNAMENT = (
    "--set=rows=6",
    "--set=cols=6",
    "--seed=1",
    "--bank-s=100",
    "--load-s=100",
    "--jobs=1",
)
MATCH = ("random", *TOURNAMENT[:4], "--jobs=1", "--games=2")
GRADING = (*TOURNAMENT, "--against=random", "--games=2")

_COMPRESSED = (".sqlite3", ".db", ".sql")
_BOTS = {"first": "turn.legal[0]", "last": "turn.legal[-1]", "lost": '"nowhere"'}
_NOTING = "def move(turn):\n    turn.note('the first way')\n    return turn.legal[0]\n"
_PROGRAM = r"""while read -r line; do
    printf '%s\n' "$line" | sed -n 's/.*"legal": *\[\("[a-z]*"\).*/{"action": \1}/p'
done
"""
_SETTINGS = """\
version = 1
data = "rooms"
host = "127.0.0.1"
port = 9000
public_url = "https://games.example.org/play"
allow_origin = ["https://example.org"]
trusted_proxy = ["10.0.0.0/8"]
admin_token = "the-admin-of-this-test"
class_code = "spring"
creator = ["The class"]
no_channel = true
survive-power-loss = true
log_format = "json"

[limits]
chat_length = 200
"""


def make_fixtures(target):
    sys.path.append(str(FIXTURES.parents[1] / "support/outside"))
    registry._entry_points.cache_clear()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "set")
        expected = asyncio.run(_make_server(folder))
        _make_dump(folder)
        _make_config(folder / "config")
        _make_tournament(folder / "class")
        _make_grading(folder)
        _make_replay_with_thoughts(folder)
        (folder / "server.toml").write_text(_SETTINGS)
        # What this release makes of the files is what every later one must.
        trial = shutil.copytree(folder, Path(scratch, "trial"))
        expected |= asyncio.run(_try_out(trial, expected["held"]))
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in expected.items())
        (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
        _pack(folder, target)


def unpack(source, target):
    for path in source.rglob("*"):
        if path.is_file():
            copy, content = target / path.relative_to(source), path.read_bytes()
            if path.suffix == ".gz":
                copy, content = copy.with_suffix(""), gzip.decompress(content)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def resume_tournament(folder):
    done = run_command(folder, "tournament", "run", folder / "class", *TOURNAMENT, "--json")
    assert "Resuming after 2 of 3" in done.stderr, done.stderr
    return json.loads(done.stdout)["standings"]


def grade_again(folder):
    """The bots are as they were, so every game must come from `grades.db`."""
    with mock.patch.object(StateFile, "add", side_effect=AssertionError("played again")):
        command = ["grade", str(folder / "graded"), *GRADING, "--json"]
        done = CliRunner().invoke(main, command, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["bots"]


async def load_save(wire, folder, name):
    board = (folder / f"{name}.save.txt").read_text("utf-8")
    made = await wire.create(SAVES[name], name="left", options={"board": board})
    assert made["warnings"] == []
    return made, (await wire.state(made["id"]))["game"]


def _pack(folder, target):
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    traces = (folder.parent, Path.home(), FIXTURES.parents[2], socket.gethostname())
    for path, content in files.items():
        for trace in traces:
            found = re.search(rb"(?<![\w-])%s\b" % re.escape(str(trace).encode()), content)
            assert not found or len(str(trace)) < 5, f"{path.name} names this machine: {trace}"
    for path, content in files.items():
        copy = target / path.relative_to(folder)
        if path.suffix in _COMPRESSED:
            copy, content = copy.with_name(f"{copy.name}.gz"), gzip.compress(content, mtime=0)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)


async def _make_server(folder):
    async with stored_server.serving(folder / "data", channel=True) as (server, wire):
        held = await stored_server.fill(server, wire)
        seen = await stored_server.read_everything(wire, held)
        downloads = {f"{name}.save.txt": (name, "board") for name in SAVES}
        downloads["replay.jsonl"] = ("finished", "replay")
        downloads["secrets.jsonl"] = ("revealed", "replay?seat=all")
        for file, (name, route) in downloads.items():
            reply = await wire.get(f"/v1/rooms/{held['rooms'][name]['id']}/{route}")
            (folder / file).write_bytes(reply.body)
        # Unlike a stopped server's file, this has moves that no snapshot covers, as after a crash.
        done = await run_admin("backup", folder / "backup.sqlite3", server=server)
        assert done.exit_code == 0, done.output
        await _make_browser_storage(folder, server, held["rooms"]["duel"], seen["duel"]["state"])
    return {"held": held, **{f"seen {name}": value for name, value in seen.items()}}


async def _make_browser_storage(folder, server, room, state):
    """That of whoever has the turn."""
    keep = "async ([id, token]) => (await import('./static/kit/storage.js')).hold(id, {token})"
    async with chromium() as open_page:
        page = await open_page(f"{server.url}/replay")
        await page.evaluate(keep, [room["id"], room["tokens"][state["turn"]]])
        kept = await page.evaluate("({...localStorage})")
    (folder / "local_storage.json").write_text(json.dumps(kept, indent=1) + "\n")


async def _try_out(folder, held):
    async with stored_server.serving(folder / "data") as (server, wire):
        played = await stored_server.play_on(server, wire, held)
        loaded = {name: (await load_save(wire, folder, name))[1] for name in SAVES}
    return {
        **{f"played {name}": state for name, state in played.items()},
        **{f"loaded {name}": view for name, view in loaded.items()},
        "standings": resume_tournament(folder),
        "grades": grade_again(folder),
    }


def _make_dump(folder):
    with Postgres() as postgres:
        url = postgres.new_database()
        done = asyncio.run(run_admin("restore", folder / "backup.sqlite3", "--database", url))
        assert done.exit_code == 0, done.output
        dump = postgres._client("pg_dump", "--inserts", "--no-owner", url.rpartition("/")[2])
        dump.check_returncode()
    # Comments and psql's own commands would tie it to the PostgreSQL that made it.
    kept = [line for line in dump.stdout.splitlines() if line and line[:1] not in (b"-", b"\\")]
    kept = [line for line in kept if not line.startswith(b"SET ")]
    (folder / "postgres.sql").write_bytes(b"\n".join(kept) + b"\n")


def _make_config(folder):
    Keyring(folder).remember("name", "keeper")
    for arguments in (("pet", "--set=name=Pebble"), ("login", "keeper")):
        done = run_command(folder, *arguments)
        assert done.returncode == 0, done.stderr
    (folder / "local" / "address").unlink(missing_ok=True)  # a port that nobody listens on now


def _make_tournament(folder):
    folder.mkdir()
    for name, move in _BOTS.items():
        (folder / f"{name}.py").write_text(f"def move(turn):\n    return {move}\n")
    play_match, tables = tournament_run.play_match, []

    def play_two_matches(table):
        tables.append(table)
        if len(tables) > 2:
            raise KeyboardInterrupt
        return play_match(table)

    with mock.patch.object(tournament_run, "play_match", play_two_matches):
        done = CliRunner().invoke(main, ["tournament", "run", str(folder), *TOURNAMENT])
    assert "Stopped after 2" in done.output, done.output
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)


def _make_grading(folder):
    """Of a Python bot, and of a program that speaks the bots' protocol."""
    (graded := folder / "graded").mkdir()
    shutil.copy(folder / "class/first.py", graded)
    (graded / "program").mkdir()
    (graded / "program/bot.toml").write_text('version = 1\nrun = "sh bot.sh"\n')
    (graded / "program/bot.sh").write_text(_PROGRAM)
    done = run_command(folder, "grade", graded, *GRADING)
    assert done.returncode == 0, done.stderr
    kept = (graded / "grades/grades.db").read_bytes()
    shutil.rmtree(graded / "grades")  # its pages are written again each time
    (graded / "grades").mkdir()
    (graded / "grades/grades.db").write_bytes(kept)


def _make_replay_with_thoughts(folder):
    with tempfile.TemporaryDirectory() as scratch:
        (bot := Path(scratch, "noting.py")).write_text(_NOTING)
        done = run_command(folder, "match", bot, *MATCH, "--replays", scratch)
        assert done.returncode == 0, done.stderr
        shutil.copy(min(Path(scratch).glob("*.jsonl")), folder / "thoughts.jsonl")
