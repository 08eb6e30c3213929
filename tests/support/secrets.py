"""Recording all that each viewer can get from a room during play, to search it for secrets."""

import asyncio
import re

from highwater_protocol.ops import apply_ops
from tests.support.auction import AuctionRoom

READS = ["", "/log", "/replay", "/board", "/board?at=start", "/me"]
OTHER_VIEWS = ["?seat={}", "/log?seat={}", "/replay?seat={}"]


class Spy:
    """A seat, the host or a stranger, who asks for everything."""

    def __init__(self, wire, room, seat, token):
        self.wire, self.room, self.seat, self.token = wire, room, seat, token
        self.known = set()

    async def connect(self, dice):
        self.socket = await self.wire.enter(self.room.id, self.token, binary=dice.random() < 0.5)
        self._note(self.socket.snapshot)
        self.state, self.seq = self.socket.snapshot["state"], self.socket.snapshot["seq"]

    def poll(self):
        return asyncio.create_task(self._get(f"{self.room.path}?after={self.seq}"))

    async def pry(self, dice):
        for message in await self.socket.backlog():
            self._note(message)
            if message["type"] == "diff":
                assert message["seq"] == self.seq + 1
                self.seq += 1
                apply_ops(self.state, message["ops"])
        other = dice.choice(["all", *range(len(self.room.tokens))])
        for path in dice.sample([*READS, *(path.format(other) for path in OTHER_VIEWS)], 4):
            await self._get(self.room.path + path)
        await self._get("/v1/rooms")
        self._note((await self._post("actions", {"action": "card-?"})).body)
        async with self.wire.session.ws_connect(f"{self.wire.url}{self.room.path}/ws") as raw:
            await raw.send_json({"type": "hello", "view": other, "preview": True})
            self._note((await raw.receive()).data)
        assert self.state == (await self._get(self.room.path))["state"]

    async def _get(self, path):
        self._note((reply := await self.wire.get(path, token=self.token)).body)
        return reply

    async def _post(self, path, body):
        return await self.wire.post(f"{self.room.path}/{path}", body, token=self.token)

    def _note(self, anything):
        self.known.update(re.findall(r"card-\d+", repr(anything)))


async def leaks(wires, dice):
    """Plays most of a random game. Returns the secret cards that others than their holder saw."""
    seats = dice.randint(2, 4)
    room = await AuctionRoom.open(wires[0], {"seats": seats, "rounds": 4})
    hands = [set((await room.state(seat))["private"]["hand"]) for seat in range(seats)]
    holders = [*enumerate(room.tokens), (None, room.host), (None, None)]
    spies = [Spy(dice.choice(wires), room, seat, token) for seat, token in holders]
    for spy in spies:
        await spy.connect(dice)
    leaked = set()
    for _ in range(seats + 2):
        polls, state = [spy.poll() for spy in spies], await room.state()
        seat = dice.choice(state["waiting"])
        if seats - len(state.get("left", ())) > 2 and dice.random() < 0.2:
            await room.resign(seat)
        else:
            await room.play(seat)
        await asyncio.gather(*polls)
        shown = set((await room.state())["game"]["shown"])
        for spy in spies:
            await spy.pry(dice)
            own = set() if spy.seat is None else hands[spy.seat]
            assert own <= spy.known
            leaked |= spy.known - own - shown
    return leaked
