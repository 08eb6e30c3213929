"""Playing across nodes, and reading what a node says of itself."""

import asyncio

from prometheus_client.parser import text_string_to_metric_families

from highwater_protocol.ops import apply_ops
from tests.support.wire import PATIENCE_S

ROOMY = {"rows": 12, "cols": 12, "stall_limit": 1000}


async def figure(wire, name):
    text = (await wire.get("/metrics")).body.decode()
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    return next(sample.value for sample in samples if sample.name == f"highwater_{name}")


async def eventually(ask, is_right):
    async with asyncio.timeout(2 * PATIENCE_S):
        while not is_right(answer := await ask()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return answer


class Mirror:
    """Follows a socket, and fails on a gap or a close."""

    def __init__(self, socket):
        self.socket, self.snapshots, self.answers = socket, [], []
        self._take(socket.snapshot)

    @classmethod
    async def enter(cls, wire, room_id, token=None, **more):
        return cls(await wire.enter(room_id, token, **more))

    async def until(self, condition):
        while not condition():
            self._take(await self.socket.next())

    async def reach(self, seq):
        await self.until(lambda: self.seq >= seq)

    async def send_move(self):
        self.sent = self.last_id + 1
        await self.socket.send(type="act", id=self.sent, action=self.state["legal"][0])

    async def await_answer(self):
        await self.until(lambda: self.sent in self.answers)

    def _take(self, message):
        assert isinstance(message, dict), f"closed with {message}"
        match message:
            case {"type": "snapshot"}:
                assert message["seq"] >= getattr(self, "seq", 0)
                self.snapshots.append(message)
                self.seq, self.state = message["seq"], message["state"]
                self.seat, self.last_id = message["seat"], message["last_id"]
            case {"type": "diff"}:
                assert message["seq"] == self.seq + 1
                self.seq += 1
                apply_ops(self.state, message["ops"])
                if (by := message.get("by")) and by[0] == self.seat:
                    self.answers.append(by[1])
                    self.last_id = by[1]
            case {"type": "ack"}:
                self.answers.append(message["id"])
            case _:
                raise AssertionError(message)


async def seat_both(duel, first_wire, second_wire):
    wires = zip((first_wire, second_wire), duel.tokens, strict=True)
    return [await Mirror.enter(wire, duel.id, token) for wire, token in wires]


async def play(players, moves):
    for _ in range(moves):
        mover = players[players[0].state["turn"]]
        await mover.send_move()
        await mover.await_answer()
        for player in players:
            await player.reach(mover.seq)
