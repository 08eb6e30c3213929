"""The README's pictures, taken of a real server and both clients. Run by scripts/screenshots.

The server's clock moves only when it is told to, so a seed gives the same position on any machine.
"""

import asyncio
import copy
import html
import io
import random
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import expect
from rich.style import Style

from highwater import Turn, house_bot
from highwater.terminal.entering import sit_down
from highwater_games.directions import STEPS
from highwater_games.pacman.cells import OBSTACLE, POWER_TILE, UNVISITED
from tests.support.browser import chromium, hold_tokens
from tests.support.servers import LocalServer, ManualClock
from tests.support.terminal import known_server, visiting

IMAGES = Path(__file__).parents[1] / "docs/images"
WINDOW = {"width": 1200, "height": 720}
CAPTURE_MOVES = 168
SETTLE_S = 1.5  # for figures to finish walking, and speech to appear

TERMINAL_STYLE = """
body { margin: 0; font: 15px/18px 'DejaVu Sans Mono', Menlo, monospace }
main { width: max-content; padding: 12px; background: #000 }
div { display: flex }
span { width: 9px; height: 18px; white-space: pre }
"""


def save(name, png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    path = IMAGES / f"{name}.png"
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        path, optimize=True
    )
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


def towards_food(game, seat, rng):
    """The first step of a shortest way to a cell that scores."""
    board, start = game["board"], tuple(game["players"][seat]["pos"])
    seen = {tuple(player["pos"]) for player in game["players"]}
    frontier = [(start, None)]
    for (row, col), first in frontier:
        if first and board[row][col] in (UNVISITED, POWER_TILE):
            return first
        for way, (down, right) in rng.sample(list(STEPS.items()), len(STEPS)):
            cell = row + down, col + right
            is_inside = 0 <= cell[0] < len(board) and 0 <= cell[1] < len(board[0])
            if is_inside and cell not in seen and board[cell[0]][cell[1]] != OBSTACLE:
                seen.add(cell)
                frontier.append((cell, first or way))
    return None


def as_html(strips):
    """A terminal's cells. Half blocks are painted, as terminals do, since fonts leave gaps."""

    def cell(character, style):
        ink, paper = (
            colour.get_truecolor().hex if colour else "#000"
            for colour in (style.color, style.bgcolor)
        )
        if style.reverse:
            ink, paper = paper, ink
        if halves := {"▀": (ink, paper), "▄": (paper, ink), "█": (ink, ink)}.get(character):
            character, paper = " ", "linear-gradient({} 50%, {} 50%)".format(*halves)
        css = f"color: {ink}; background: {paper}; font-weight: {700 if style.bold else 400}"
        return f'<span style="{css}">{html.escape(character)}</span>'

    rows = (
        "".join(cell(each, part.style or Style()) for part in strip for each in part.text)
        for strip in strips
    )
    return f"<style>{TERMINAL_STYLE}</style><main><div>{'</div><div>'.join(rows)}</div></main>"


class Studio:
    def __init__(self, server, known, page):
        self.server, self.known, self.client, self.page = server, known, known.client, page

    async def start_afresh(self):
        """As a new visitor, whom no earlier scene's game calls back."""
        await self.page.goto(self.server.url)
        await self.page.evaluate("localStorage.clear()")

    async def open(self, room, scheme, **tokens):
        await self.start_afresh()
        await self.page.emulate_media(color_scheme=scheme)
        await hold_tokens(self.page, self.server.url, room, **tokens)
        await expect(self.page.get_by_text("Connected")).to_be_visible()

    async def shoot(self, name, **how):
        await asyncio.sleep(SETTLE_S)
        save(name, await self.page.screenshot(**how))

    async def play_duel(self, lives, moves):
        rng = random.Random(1)
        for move in range(moves):
            live = lives[move % 2]
            await live.wait_for(lambda _, live=live: live.my_turn)
            way = towards_food(live.state["game"], live.seat, rng)
            await live.act(way if way in live.state["legal"] else live.state["legal"][0])

    async def duel(self):
        """The same game from both seats: one in a terminal, the other in a browser."""
        room = await self.client.create_room(
            "pacman-duel", name="Plucky Puffin", seed=7, options={"rows": 20, "cols": 26}
        )
        visit = await sit_down(self.known, room.id, "Salty Otter", None)
        async with (
            self.client.connect(room.id, room.token) as first,
            self.client.connect(room.id, visit.tickets[0].token) as second,
        ):
            await self.play_duel([first, second], 230)
            await second.say("That corner is mine")
        await self.open(room.id, "dark", token=room.token)
        async with visiting(self.known, visit, size=(124, 34)) as terminal:
            await terminal.sees("That corner")
            await self.server.advance(1000)
            await self.shoot("duel")
            screen = as_html(terminal.strips)
        await self.page.goto("about:blank")
        await self.page.set_content(screen)
        save("terminal", await self.page.locator("main").screenshot())

    async def arcade(self):
        room = await self.client.create_room("pacman-arcade", name="Plucky Puffin", seed=3)
        rng = random.Random(1)
        async with self.client.connect(room.id, room.token) as live:
            for _ in range(150):
                await live.act(towards_food(live.state["game"], 0, rng))
                await self.server.advance(100)
        await self.open(room.id, "dark", token=room.token)
        await self.client.control(room.id, room.token, "resume")
        await self.shoot("arcade")

    async def capture(self):
        """What a spectator sees in the middle of a game between two experts."""
        room = await self.client.create_room("pacman-capture", name="Plucky Puffin", seed=5)
        visit = await sit_down(self.known, room.id, "Salty Otter", None)
        await self.open(room.id, "dark")
        expert, memories = house_bot("expert", "pacman-capture"), ({}, {})
        async with (
            self.client.connect(room.id, room.token) as blue,
            self.client.connect(room.id, visit.tickets[0].token) as red,
        ):
            for move in range(CAPTURE_MOVES):
                live = (blue, red)[seat := move % 2]
                await live.wait_for(lambda _, live=live: live.my_turn)
                state = copy.deepcopy(live.state)
                await live.act(expert(Turn("pacman-capture", state, seat, {}, memories[seat])))
            await self.shoot("capture", clip={"x": 0, "y": 0, **WINDOW, "height": 560})

    async def milhouse(self):
        room = await self.client.create_room("milhouse", seed=4)
        await self.open(room.id, "light", host=room.host_token)
        for _ in range(60):
            await self.server.advance(250)
            await asyncio.sleep(0.05)
        await self.shoot("milhouse")

    async def pet(self):
        room = await self.client.create_room("pet", name="Plucky Puffin", seed=1)
        await self.open(room.id, "light", token=room.token)
        await self.shoot("pet", clip={"x": 0, "y": 0, **WINDOW, "height": 610})

    async def lobby(self):
        await self.start_afresh()
        await self.page.set_viewport_size(WINDOW | {"height": 1220})  # tiles load when in sight
        await self.page.reload()
        await self.page.get_by_label("Your name").fill("Plucky Puffin")
        await self.page.get_by_label("Your name").blur()
        await self.shoot("lobby", full_page=True)


async def main(folder):
    IMAGES.mkdir(exist_ok=True)
    async with (
        LocalServer(folder / "data", ManualClock()) as server,
        known_server(server.url, folder / "config") as known,
        chromium() as open_page,
    ):
        studio = Studio(server, known, await open_page(viewport=WINDOW))
        for scene in sys.argv[1:] or ("duel", "arcade", "capture", "milhouse", "pet", "lobby"):
            await getattr(studio, scene)()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
