"""Steady traffic for the arena: four accounts, on the ladder and in tournament after tournament."""

import asyncio
import contextlib
import random
import time
from collections import Counter

from tests.durability.history import RoomHistory
from tests.durability.link import PATIENCE_S
from tests.durability.visitor import Visitor

_LAST_SEQ = 6


class Rivals:
    def __init__(self, link, seed):
        self._link, self._rng = link, random.Random(f"{seed}/rivals")
        self._keys = {}
        self._rooms = {}
        """For each arranged room, its event."""
        self._cups = []
        self._leaving = False

    @contextlib.asynccontextmanager
    async def playing(self):
        """Leaving the block lets the tournament play out, and walks away from the ladder."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._compete())
            yield
            self._leaving = True

    async def audit(self):
        """Each finished game must count exactly once. Counting may lag, so it is waited for."""
        until = time.monotonic() + PATIENCE_S
        while (found := await self._miscounts()) and time.monotonic() < until:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        return found

    async def _compete(self):
        for number in range(4):
            made = await self._link.call("POST", "/v1/accounts", {"name": f"rival {number}"})
            self._keys[made["player"]["id"]] = made["key"]
        async with asyncio.TaskGroup() as tasks:
            keys = self._keys.values()
            ladder = [tasks.create_task(self._follow(k, "POST", "/v1/ladder/next")) for k in keys]
            while not self._leaving:
                await self._hold_cup()
            for task in ladder:
                task.cancel()

    async def _hold_cup(self):
        link, keys = self._link, list(self._keys.values())
        asked = {"name": "Cup", "format": "round-robin", "options": {"rows": 8, "cols": 8}}
        path = (
            f"/v1/tournaments/{(await link.call('POST', '/v1/tournaments', asked, keys[0]))['id']}"
        )
        self._cups.append(path)
        for key in keys:
            await link.call("POST", f"{path}/entries", token=key)
        await link.call("POST", f"{path}/start", token=keys[0])
        await asyncio.gather(*(self._follow(key, "GET", f"{path}/next") for key in keys))
        link.history.counts["tournaments"] += 1

    async def _follow(self, key, method, path):
        link = self._link
        while not (reply := await link.call(method, path, token=key))["over"]:
            if room := reply["room"]:
                seat = (await link.call("GET", f"/{room}/me", token=key))["seat"]
                link.history.rooms[room].tokens[seat] = key
                await Visitor(link, random.Random(self._rng.random()), room, _LAST_SEQ, seat).stay()
                await link.ask("DELETE", f"/{room}/seats/{seat}", token=key)

    async def _miscounts(self):
        link, counted = self._link, Counter()
        for room in await link.listed():
            view = await link.call("GET", f"/{room}") if room not in self._rooms else {}
            if view.get("event"):
                link.history.rooms.setdefault(room, RoomHistory())  # nobody may have come yet
                if view["state"]["result"]:
                    self._rooms[room] = view["event"]
        played = Counter(room for room, event in self._rooms.items() if event == "ladder")
        found = []
        for player in self._keys:
            games = await self._rated_games(player)
            counted.update(game["room"] for game in games)
            if [game["number"] for game in games] != list(range(len(games), 0, -1)):
                found.append(f"{player}: rated games are not numbered in order")
        link.history.counts["rated games"] = len(played)
        found += [
            f"{r}: rated {counted[r]} times for 2"
            for r in played | counted
            if counted[r] != 2 * played[r]
        ]
        for path in self._cups:
            rows = (await link.call("GET", path))["standings"]
            games = [row["wins"] + row["draws"] + row["losses"] for row in rows]
            rooms = sum(path.endswith(event) for event in self._rooms.values())
            if (games, rooms) != ([6] * 4, 12):
                found.append(f"{path}: {rooms} rooms, counted as {games}")
        return found

    async def _rated_games(self, player):
        games, query = [], ""
        while page := (await self._link.call("GET", f"/v1/players/{player}{query}"))["games"]:
            games += page
            if page[-1]["number"] == 1:
                break
            query = f"?before={page[-1]['number']}"
        return games
