"""The terminal commands as programs. In a pipe they are in plain mode."""

import asyncio
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from highwater import Client
from highwater.cli import main
from highwater.client.keyring import Keyring
from tests.support.terminal import CORRIDOR, RING, environment, run_command


@pytest.fixture
def run(tmp_path):
    async def run(*arguments, typed=""):
        done = await asyncio.to_thread(run_command, tmp_path / "config", *arguments, typed=typed)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def corridor(tmp_path):
    path = tmp_path / "corridor.txt"
    path.write_text(CORRIDOR)
    return path


async def test_the_menu_needs_no_server_and_comes_back_after_a_game(run, corridor, tmp_path):
    log, replay = tmp_path / "game.log", tmp_path / "game.jsonl"
    typed = f"7\n\n1\nup\nsideways\nd\r\nright\nl\n/replay {replay}\nRIGHT\n3\n"
    done = await run("play", "--board", corridor, "--log", log, typed=typed)
    assert done.returncode == 0
    assert done.stdout.count("1. Single player\n2. Two players\n3. Exit\n") == 4
    for line in ['"7" is not on the menu', "up is blocked", "X * * P + + X", "You win!"]:
        assert line in done.stdout
    assert "\x1b" not in done.stdout
    assert log.read_text().count("right") == 4

    replayed = await run("replay", replay)
    assert "X * * * P + X" in replayed.stdout


async def test_a_saved_duel_continues(run, tmp_path):
    board, save = tmp_path / "ring.txt", tmp_path / "save.txt"
    board.write_text(RING)
    await run("play", "--board", board, "--save", save, typed="2\nd\nleft\nd\n")
    done = await run("play", "duel", "--board", save, "--one-keyboard", "--name", "left")
    for line in ["* * P + +", "P left at (0, 2), score 200", "Player 2 to move"]:
        assert line in done.stdout


async def test_a_seed_repeats_a_board(run):
    arguments = ("play", "solo", "--seed", "4", "--set", "rows=6", "--set", "cols=8")
    first, second = [(await run(*arguments)).stdout.splitlines()[1:] for _ in range(2)]
    assert first == second
    assert sum(len(line) == 15 and "+" in line for line in first) == 6


async def test_joining_coming_back_and_watching(run, server):
    async with Client(server.url) as client:
        made = await client.create_room("pacman-duel", options={"board": RING}, password="word")
        refused = await run("join", made.url)
        assert (refused.returncode, "password" in refused.stderr) == (1, True)

        joining = asyncio.create_task(
            run("join", made.url, "--name", "[/]", "--password", "word", typed="/say hi\nd\n")
        )
        async with client.connect(made.id) as live:
            await live.wait_for(lambda state: state["seats"][0])
            taken = await client.join(made.id, "right", password="word")
            assert "[/]: hi" in (await joining).stdout
        async with client.connect(made.id, taken.token) as right:
            await right.act("left")
        back = await run("--server", server.url, "join", made.url, typed="/resign\n")
        assert "You lose." in back.stdout
    watched = await run("watch", made.id.lower(), "--server", server.url)
    assert "right wins! [/] resigned." in watched.stdout


async def test_a_script_plays_again(run, corridor):
    win = "right\n" * 4
    done = await run("play", "solo", "--board", corridor, typed=f"{win}/rematch\n{win}")
    assert (done.returncode, done.stdout.count("You win!")) == (0, 2)


@pytest.mark.parametrize("form", ["code", "url"])
async def test_joining_with_a_transfer_takes_the_seat_and_the_hosts_rights(
    run, server, tmp_path, form
):
    async with Client(server.url) as client:
        made = await client.create_room("pet", name="owner")
        moving = getattr(await client.transfer(made.id, made.token), form)
        named = ["--server", server.url] if form == "code" else []
        assert "Buy food" in (await run("join", moving, *named)).stdout
        again = await run("join", moving, *named)
        assert (again.returncode, "code" in again.stderr) == (1, True)
        [ticket] = Keyring(tmp_path / "config").tickets(client.server)
        await client.delete_room(made.id, ticket.host_token)


async def test_an_expired_link_gives_one_sentence(run, server):
    done = await run("join", f"{server.url}/r/222222")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "room" in done.stderr


async def test_an_unreachable_server_gives_a_suggestion(run, server):
    await server.stop()
    done = await run("play", "--server", server.url)
    assert done.returncode == 1
    assert "highwater serve" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        (["play", "chess"], 2, "pacman-duel"),
        (["play", "solo", "--set", "row=3"], 2, 'did you mean "rows"'),
        (["play", "solo", "--one-keyboard"], 2, "no seat for an opponent"),
        (["play", "--save", "no/such/folder"], 2, "there is no folder"),
        (["play", "solo", "--set", "rows=1e999"], 2, "rows: numbers must be finite"),
        (["play", "solo", "--board", __file__], 1, "board: "),
        (["join", "not a room"], 2, "neither an invite link nor"),
        (["replay", __file__], 1, "line 1: this is not a replay"),
    ],
)
def test_a_mistake_is_explained(tmp_path, arguments, code, reason):
    done = CliRunner().invoke(main, arguments, env=environment(tmp_path), catch_exceptions=False)
    assert done.exit_code == code
    assert reason in done.stderr


async def test_the_plain_home_lists_games_and_rooms(run, server):
    async with Client(server.url) as client:
        made = await client.create_room("pacman-duel", name="left")
        async with client.connect(made.id, made.token):
            done = await run("--server", server.url)
    assert "pacman-arcade: " in done.stdout
    assert f"{made.id} pacman-duel, join: left" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_closing_the_terminal_saves_and_ends_the_process(tmp_path):
    save, (outer, inner) = tmp_path / "save.txt", os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "highwater", "play", "arcade", "--save", save],
        stdin=inner,
        stdout=inner,
        stderr=inner,
        env=environment(tmp_path) | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"},
    ) as process:
        try:
            os.close(inner)
            seen = b""
            while b"Ready!" not in seen:
                seen += os.read(outer, 65536)
            os.close(outer)
            process.send_signal(signal.SIGHUP)
            process.wait(30)
        finally:
            process.kill()
    assert save.exists()


def test_help_imports_neither_the_network_nor_the_screen(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "highwater", "--help"]
    done = subprocess.run(
        command, env=environment(tmp_path), capture_output=True, text=True, check=True
    )
    assert "replay" in done.stdout
    for heavy in ("aiohttp", "textual", "cattrs", "highwater_server"):
        assert heavy not in done.stderr
