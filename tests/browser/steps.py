"""What the browser tests do again and again."""

import asyncio

import msgpack
from playwright.async_api import expect

from tests.support.browser import hold_tokens

KEYS = {"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"}

CORRIDOR = "XXXXXXXX\nXP++++QX\nXXXXXXXX\n"
"""Seat 0 goes right and seat 1 left. Two moves each cover it, and draw."""

LONG_CORRIDORS = f"P{'+' * 98}X\n{'X' * 98}+X\nQ{'+' * 98}X\n"
"""Both seats can go right for a long time."""


def status(page):
    return page.locator(".status")


def score(page, seat):
    return page.locator(".seat .note").nth(seat)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, title):
    return page.get_by_role("region", name=title)


def duel_button(page, name):
    return button(card(page, "Pac-Man duel"), name)


async def room_of(page):
    await page.wait_for_url("**/r/*")
    return page.url.rsplit("/", 1)[1]


async def join(page, name):
    await page.get_by_label("Name").fill(name)
    await button(page, "Join").click()


async def move(page, direction):
    await expect(status(page)).to_have_text("Your turn")
    await page.keyboard.press(KEYS[direction])


async def duel_in(page, client, board=CORRIDOR, **fields):
    """Start a duel with the page in seat 0. Gives the room's id and the token of seat 1."""
    room = await client.create_room("pacman-duel", name="left", options={"board": board}, **fields)
    other = await client.join(room.id, "right")
    await hold_tokens(page, client.server, room.id, token=room.token)
    await expect(status(page)).to_have_text("Your turn")
    return room.id, other.token


async def downloaded(page, name):
    async with page.expect_download() as waiting:
        await button(page, name).click()
    return await (await waiting.value).path()


class Link:
    """A relay between a page and its sockets, which can be slow, silent or wrong."""

    def __init__(self, delay_s=0):
        self.sockets = 0
        self.sent = []
        self.received = []
        self.drops = lambda message: False
        self.repeats = lambda message: False
        self._delay_s = delay_s

    async def attach(self, page):
        await page.route_web_socket("**/ws", self._open)
        return self

    def acts(self):
        return [message for message in self.sent if message["type"] == "act"]

    def _open(self, page_end):
        self.sockets += 1
        server_end = page_end.connect_to_server()
        page_end.on_message(lambda frame: self._pass(frame, self.sent, server_end))
        server_end.on_message(lambda frame: self._pass(frame, self.received, page_end))

    def _pass(self, frame, record, to):
        message = msgpack.unpackb(frame)
        record.append(message)
        for _ in range(0 if self.drops(message) else 1 + self.repeats(message)):
            asyncio.get_running_loop().call_later(self._delay_s, to.send, frame)
