"""Driving the terminal client through Textual's pilot, by what is on its screen."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time

from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from highwater import Client
from highwater.client.keyring import Keyring
from highwater.client.known_server import KnownServer
from highwater.client.network import Patience
from highwater.terminal.app import HighwaterApp
from highwater.terminal.entering import RoomPlan, begin, find_game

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
        yield KnownServer(client, client.server, Keyring(folder))


async def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, f"it never happened\n{explain()}"
        await asyncio.sleep(0.02)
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
        await self.until(lambda: all(map(self.text.__contains__, texts)))

    async def stops_seeing(self, text):
        await self.until(lambda: text not in self.text)

    async def press(self, *keys):
        # Not the pilot's own, which waits for the whole process to fall idle after each key.
        for key in keys:
            self.tap(_character_to_key(key) if len(key) == 1 else key)
            await self.settle()

    async def settle(self):
        for _ in range(3):  # a key travels to the focus and back, and may open another screen
            if self.app.return_code is None:
                await self.pilot.pause(0)

    def tap(self, key):
        """Send a key without waiting for the app to settle."""
        self.app.post_message(Key(key, key_to_character(key)))

    async def fill(self, field, text):
        """Put text into a dialog's field, and leave the focus there."""
        [found] = await self.until(
            lambda: [each for each in self.app.screen.query("Field") if each.key == field]
        )
        found.control.value = text
        found.control.focus()
        await self.settle()

    async def exits(self):
        await until(lambda: self.app.return_code is not None)


@contextlib.asynccontextmanager
async def terminal(flow, size=(80, 24)):
    """`flow` is an async function of the app, as for `run_flow`."""
    async with HighwaterApp(flow).run_test(size=size, notifications=True) as pilot:
        yield Terminal(pilot)


def visiting(server, visit, save_paths=None, size=(80, 24)):
    return terminal(lambda app: app.visit(server, visit, save_paths), size)


async def start(server, game, *, name="left", board=None, fields=None, **company):
    """Make a room as the client does, and return the visit to it."""
    fields = {"options": {"board": board}} if board else fields or {}
    return await begin(server, RoomPlan(await find_game(server, game), name, fields, **company))


@contextlib.asynccontextmanager
async def opponent(server, room, name="right"):
    taken = await server.client.join(room, name)
    async with server.client.connect(room, taken.token) as live:
        live.token = taken.token
        yield live


def run_command(folder, *arguments, typed=""):
    """The real command in a pipe, with a config folder of its own."""
    return subprocess.run(
        [sys.executable, "-m", "highwater", *map(str, arguments)],
        input=typed,
        env=environment(folder),
        capture_output=True,
        encoding="utf-8",
        timeout=90,
        check=False,
    )


def environment(folder):
    """With `local` named, a command never looks for a server that the developer is running."""
    own = {"HIGHWATER_CONFIG_DIR": str(folder), "HIGHWATER_SERVER": "local", "PYTHONUTF8": "1"}
    return {**os.environ, **own}
