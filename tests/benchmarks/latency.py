"""How the browser plays through a slow link: python -m tests.benchmarks.latency

Chromium reaches a server through a relay, first with no delay and then with a round trip of 150 ms.

- Duel: the time from a key's event to the end of the first frame that draws the figure elsewhere.
- Arcade: Pac-Man goes round a square in an open field, and each key is pressed in the first frame
  that draws him at the corner, or `--late-ms` after it. A spectator, who is not behind the relay,
  sees where he really turned.
"""

import argparse
import asyncio
import itertools
import statistics
import tempfile
from pathlib import Path

from playwright.async_api import expect

from highwater import Client
from tests.support.browser import chromium, hold_tokens
from tests.support.relay import Relay
from tests.support.servers import server_process

ROUND_TRIPS_MS = (0, 150)
NEAR, FAR, SIDE = 6, 10, 17
"""The square's rows and columns, and the field's size."""

WATCH_FIGURE = """async () => {
    const { Scene } = await import("./static/games/pacman/scene.js");
    const { Walker } = await import("./static/games/pacman/walker.js");
    const [{ draw }, { place }] = [Scene.prototype, Walker.prototype];
    let first;
    Walker.prototype.place = function (...given) {
        first ??= this;
        return place.apply(this, given);
    };
    Scene.prototype.draw = function (...given) {
        const more = draw.apply(this, given);
        window.drawn?.(first.y, first.x);
        return more;
    };
}"""
TIME_NEXT_KEY = """([row, col]) => {
    window.shown = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
        window.drawn = (y, x) => (y !== row || x !== col) && done(performance.now() - timeStamp);
    }, { once: true, capture: true }));
}"""
GO_ROUND = """([near, far, turns, lateMs]) => new Promise((done) => {
    const press = (code) => dispatchEvent(new KeyboardEvent("keydown", { code }));
    const corners = [
        ["ArrowDown", (y, x) => x >= far], ["ArrowLeft", (y) => y >= far],
        ["ArrowUp", (y, x) => x <= near], ["ArrowRight", (y) => y <= near],
    ];
    let made = 0;
    window.drawn = (y, x) => {
        const [key, isReached] = corners[made % 4];
        if (!isReached(y, x)) return;
        if (made++ === turns) done();
        else if (lateMs) setTimeout(press, lateMs, key);
        else press(key);
    };
    press("ArrowRight");
})"""


async def enter(page, site, room):
    await hold_tokens(page, site, room.id, token=room.token)
    await expect(page.get_by_text("Connected")).to_be_visible()
    await page.evaluate(WATCH_FIGURE)


async def duel_delays_ms(page, site, client, moves):
    board = "P++++\n+++++\n++++Q"
    options = {"board": board, "stall_limit": 4 * moves}
    room = await client.create_room("pacman-duel", name="left", options=options, clock=None)
    delays = []
    async with client.connect(room.id, (await client.join(room.id, "right")).token) as other:
        await enter(page, site, room)
        for move in range(moves):
            await expect(page.locator(".status")).to_have_text("Your turn")
            await asyncio.sleep(0.3)  # for the figure to come to rest
            await page.evaluate(TIME_NEXT_KEY, [0, move % 2])
            await page.keyboard.press("ArrowLeft" if move % 2 else "ArrowRight")
            delays.append(await page.evaluate("shown"))
            await expect(page.locator(".status")).to_have_text("right to move")
            await other.act("right" if move % 2 else "left")
    return delays


async def share_of_turns_taken(page, site, client, turns, late_ms):
    field = [["+"] * SIDE for _ in range(SIDE)]
    field[NEAR][NEAR] = "P"
    board = "\n".join(map("".join, field))
    room = await client.create_room("pacman-arcade", name="left", options={"board": board})
    path = []
    async with client.connect(room.id) as watcher:
        watcher.listen(lambda _: path.append(tuple(watcher.state["game"]["players"][0]["pos"])))
        await enter(page, site, room)
        await page.evaluate(GO_ROUND, [NEAR, FAR, turns, late_ms])
        await page.goto("about:blank")
    cells = [cell for cell, _ in itertools.groupby(path)]
    taken = [
        (here[1] if before[0] == here[0] else here[0]) in (NEAR, FAR)
        for before, here, after in zip(cells, cells[1:], cells[2:], strict=False)
        if before[0] != after[0] and before[1] != after[1]
    ]
    return sum(taken) / turns


async def main(url, arguments):
    async with Client(url) as client, chromium() as open_page:
        for round_trip_ms in ROUND_TRIPS_MS:
            async with Relay(
                int(url.rstrip("/").rpartition(":")[2]), round_trip_ms / 1000
            ) as relay:
                page = await open_page(viewport={"width": 375, "height": 667})
                delays = sorted(await duel_delays_ms(page, relay.url, client, arguments.moves))
                share = await share_of_turns_taken(
                    page, relay.url, client, arguments.turns, arguments.late_ms
                )
                await page.context.close()
            print(
                f"round trip {round_trip_ms:3} ms: a duel move shows in "
                f"{statistics.median(delays):.0f} ms (median), "
                f"{delays[len(delays) * 95 // 100]:.0f} ms (95%), {delays[-1]:.0f} ms (slowest); "
                f"{share:.0%} of {arguments.turns} arcade turns are taken"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=100)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--late-ms", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch, server_process(Path(scratch)) as server:
        asyncio.run(main(server.url, parser.parse_args()))
