"""From one command to a rated bot, through a `kill -9` of a runner and of the server."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest

from highwater.client.league import LeagueClient
from highwater.runner.sandbox import why_no_sandbox
from tests.support.programs import lacking
from tests.support.servers import server_process

GAME = "auction"
"""Its games are short."""
BOT = """
import os, helper

def move(turn):
    turn.note(" ".join(name for name in os.environ if name.startswith("HIGHWATER")) or "no secret")
    return helper.first(turn.legal)
"""


async def eventually(read, within_s=90):
    deadline = time.monotonic() + within_s
    while not (found := await read()):
        assert time.monotonic() < deadline
        await asyncio.sleep(0.1)
    return found


def submit(url, tmp_path, *arguments):
    command = [sys.executable, "-m", "highwater", "submit", *arguments, "--server", url]
    variables = os.environ | {"HIGHWATER_CONFIG_DIR": str(tmp_path / "config")}
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)


async def test_a_bot_is_rated_through_kills_and_each_game_counts_once(outside_games, tmp_path):
    if problem := why_no_sandbox():
        lacking(problem)
    (folder := tmp_path / "mine").mkdir()
    (folder / "bot.py").write_text(BOT)
    (folder / "helper.py").write_text("def first(legal): return legal[0]")
    serve = (tmp_path / "data", "--runners", "1", "--no-channel")
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(server_process(*serve))
        ada = await stack.enter_async_context(LeagueClient(server.url))
        me = (await ada.register("ada")).player.id

        async def history(at_least=0):
            games = (await ada.player(me, game=GAME)).games
            return games if len(games) >= at_least else None

        await eventually(lambda: has_runner(ada))
        said = await asyncio.to_thread(
            submit, server.url, tmp_path, folder, "--game", GAME, "--key", ada.key
        )
        assert (said.returncode, "It works" in said.stdout) == (0, True), said.stderr
        before = await eventually(lambda: history(1))
        assert (await ada.notes(me, before[0].room)).thoughts[0]["note"] == "no secret"

        [runner] = psutil.Process(server.pid).children()
        started = runner.children(recursive=True)
        runner.kill()
        count = len(await history())
        seen = await eventually(lambda: history(count + 2))

        started += psutil.Process(server.pid).children(recursive=True)
        server.kill()
        server.wait()
        await eventually(lambda: asyncio.to_thread(all_ended, started))
        port = server.url.rpartition(":")[2]
        server = stack.enter_context(server_process(*serve, port=port))
        count = len(await history())
        await eventually(lambda: history(count + 1))

        profile = await ada.player(me, game=GAME)
        games, player = profile.games, profile.player
        assert games[-len(seen) :] == seen
        assert len({game.room for game in games}) == player.wins + player.draws + player.losses
        assert not {game.reason for game in games} & {"forfeit", "timeout"}
        server.terminate()
        assert server.wait() == 0


async def has_runner(client):
    return (await client.overview(GAME)).runners


def all_ended(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@pytest.mark.parametrize("command", [["runner"], ["serve", "--runners", "1", "--port", "0"]])
def test_without_a_sandbox_no_runner_starts(command, tmp_path):
    variables = os.environ | {"PATH": str(tmp_path), "HIGHWATER_DATA": str(tmp_path)}
    said = subprocess.run(
        [sys.executable, "-m", "highwater", *command],
        env=variables,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert said.returncode == 1
    assert "The sandbox needs" in said.stderr
    assert "--no-sandbox" in said.stderr
