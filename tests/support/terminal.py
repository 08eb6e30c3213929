"""Driving the terminal client through Textual's pilot, by what is on its screen."""

import asyncio
import contextlib
import time

from textual.events import Key

from highwater import Client
from highwater.keyring import Keyring
from highwater.known_server import Server
from highwater.network import Patience
from highwater.terminal.app import HighwaterApp

PATIENCE_S = 20

CORRIDOR = """\
X X X X X X X
X P + + + + X
X X X X X X X
X X X X X X X
X X X X X X X
"""
"""Four moves to the right win a solo game."""

RING = """\
P + + + +
+ X X X +
+ X X X +
+ X X X +
+ + + + Q
"""
"""A duel's board, on which going clockwise draws after seven moves each."""


@contextlib.asynccontextmanager
async def known_server(url, folder):
    """A server as one user knows it, whose keyring is in `folder`."""
    async with Client(url, patience=Patience(first_retry_s=0.02, longest_retry_s=0.2)) as client:
        yield Server(client, client.server, Keyring(folder))


async def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, f"it never happened\n{explain()}"
        await asyncio.sleep(0.01)
    return found


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        with self.app._context():
            return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips) if self.app.screen_stack else ""

    @property
    def room(self):
        return self.app.screen.room

    async def until(self, condition):
        return await until(condition, lambda: self.text)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def stops_seeing(self, text):
        await self.until(lambda: text not in self.text)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    def tap(self, key):
        """Send a key without waiting for the app to settle."""
        self.app.post_message(Key(key, key if len(key) == 1 else None))

    async def fill(self, field, text):
        """Put text into a dialog's field, and leave the focus there."""
        [found] = [each for each in self.app.screen.query("Field") if each.key == field]
        found.control.value = text
        found.control.focus()
        await self.pilot.pause()

    async def exits(self):
        await until(lambda: self.app.return_code is not None)


@contextlib.asynccontextmanager
async def terminal(journey, size=(80, 24)):
    """`journey` is an async function of the app, as for `run_journey`."""
    async with HighwaterApp(journey).run_test(size=size, notifications=True) as pilot:
        yield Terminal(pilot)


def visiting(server, visit, keepsakes=None, size=(80, 24)):
    return terminal(lambda app: app.visit(server, visit, keepsakes), size)
