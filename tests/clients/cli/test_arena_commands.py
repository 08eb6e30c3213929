import asyncio
import json
import os
import re
import sys

import pytest

from highwater import ArenaClient
from tests.support.servers import LocalServer


@pytest.fixture
async def run(tmp_path):
    """Runs `highwater` as one of several people, each with a machine of their own."""

    async def run(person, *arguments, status=0, typed=b""):
        own = {"HIGHWATER_CONFIG_DIR": str(tmp_path / person), "HIGHWATER_SERVER": server.url}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "highwater", *arguments),
            env=os.environ | own,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        try:
            output = (await process.communicate(typed))[0].decode()
        finally:
            if process.returncode is None:
                process.kill()
        assert process.returncode == status, output
        return output

    async with LocalServer(tmp_path / "data", class_code="tide", channel=False) as server:
        run.server = server
        yield run


async def test_an_account_moves_to_another_machine_by_its_key(run):
    assert "--class-code" in await run("home", "login", "Zoë", status=1)
    key = re.search(r"hw_key_\S+", await run("home", "login", "Zoë", "--class-code", "tide"))[0]
    assert "as Zoë" in await run("school", "login", "--key", key, "--new-key")
    assert "sign in again" in await run("home", "login", status=1)
    assert "is revoked" in await run("school", "login", "--revoke", typed=b"y\n")


async def test_a_teacher_hosts_a_tournament_that_two_bots_dial_in_to(run):
    await run("teacher", "login", "teacher", "--class-code", "tide")
    hosted = await run("teacher", "tournament", "host", "Cup", "--set=rows=6", "--set=cols=6")
    link = re.search(r"http\S+", hosted)[0]
    bots = asyncio.gather(
        *(
            run("teacher", "bot", b, "--tournament", link, "--class-code=tide")
            for b in ("random", "greedy")
        )
    )
    while (
        len(run.server.services.arena.tournaments.find(link[-6:]).entrants) < 2 and not bots.done()
    ):
        await asyncio.wait([bots], timeout=0.05)
    assert "round 1 of 1" in await run("teacher", "tournament", "start", link)
    outputs = "".join(await bots)
    standings = json.loads(await run("lab", "tournament", "show", link, "--json"))["standings"]
    assert [f"{r['name']} is placed {r['rank']} of 2" in outputs for r in standings] == [True] * 2
    assert {row["name"] for row in standings} == {"random", "greedy"}
    assert "teacher organises this tournament" in outputs


async def test_bots_on_the_ladder_play_as_whoever_is_signed_in_or_as_themselves(run):
    await run("home", "login", "student", "--class-code", "tide")
    ladder = ("bot", "greedy", "--ladder", "--games=2", "--class-code=tide")
    student, own = await asyncio.gather(run("home", *ladder), run("lab", *ladder))
    assert "student has seat 0" in student
    assert "student has seat 1" in student
    assert "greedy is rated" in own


async def test_bots_on_another_games_ladder_print_their_new_ratings(outside_games, run):
    common = ("bot", "random", "--ladder", "--games=1", "--class-code=tide")
    assert "not played in turns" in await run("a", *common, "--game=pet", status=2)
    said = await asyncio.gather(*(run(n, *common, "--game=auction", f"--name={n}") for n in "abc"))
    async with ArenaClient(run.server.url) as client:
        players = (await client.leaderboard(game="auction")).players
    for player, output in zip(sorted(players, key=lambda each: each.name), said, strict=True):
        assert f"is rated {player.rating} ± {player.uncertainty}." in output
        assert player.uncertainty < 500


async def test_a_bot_for_another_game_is_told_before_it_loses_a_rated_one(run, tmp_path):
    (bot := tmp_path / "team.py").write_text("def move(bot, state): return bot.position")
    said = await run("home", "bot", str(bot), "--ladder", "--class-code=tide", status=1)
    assert "plays pacman-capture" in said
    assert not run.server.services.arena.accounts.stored
