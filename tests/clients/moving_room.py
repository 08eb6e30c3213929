"""What a socket hears when its room moves to another node, as scripts for both clients.

A script is given the server's `End` of the socket, and `act`, which starts an action in the client
and gives a task: its result is "applied", or the code of the refusal.
"""

import asyncio

import msgpack


def snapshot(seq, last_id, elapsed_ms=0):
    clock = {"move_ms": 0, "bank_ms": [600_000], "elapsed_ms": elapsed_ms, "running": True}
    state = {"status": "playing", "turn": 0, "count": seq}
    seat = {"room": "R", "game": "g", "seat": 0, "last_id": last_id}
    return {"type": "snapshot", "seq": seq, "state": state, "clock": clock, **seat}


def diff(seq, act_id):
    return {"type": "diff", "seq": seq, "ops": [[["count"], seq]], "by": [0, act_id]}


def ack(act_id):
    return {"type": "ack", "id": act_id, "duplicate": True}


def error(act_id, code, **more):
    return {"type": "error", "id": act_id, "code": code, "message": "no", **more}


class End:
    """`write(frame)` and `close(code)` are set by whoever accepts the latest socket."""

    def __init__(self):
        self._heard = asyncio.Queue()

    def receive(self, frame):
        self._heard.put_nowait(msgpack.unpackb(frame))

    async def send(self, *messages):
        for message in messages:
            await self.write(msgpack.packb(message))

    async def hears(self, kind, **fields):
        """The very next message, so one that is sent twice fails the script."""
        heard = await asyncio.wait_for(self._heard.get(), 20)
        assert heard.items() >= {"type": kind, **fields}.items()

    async def greet(self, *state):
        await self.hears("hello")
        await self.send(snapshot(*state))


async def _then_one_more(end, act, seq, act_id, *strays):
    following = act("next")
    await end.hears("act", id=act_id, action="next")
    await end.send(*strays, diff(seq, act_id))
    assert await following == "applied"


async def applied_after_the_move(end, act):
    first = act("first")
    await end.hears("act", id=1)
    await end.send(snapshot(0, 0), diff(1, 1))
    assert await first == "applied"
    await _then_one_more(end, act, 2, 2)


async def applied_before_the_move(end, act):
    first, second = act("first"), act("second")
    await end.hears("act", id=1, action="first")
    await end.send(snapshot(1, 1), ack(1))
    await end.hears("act", id=2, action="second")
    await end.send(snapshot(2, 2), diff(2, 2))
    assert [await first, await second] == ["applied", "applied"]
    await _then_one_more(end, act, 3, 3)


async def refused_after_the_move(end, act):
    """The next action takes the same id, and must not get a second copy of the refusal."""
    first = act("first")
    await end.hears("act", id=1)
    await end.send(snapshot(0, 0), error(1, "illegal_action"))
    assert await first == "illegal_action"
    await _then_one_more(end, act, 1, 1)


async def overtaken_from_elsewhere(end, act):
    """The snapshot's `last_id` is no proof: another program may have used that id."""
    first = act("first")
    await end.hears("act", id=1)
    await end.send(snapshot(1, 1), error(1, "id_conflict", last_id=1))
    assert await first == "id_conflict"
    await _then_one_more(end, act, 2, 2)


async def answers_to_settled_actions(end, act):
    await _then_one_more(end, act, 1, 1)
    second = act("second")
    await end.hears("act", id=2)
    await end.send(snapshot(2, 2), error(1, "id_conflict", last_id=2), ack(2))
    assert await second == "applied"
    await _then_one_more(end, act, 3, 3, ack(1), error(2, "id_conflict", last_id=1))
    await _then_one_more(end, act, 4, 4)


async def answer_lost_in_a_gap(end, act):
    first = act("first")
    await end.hears("act", id=1)
    await end.send({"type": "diff", "seq": 2, "ops": []})
    await end.hears("sync")
    await end.send(snapshot(2, 1))
    await end.hears("act", id=1, action="first")
    await end.send(ack(1))
    assert await first == "applied"
    await _then_one_more(end, act, 3, 2)


async def restart_and_unknown_outcome(end, act):
    first = act("first")
    await end.hears("act", id=1)
    await end.close(1012)
    await end.greet(0, 0)
    await end.hears("act", id=1, action="first")
    await end.send(error(1, "unavailable"))
    await end.greet(1, 1)
    await end.hears("act", id=1, action="first")
    await end.send(ack(1))
    assert await first == "applied"
    await _then_one_more(end, act, 2, 2)


SCRIPTS = [
    applied_after_the_move,
    applied_before_the_move,
    refused_after_the_move,
    overtaken_from_elsewhere,
    answers_to_settled_actions,
    answer_lost_in_a_gap,
    restart_and_unknown_outcome,
]
