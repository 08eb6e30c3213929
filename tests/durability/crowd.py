"""Steady traffic: every kind of room, opened, played and watched over and over."""

import asyncio
import contextlib
import random

from tests.durability.visitor import Visitor

_SMALL = {"rows": 8, "cols": 8}
_CLOCK = {"move_s": 0, "bank_s": 30}

ROOMS = (
    (2, {"game": "pacman-duel", "options": _SMALL | {"stall_limit": 10}, "clock": _CLOCK}),
    (2, {"game": "pacman-duel", "options": _SMALL}),
    (2, {"game": "pacman-capture", "options": {"rows": 8, "cols": 16, "rounds": 20}}),
    (1, {"game": "pacman-solo", "options": _SMALL | {"ghosts": 1}}),
    (1, {"game": "pacman-arcade", "options": {"ticks_per_s": 200}}),
    (0, {"game": "milhouse", "options": {"max_steps": 600}, "pace": {"steps_per_s": 300}}),
    (1, {"game": "milhouse", "options": {"driven": True}}),
    (2, {"game": "pet", "options": {"speed": 100, "carers": 1}, "password": "for carers"}),
)
"""The seats to fill, and the request."""


class Crowd:
    def __init__(self, link, seed, lengths, *, house_bot=None):
        """A room is left at a `seq` drawn from `lengths`.

        A `house_bot` adds a duel against it, for servers that live long enough to start one.
        """
        self._link, self._seed, self._lengths = link, seed, lengths
        self._house_bot = house_bot
        self._leaving = False

    @contextlib.asynccontextmanager
    async def playing(self):
        """Keep one room of each kind busy. Leaving the block lets those rooms play out."""
        async with asyncio.TaskGroup() as tasks:
            for number, (seats, request) in enumerate(ROOMS):
                rng = random.Random(f"{self._seed}/{number}")
                tasks.create_task(self._host(rng, seats, request))
            if self._house_bot:
                tasks.create_task(self._host_house_bot(random.Random(f"{self._seed}/house")))
            yield
            self._leaving = True

    async def _host(self, rng, seats, request):
        link, rooms = self._link, self._link.history.rooms
        while not self._leaving:
            room = (await link.call("POST", "", request | {"seed": rng.getrandbits(32)}))["id"]
            tokens = rooms[room].tokens
            for seat in range(seats):
                sitter = {"name": f"player {seat}", "password": request.get("password")}
                taken = await link.call("POST", f"/{room}/seats", sitter)
                assert taken["seat"] == seat, f"{room}: a retry took a second seat"
                tokens[seat] = taken["token"]
            if await self._play(rng, room) and tokens and rng.random() < 0.3:
                await self._play(rng, await self._rematch(room, tokens))

    async def _host_house_bot(self, rng):
        link = self._link
        while not self._leaving:
            request = {"game": "pacman-duel", "options": _SMALL, "name": "player 0"}
            made = await link.call("POST", "", request)
            room, sitter = made["id"], {"house_bot": self._house_bot}
            link.history.rooms[room].tokens[0] = made["token"]
            await link.call("POST", f"/{room}/seats", sitter, token=made["host_token"])
            await self._play(rng, room)
            link.history.counts["house bot's games"] += 1

    async def _play(self, rng, room):
        """Returns whether the game finished."""
        seen, last_seq = self._link.history.rooms[room], rng.choice(self._lengths)
        async with asyncio.TaskGroup() as tasks:
            for seat in (*seen.tokens, None):
                own_rng = random.Random(rng.random())
                tasks.create_task(Visitor(self._link, own_rng, room, last_seq, seat).stay())
        floor = seen.highest
        view = await self._link.call("GET", f"/{room}")
        seen.saw_state(view["seq"], view["state"], floor=floor)
        return view["state"]["status"] == "finished"

    async def _rematch(self, room, tokens):
        for token in tokens.values():
            reply = await self._link.call("POST", f"/{room}/rematch", token=token)
        assert reply["next"], f"{room}: every seat asked for a rematch, and there is none"
        self._link.history.counts["rematches"] += 1
        self._link.history.rooms[reply["next"]].tokens = dict(enumerate(reversed(tokens.values())))
        return reply["next"]
