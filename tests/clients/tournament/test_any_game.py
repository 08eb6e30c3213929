"""Offline tournaments of games from other packages, and the state file of the first release."""

import contextlib
import csv
import gzip
import json
import sqlite3
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from highwater.cli import main
from highwater.tools.tournament.state_file import open_state_file
from highwater_protocol.errors import Refusal
from tests.support.bots import doing, write_bot
from tests.support.browser import assert_accessible, chromium

VERSION_1 = Path(__file__).parents[2] / "released/fixtures/v1/class/results/tournament.db.gz"
REVEALED = """async () => {
    const { unpackReplays } = await import("browser/room/embedded.js");
    const [packed] = JSON.parse(document.getElementById("replays").textContent);
    return (await unpackReplays(packed))[0].state.revealed;
}"""


@pytest.fixture
def play(folder):
    def invoke(*arguments):
        command = ["tournament", "run", str(folder), "--json", "--jobs=1", *arguments]
        done = CliRunner().invoke(main, command, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        with (folder / "results/games.csv").open(encoding="utf-8-sig") as file:
            return json.loads(done.stdout), list(csv.DictReader(file))

    return invoke


async def test_a_table_of_three_is_shown_in_the_packages_own_view(light_cycles, folder, play):
    write_bot(folder, doing("raise ValueError"), "broken")
    result, games = play("--game=cycles", "--set=players=3", "--set=rows=10")
    last = result["standings"][-1]
    assert (last["name"], last["points"], last["forfeits"]) == ("broken", 0, 3)
    assert sum(row["points"] for row in result["standings"]) == 9
    assert {game["seat_0"] for game in games} == {"one", "two", "broken"}
    assert all(
        game[f"rank_{n}"] == "3"
        for game in games
        for n in range(3)
        if game[f"seat_{n}"] == "broken"
    )
    async with chromium() as open_page:
        page = await open_page((folder / "results/report.html").as_uri())
        await expect(page.locator("#picture canvas")).to_be_visible()
        await expect(page.locator("#matches button")).to_have_count(3)
        await expect(page.locator("#seats bdi")).to_have_count(3)
        await assert_accessible(page)


async def test_a_bot_plays_a_whole_team_and_the_report_shows_every_hand(
    outside_games, folder, play
):
    result, games = play("--game=auction", "--set=seats=4", "--set=pairs=true")
    assert (result["game"], result["games"]) == ("auction", 2)
    assert [(int(game["score_0"]) + int(game["score_1"]), game["moves"]) for game in games] == [
        (4, "16")
    ] * 2
    assert games[0]["board_seed"] != games[1]["board_seed"]
    async with chromium() as open_page:
        page = await open_page((folder / "results/report.html").as_uri())
        hands = [own["hand"] for own in await page.evaluate(REVEALED)]
        assert [len(hand) for hand in hands] == [4] * 4
        await page.locator("#matches button").first.click()
        for hand in hands:
            await expect(page.locator("#picture")).to_contain_text(hand[0])


def stored(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        [(version,)] = connection.execute("PRAGMA user_version")
        return version, [
            json.loads(text) for (text,) in connection.execute("SELECT * FROM matches")
        ]


def test_version_1_is_migrated_with_its_results_and_moves(tmp_path):
    (path := tmp_path / "tournament.db").write_bytes(gzip.decompress(VERSION_1.read_bytes()))
    version, old = stored(path)
    with open_state_file(tmp_path) as state_file:
        assert state_file.setup().game == "pacman-duel"
        new = [game for record in state_file.matches() for game in record.games]
    assert (version, stored(path)[0], len(new)) == (1, 2, 4)
    for before, after in zip((game for match in old for game in match["games"]), new, strict=True):
        assert (before["winner"], before["scores"]) == (after.result().winner, after.scores)
        assert (len(before["moves"]), before["ending"]) == (sum(after.moves), after.ending)
        assert [f and f["message"] for f in before["faults"]] == [
            f and f.message for f in after.faults
        ]


def test_a_damaged_version_1_is_refused_and_left_as_it_was(tmp_path):
    (path := tmp_path / "tournament.db").write_bytes(gzip.decompress(VERSION_1.read_bytes()))
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "UPDATE matches SET json = json_set(json, '$.games[0].moves', 'x') WHERE rowid = 2"
        )
    before = stored(path)
    with pytest.raises(Refusal, match="cannot use"), open_state_file(tmp_path):
        pass
    assert stored(path) == before
