import csv
import json
import re
import sys

import pytest
from playwright.async_api import expect

from highwater.runner.referee import Referee
from tests.support.bots import doing, write_bot
from tests.support.browser import PHONE, assert_accessible, chromium

MARKUP = "<img src=x onerror=alert(1)>$script &amp;"
LAST_POSITION = """async () => {
    const { unpackReplays } = await import("browser/room/embedded.js");
    const [packed] = JSON.parse(document.getElementById("replays").textContent);
    const recording = (await unpackReplays(packed))[1];
    recording.seek(recording.diffs.length);
    return recording.state.game;
}"""


async def test_replays_end_on_the_referees_scores_and_fetch_nothing(folder, run, monkeypatch):
    # A saved game with wrapping edges, cells already owned, and seat 1 to move.
    saved = Referee("pacman-duel", {"rows": 6, "cols": 6, "wrap": True}, 5)
    saved.act(0, saved.rules.legal()[0])
    (folder / "save.txt").write_text(saved.rules.save_file(), encoding="utf-8")
    acts, act = [], Referee.act
    monkeypatch.setattr(Referee, "act", lambda *each: (acts.append(each), act(*each)))
    run("--board", folder / "save.txt", "--set=wrap=true")
    with (folder / "results/games.csv").open(encoding="utf-8-sig") as file:
        games = list(csv.DictReader(file))
    async with chromium() as open_page:
        page, requests = await open_page(), []
        page.on("request", lambda request: requests.append(request.url))
        await page.goto(url := (folder / "results/report.html").as_uri())
        await expect(page.locator("#caption")).to_contain_text(re.compile(r"move [1-9]"))
        assert len(games) == 2
        for number, game in enumerate(games):
            await page.locator("#matches button").nth(number).click()
            await expect(page.locator("#name0")).to_have_text(game["seat_0"])
            await page.get_by_label("Move", exact=True).fill(game["moves"])
            await expect(page.locator("#caption")).to_contain_text(game["ending"])
            for seat in (0, 1):
                await expect(page.locator(f"#name{seat}")).to_have_text(game[f"seat_{seat}"])
                score = int(game[f"score_{seat}"])
                await expect(page.locator(f"#score{seat}")).to_have_text(f"{score:,}")
        await expect(page.locator("#picture canvas")).to_be_visible()
        assert [each for each in requests if not each.startswith("data:")] == [url]
        shown = await page.evaluate(LAST_POSITION)

    last_game = acts[-1][0].rules
    assert shown == json.loads(json.dumps(last_game.view()))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids this file name")
async def test_names_and_faults_stay_text_in_an_accessible_page(folder, run):
    write_bot(folder, doing("raise ValueError('</pre></script><img src=y>')"), MARKUP)
    run("--format=knockout", "--seed=<img>")
    async with chromium() as open_page:
        for options in ({"color_scheme": "dark"}, PHONE):
            page = await open_page((folder / "results/report.html").as_uri(), **options)
            await page.get_by_label("Find a bot").fill("<IMG")
            await expect(page.locator("tbody tr:visible")).to_have_count(1)
            await page.locator("tbody .bot:visible").click()
            await expect(page.locator("#chosen")).to_have_text(f"Games of {MARKUP}")
            await page.locator("summary").click()
            await expect(page.locator("pre")).to_contain_text("</pre></script><img src=y>")
            await expect(page.locator(".bracket li")).to_have_count(3)
            assert await page.locator("img").count() == 0
            await assert_accessible(page)
